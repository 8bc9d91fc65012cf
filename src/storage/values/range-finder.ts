import { countCommonBits, emptyBitmap, fullBitmap } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import type { ColumnBytes, Items, StoredList } from './stored-list.js';

export const CACHED_RANGES = 16;
const CHECKPOINTS = 32;

function setBits(bits: Bitmap, documents: Items): void {
  for (let at = 0; at < documents.length; at++) bits[documents[at] >>> 5] |= 1 << documents[at];
}

function flipBits(bits: Bitmap, documents: Items): void {
  for (let at = 0; at < documents.length; at++) bits[documents[at] >>> 5] ^= 1 << documents[at];
}

function countSet(bits: Bitmap, documents: Items): number {
  let count = 0;
  for (let at = 0; at < documents.length; at++) count += (bits[documents[at] >>> 5] >>> documents[at]) & 1;
  return count;
}

/** Finds the documents between two places of a column's value order, as a bitmap. */
export class RangeFinder {
  private readonly cache = new Map<string, Bitmap>();
  /** The documents before each of some evenly spaced places. */
  private checkpoints: Bitmap[] | undefined;
  /** How many bits were flipped one by one, which tells when checkpoints would pay. */
  private flipped = 0;

  constructor(
    private readonly bytes: ColumnBytes,
    private readonly order: StoredList,
    private readonly documentCount: number,
  ) {}

  /** For a range that may well be asked for again. The result is shared, and must not be changed. */
  *shared(from: number, to: number): Steps<Bitmap> {
    const key = `${from} ${to}`;
    let bits = this.cache.get(key);
    if (bits) return bits;
    bits = yield* this.find(from, to);
    if (this.cache.size >= CACHED_RANGES) this.cache.delete(this.cache.keys().next().value as string);
    this.cache.set(key, bits);
    return bits;
  }

  *find(from: number, to: number): Steps<Bitmap> {
    if (from > to) throw this.bytes.unreadable();
    if (this.order.length === this.documentCount) return this.checked(this.findOnceEach(from, to));
    const bits = emptyBitmap(this.documentCount);
    yield* this.mark(from, to, bits);
    return bits;
  }

  /** How many of some documents are in a range. A narrow one needs no bitmap of its own. */
  *countAmong(from: number, to: number, among: Bitmap): Steps<number> {
    const hasEachOnce = this.order.length === this.documentCount;
    if (from === to || (hasEachOnce && to - from <= this.documentCount / 8))
      return countSet(among, this.order.range(from, to));
    return countCommonBits(yield* this.find(from, to), among);
  }

  /** Adds the documents of a range to `bits`. */
  *mark(from: number, to: number, bits: Bitmap): Steps<void> {
    yield* inSteps(from, to, LIGHT_STEP, (start, end) => setBits(bits, this.order.range(start, end)));
    this.checked(bits);
  }

  /** Where each document has one place, a range is the difference of two beginnings of the order. */
  private findOnceEach(from: number, to: number): Bitmap {
    const count = this.documentCount;
    const isWide = to - from > count / 2;
    const cost = isWide ? count - (to - from) : to - from;
    if (cost > (2 * count) / CHECKPOINTS && this.flipped > 2 * count)
      return this.flipBefore(to, this.flipBefore(from, emptyBitmap(count)));
    this.flipped += cost;
    if (!isWide) return this.flip(from, to, emptyBitmap(count));
    return this.flip(to, count, this.flip(0, from, fullBitmap(count)));
  }

  private flip(from: number, to: number, bits: Bitmap): Bitmap {
    flipBits(bits, this.order.range(from, to));
    return bits;
  }

  /** A beginning is a checkpoint and a few documents more or less, so a wide range costs no more than a narrow one. */
  private flipBefore(place: number, bits: Bitmap): Bitmap {
    const count = this.documentCount;
    const spacing = Math.ceil(count / CHECKPOINTS);
    const placeOf = (checkpoint: number): number => Math.min(checkpoint * spacing, count);
    const nearest = Math.round(place / spacing);
    this.checkpoints ??= [emptyBitmap(count)];
    for (let next = this.checkpoints.length; next <= nearest; next++)
      this.checkpoints.push(this.flip(placeOf(next - 1), placeOf(next), this.checkpoints[next - 1].slice()));
    const saved = this.checkpoints[nearest];
    for (let i = 0; i < bits.length; i++) bits[i] ^= saved[i];
    return this.flip(Math.min(place, placeOf(nearest)), Math.max(place, placeOf(nearest)), bits);
  }

  /** An engine must never be shown a document that the segment lacks. */
  checked(bits: Bitmap): Bitmap {
    const used = this.documentCount % 32;
    if (used > 0 && bits[bits.length - 1] >>> used !== 0) throw this.bytes.unreadable();
    return bits;
  }
}
