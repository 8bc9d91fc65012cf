import { countBits, emptyBitmap, unite } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps } from '../../scheduling/steps.js';
import type { Value } from '../../schema/values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { SortKey } from '../request.js';
import { isBefore, LOOKUPS_PER_STEP, SegmentKey } from './segment-key.js';

/** Scoring and sorting this many documents more than the page needs is cheaper than telling them apart first. */
export const SPARE_DOCUMENTS = 32;

const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);

/** The first `limit` of the values so far and those of a segment, both in sort order. Only those that get in are decoded. */
function* mergeFirst(first: Value[], key: SegmentKey, descending: boolean, limit: number): Steps<Value[]> {
  const ordinals = yield* key.firstOrdinals(limit);
  const merged: Value[] = [];
  let [kept, taken] = [0, 0];
  const nextValue = (): Value | undefined =>
    taken < ordinals.length ? key.values.valueAt(ordinals[taken]) : undefined;
  let next = nextValue();
  yield* inSteps(0, Math.min(limit, first.length + ordinals.length), LOOKUPS_PER_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      if (isBefore(next, first[kept], descending)) {
        merged.push(next as Value);
        taken++;
        next = nextValue();
      } else merged.push(first[kept++]);
    }
  });
  return merged;
}

/** The value of the last of the first `limit` matches. The most promising segments go first, so the rest are often skipped. */
function* lastValue(keys: SegmentKey[], descending: boolean, limit: number): Steps<Value | undefined> {
  const byBest = (a: SegmentKey, b: SegmentKey): number =>
    Number(isBefore(b.best, a.best, descending)) - Number(isBefore(a.best, b.best, descending));
  let first: Value[] = [];
  for (const key of keys.sort(byBest)) {
    if (!isBefore(key.best, first[limit - 1], descending)) break;
    first = yield* mergeFirst(first, key, descending, limit);
    yield;
  }
  return first[limit - 1];
}

/** The matches that are among the first `limit` whatever their scores, and those that tie for the places left. */
export class SortSelection {
  readonly certain: Bitmap[];
  certainCount = 0;
  readonly tied: Bitmap[];
  private readonly tiedSizes: number[];
  private readonly empty: readonly Bitmap[];

  constructor(
    private readonly snapshot: Snapshot,
    matches: readonly Bitmap[],
    private readonly limit: number,
  ) {
    // Most segments end with nothing, so they share one empty bitmap.
    const nothing = emptyBitmap(SEGMENT_CAPACITY);
    this.certain = matches.map(({ length }) => nothing.subarray(0, length));
    this.tied = [...matches];
    this.tiedSizes = matches.map(countBits);
    this.empty = [...this.certain];
  }

  /** Whether so few are tied that all may as well be scored and sorted. */
  get isNarrow(): boolean {
    return this.certainCount + sum(this.tiedSizes) <= this.limit + SPARE_DOCUMENTS;
  }

  /** Breaks the tie by one more key. */
  *narrowBy({ field, descending }: SortKey): Steps<void> {
    const keys = new Map<number, SegmentKey>();
    for (const [position, { segment }] of this.snapshot.views.entries()) {
      const size = this.tiedSizes[position];
      if (size === 0) continue;
      keys.set(position, new SegmentKey(yield* segment.records.values(field), descending, this.tied[position], size));
      yield;
    }
    const last = yield* lastValue([...keys.values()], descending, this.limit - this.certainCount);
    for (const [position, key] of keys) {
      this.tied[position] = this.empty[position];
      this.tiedSizes[position] = 0;
      if (isBefore(last, key.best, descending)) continue;
      const { before, tied } = yield* key.splitAt(last);
      this.certainCount += countBits(before);
      if (this.certainCount >= this.limit) throw key.values.damaged();
      this.certain[position] = unite(before, this.certain[position]);
      this.tied[position] = tied;
      this.tiedSizes[position] = countBits(tied);
      yield;
    }
  }

  both(): Bitmap[] {
    return this.certain.map((bits, at) => (this.tiedSizes[at] > 0 ? unite(bits.slice(), this.tied[at]) : bits));
  }
}
