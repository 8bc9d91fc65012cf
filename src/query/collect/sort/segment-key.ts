// One sort key over one segment. A document with many values sorts by its least when ascending, and else by its greatest.
import { clearBit, emptyBitmap, hasBit, intersect, listBits, setBit, subtract } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import { LOOKUPS_PER_STEP, type Split } from './sort-order.js';

/** Looking up one document's ordinal costs about as much as this many places of the value order. */
const LOOKUP_COST = 8;
const FIRST_STRIDE = 256;

/** Missing values come last in either direction. */
export function isBefore(a: Value | undefined, b: Value | undefined, descending: boolean): boolean {
  if (a === undefined || b === undefined) return a !== undefined;
  return descending ? a > b : a < b;
}

/** Finds its way among a segment's matches by ordinals alone: it looks up a few, and walks the value order for many. */
export class SegmentKey {
  /** No document of the segment has a value that sorts before this. */
  readonly best: Value | undefined;

  /** There are `size` matches. */
  constructor(
    readonly values: DocValues,
    private readonly descending: boolean,
    private readonly matches: Bitmap,
    private readonly size: number,
  ) {
    this.best = descending ? values.dictionary.greatest : values.dictionary.least;
  }

  /** The ordinals of the first `limit` matches that have a value, in sort order. */
  firstOrdinals(limit: number): Steps<ArrayLike<number>> {
    const placesToWalk = (Math.min(limit, this.size) * this.values.order.length) / this.size;
    return this.size * LOOKUP_COST <= placesToWalk ? this.lookUpFirst(limit) : this.walkToFirst(limit);
  }

  *splitAt(value: Value | undefined): Steps<Split> {
    const { values, matches } = this;
    const { dictionary, missing } = values;
    const low = value === undefined ? missing : dictionary.countBelow(value, false);
    const high = value === undefined ? missing + 1 : dictionary.countBelow(value, true, low);
    const [from, to] = this.descending && value !== undefined ? [high, missing] : [0, low];
    const places = [from, to, low, high].map((ordinal) => values.startOf(ordinal));
    if (this.size * LOOKUP_COST > places[1] - places[0] + places[3] - places[2]) {
      const before = intersect(yield* values.ranges.find(places[0], places[1]), matches);
      return { before, tied: subtract(intersect(yield* values.ranges.find(places[2], places[3]), matches), before) };
    }
    const [before, tied] = [emptyBitmap(values.documentCount), emptyBitmap(values.documentCount)];
    yield* this.lookUp((ordinal, document) => {
      if (ordinal >= from && ordinal < to) setBit(before, document);
      else if (ordinal >= low && ordinal < high) setBit(tied, document);
    });
    return { before, tied };
  }

  private lookUp(visit: (ordinal: number, document: number) => void): Steps<void> {
    const documents = listBits(this.matches);
    return inSteps(0, documents.length, LOOKUPS_PER_STEP, (from, to) => {
      for (let at = from; at < to; at++) visit(this.values.extremeOf(documents[at], this.descending), documents[at]);
    });
  }

  private *lookUpFirst(limit: number): Steps<Uint32Array> {
    const ordinals = new Uint32Array(this.size);
    let count = 0;
    yield* this.lookUp((ordinal) => {
      if (ordinal !== this.values.missing) ordinals[count++] = ordinal;
    });
    const ascending = ordinals.subarray(0, count).sort();
    return (this.descending ? ascending.reverse() : ascending).subarray(0, limit);
  }

  private *walkToFirst(limit: number): Steps<number[]> {
    const { values, descending } = this;
    const end = values.startOf(values.missing);
    const wanted = Math.min(limit, this.size);
    // A document counts where it is first met.
    const unmet = this.matches.slice();
    const places: number[] = [];
    for (let walked = 0; walked < end && places.length < wanted; ) {
      const stride = Math.min(Math.max(FIRST_STRIDE, 3 * walked), LIGHT_STEP, end - walked);
      this.meet(descending ? end - walked - stride : walked, stride, unmet, places, wanted);
      walked += stride;
      if (stride === LIGHT_STEP) yield;
    }
    const ordinals: number[] = [];
    yield* inSteps(0, places.length, LOOKUPS_PER_STEP, (from, to) => {
      for (let at = from; at < to; at++) ordinals.push(values.ordinalAt(places[at], ordinals.at(-1)));
    });
    return ordinals;
  }

  private meet(start: number, length: number, unmet: Bitmap, places: number[], wanted: number): void {
    const documents = this.values.order.range(start, start + length);
    const direction = this.descending ? -1 : 1;
    for (let at = this.descending ? length - 1 : 0; at >= 0 && at < length; at += direction) {
      if (!hasBit(unmet, documents[at])) continue;
      clearBit(unmet, documents[at]);
      if (places.push(start + at) === wanted) return;
    }
  }
}
