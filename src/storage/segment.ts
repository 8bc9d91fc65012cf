import { clearBit, countBits, fullBitmap, hasBit } from '../engine/bitmap.js';
import type { Bitmap, Segment } from '../engine/engine.js';
import type { SegmentEntry } from './commit/manifest.js';
import { IdTable } from './records/id-table.js';
import type { Records } from './records/records.js';

/** The most that the documents of one segment may hold, in UTF-16 units. It bounds a build's memory. */
export const MAX_WEIGHT = 40 * 2 ** 20;

/** A segment with its records. It is freed when the last of its holders lets go. */
export class Part {
  /** Set once it has a file. */
  entry: SegmentEntry | undefined;
  onRelease: (() => void) | undefined;
  private holders = 1;
  private table: IdTable | undefined;

  constructor(
    public segment: Segment,
    public records: Records,
    readonly count: number,
    readonly weight: number,
  ) {}

  get ids(): IdTable {
    this.table ??= new IdTable({
      id: (document) => this.records.id(document),
      idHashes: () => this.records.idHashes(),
    });
    return this.table;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.segment.release();
    this.records.release();
    this.onRelease?.();
  }
}

/** A part, and which of its documents are live. A removal makes a new slot, so that snapshots keep the old. */
export interface Slot {
  readonly part: Part;
  /** Null when all are. */
  readonly live: Bitmap | null;
  readonly liveCount: number;
}

export function slotOf(part: Part, live: Bitmap | null = null): Slot {
  const liveCount = live ? countBits(live) : part.count;
  return { part, live: liveCount === part.count ? null : live, liveCount };
}

export function liveBits({ part, live }: Slot): Bitmap {
  return live ? live.slice() : fullBitmap(part.count);
}

export function isLive({ live }: Slot, document: number): boolean {
  return document >= 0 && (!live || hasBit(live, document));
}

export function without(slot: Slot, documents: readonly number[]): Slot {
  if (documents.length === 0) return slot;
  const live = liveBits(slot);
  for (const document of documents) clearBit(live, document);
  return slotOf(slot.part, live);
}

export function countLive(slots: readonly Slot[]): number {
  return slots.reduce((sum, slot) => sum + slot.liveCount, 0);
}
