// Adds up a facet's counts across segments by fingerprint, so that no value is decoded. Two values may share a
// fingerprint, so a sum is a bound on a value's total, and nearly always the total itself.
import type { Steps } from '../../../scheduling/pacing.js';
import type { Value } from '../../../schema/values.js';
import { type Dictionary, firstFailing, firstFailingNear } from '../../../storage/values/dictionary.js';
import type { Counts } from '../../../storage/values/doc-values.js';

/** What the matches of one segment hold. */
export interface Tally {
  readonly dictionary: Dictionary;
  readonly counts: Counts;
  /** No more counts than this are above zero. */
  readonly mostValues: number;
  /** What each value's total cannot exceed, or zero where its count is. It is `counts` itself until they differ. */
  bounds: Counts;
}

/** How many fingerprints of all segments are held at once, unless that leaves each fewer than the least. */
const [HELD, LEAST_HELD] = [32768, 256];

/** Sums by fingerprint, with open addressing. */
class SumTable {
  fingerprints = new Float64Array();
  /** Zero in a free slot. */
  sums = new Uint32Array();
  /** 32 less the bits of a slot. */
  shift = 0;

  clear(entries: number): void {
    this.shift = Math.clz32(entries) - 1;
    const slots = 1 << (32 - this.shift);
    if (slots <= this.sums.length) this.sums.fill(0, 0, slots);
    else [this.fingerprints, this.sums] = [new Float64Array(slots), new Uint32Array(slots)];
  }
}

/** Goes through the fingerprints of one tally in ascending order, and holds a run of them at a time. */
class Cursor {
  private fingerprints = new Float64Array();
  private ordinals = new Uint32Array();
  private slots = new Uint32Array();
  /** The bits of the fingerprints. */
  private halves = new Int32Array();
  /** Those from `start` up to `end` are in the current batch, and those up to `held` are still to come. */
  private start = 0;
  private end = 0;
  private held = 0;
  private unread = 0;

  constructor(
    private readonly tally: Tally,
    private readonly runLength: number,
  ) {}

  get isDone(): boolean {
    return this.end === this.held && this.unread === this.tally.counts.length;
  }

  /** Reads on if it must, and gives a fingerprint up to which it holds all that it has left. */
  reach(): number {
    if (this.end === this.held) this.readRun();
    return this.unread < this.tally.counts.length ? this.fingerprints[this.held - 1] : Infinity;
  }

  /** Makes those up to `last` its part of the batch, and gives their number. */
  take(last: number): number {
    this.start = this.end;
    const isInBatch = (at: number): boolean => this.fingerprints[at] <= last;
    this.end = isInBatch(this.held - 1) ? this.held : firstFailing(this.start, this.held, isInBatch);
    return this.end - this.start;
  }

  /** Tells whether any fingerprint was there already. */
  addTo({ fingerprints: known, sums, shift }: SumTable): boolean {
    const { fingerprints, ordinals, slots, halves, end } = this;
    const { counts } = this.tally;
    const mask = -1 >>> shift;
    let repeats = false;
    for (let at = this.start; at < end; at++) {
      const count = counts[ordinals[at]];
      if (!(count > 0)) continue;
      const mixed = Math.imul(halves[2 * at], 0x85ebca6b) ^ halves[2 * at + 1];
      let slot = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> shift;
      while (sums[slot] !== 0 && known[slot] !== fingerprints[at]) slot = (slot + 1) & mask;
      if (sums[slot] !== 0) repeats = true;
      known[slot] = fingerprints[at];
      sums[slot] += count;
      slots[at] = slot;
    }
    return repeats;
  }

  raiseBounds({ sums }: SumTable): void {
    const { tally, ordinals, slots, end } = this;
    const { counts } = tally;
    for (let at = this.start; at < end; at++) {
      const count = counts[ordinals[at]];
      if (!(count > 0 && sums[slots[at]] > count)) continue;
      if (sums[slots[at]] > 255 && tally.bounds instanceof Uint8Array) tally.bounds = new Uint32Array(tally.bounds);
      else if (tally.bounds === counts) tally.bounds = counts.slice();
      tally.bounds[ordinals[at]] = sums[slots[at]];
    }
  }

  private readRun(): void {
    const { dictionary } = this.tally;
    const from = this.unread;
    this.unread = Math.min(from + this.runLength, dictionary.size);
    if (this.unread < dictionary.size) {
      // Equal fingerprints must be in one batch.
      const last = dictionary.fingerprintAt(this.unread - 1);
      this.unread = firstFailingNear(this.unread, dictionary.size, (place) => dictionary.fingerprintAt(place) === last);
    }
    this.end = 0;
    this.held = this.unread - from;
    if (this.held > this.ordinals.length) {
      this.fingerprints = new Float64Array(this.held);
      this.halves = new Int32Array(this.fingerprints.buffer);
      [this.ordinals, this.slots] = [new Uint32Array(this.held), new Uint32Array(this.held)];
    }
    dictionary.readFingerprints(from, this.unread, this.fingerprints, this.ordinals);
  }
}

/** Those whose range of values meets another's. The counts of the rest are totals already. */
function overlapping(tallies: readonly Tally[]): Tally[] {
  const spans = tallies
    .filter(({ dictionary }) => dictionary.size > 0)
    .map((tally) => ({ tally, least: tally.dictionary.least as Value, greatest: tally.dictionary.greatest as Value }));
  return spans
    .filter((span) =>
      spans.some((other) => other !== span && other.least <= span.greatest && span.least <= other.greatest),
    )
    .map(({ tally }) => tally);
}

/** It takes the fingerprints in batches, each up to the same one in every segment, so that the table stays small. */
export function* addUpBounds(tallies: readonly Tally[]): Steps<void> {
  const runLength = Math.max(LEAST_HELD, Math.floor(HELD / tallies.length));
  const table = new SumTable();
  let cursors = overlapping(tallies).map((tally) => new Cursor(tally, runLength));
  while (cursors.length > 0) {
    let [last, entries, repeats] = [Infinity, 0, false];
    // Until the code is compiled, a whole batch takes over 10 ms.
    for (const cursor of cursors) {
      last = Math.min(last, cursor.reach());
      yield;
    }
    for (const cursor of cursors) entries += cursor.take(last);
    table.clear(entries);
    for (const cursor of cursors) {
      repeats = cursor.addTo(table) || repeats;
      yield;
    }
    for (const cursor of repeats ? cursors : []) {
      cursor.raiseBounds(table);
      yield;
    }
    cursors = cursors.filter(({ isDone }) => !isDone);
  }
}
