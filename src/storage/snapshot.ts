import { emptyBitmap, setBit } from '../engine/bitmap.js';
import type { Engine, Masks, Searcher } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import type { Settings } from '../schema/settings.js';
import type { Records } from './records/records.js';
import { countLive, type Slot } from './segment.js';

/** The index at one moment. Its parts stay readable until it is released, whatever is written or merged meanwhile. */
export class Snapshot {
  readonly size: number;
  /** Removed documents count here, as they do in a word's statistics, until a merge drops them. */
  readonly documentCount: number;
  readonly live: Masks;
  private holders = 1;
  private cachedSearcher: Searcher | undefined;

  constructor(
    readonly engine: Engine,
    readonly settings: Settings,
    /** Paths, by field number. */
    readonly fields: readonly string[],
    readonly slots: readonly Slot[],
  ) {
    for (const { part } of slots) part.hold();
    this.size = countLive(slots);
    this.documentCount = slots.reduce((sum, { part }) => sum + part.count, 0);
    this.live = slots.map(({ live }) => live);
  }

  get totalLength(): number {
    return this.slots.reduce((sum, { part }) => sum + part.segment.totalLength, 0);
  }

  get searcher(): Searcher {
    this.cachedSearcher ??= this.engine.createSearcher(
      this.slots.map(({ part }) => part.segment),
      this.live,
    );
    return this.cachedSearcher;
  }

  recordsAt(address: number): Records {
    return this.slots[Math.floor(address / SEGMENT_CAPACITY)].part.records;
  }

  masksOf(addresses: Iterable<number>): Masks {
    const masks = this.slots.map(({ part }) => emptyBitmap(part.count));
    for (const address of addresses) setBit(masks[Math.floor(address / SEGMENT_CAPACITY)], address % SEGMENT_CAPACITY);
    return masks;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.cachedSearcher?.release();
    for (const { part } of this.slots) part.release();
  }
}
