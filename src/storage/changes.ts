import { listBits, subtract } from '../engine/bitmap.js';
import type { PendingDocuments } from './pending-documents.js';
import { liveBits, type Segment, type SegmentView } from './segment.js';

/** It bounds what a reader has to index for itself, and keeps that within one segment. */
export const MOST_LOG_BYTES = 2 ** 20;
/** In about the bytes of the log. More than this is better written as segments. */
const MOST_SIZE = MOST_LOG_BYTES / 4;
/** What a document and a removal take besides their content. */
const [DOCUMENT_SIZE, REMOVAL_SIZE] = [32, 8];

/** Some writes in a row, as the log would hold them. They are kept only while they are few. */
export class Changes {
  /** Their write numbers follow one another, from `first`. */
  added: PendingDocuments[] = [];
  first = 0;
  /** Write numbers, which hold whatever is merged meanwhile. */
  removed: number[] = [];
  /** Infinite once they are too many. */
  size = 0;

  static untracked(): Changes {
    const changes = new Changes();
    changes.giveUp();
    return changes;
  }

  noteAdded(pending: PendingDocuments, first: number): void {
    const { count, characters, records, batch } = pending;
    if (this.size > MOST_SIZE) return;
    const vectorBytes = batch.vectors.reduce((sum, row) => sum + row.length, 0);
    if (!this.grow(count * DOCUMENT_SIZE + characters + records.loose.characters + vectorBytes)) return;
    if (this.added.push(pending) === 1) this.first = first;
  }

  noteRemoved(writeNumber: number): void {
    if (this.grow(REMOVAL_SIZE)) this.removed.push(writeNumber);
  }

  /** Two views of one segment. */
  noteNarrowed(before: SegmentView, after: SegmentView): void {
    if (after === before || !this.grow(REMOVAL_SIZE * (before.liveCount - after.liveCount))) return;
    try {
      for (const document of listBits(subtract(liveBits(before), liveBits(after))))
        this.removed.push(before.segment.writeNumberOf(document));
    } catch {
      // The file is damaged where it has those numbers, and a manifest needs none.
      this.giveUp();
    }
  }

  /** Only a manifest frees the file of a segment that has nothing left. */
  noteEmptied({ entry }: Segment): void {
    this.grow(entry?.byteLength ?? 0);
  }

  withMetadata(length: number): this {
    this.grow(length);
    return this;
  }

  giveUp(): void {
    this.size = Number.POSITIVE_INFINITY;
    [this.added, this.removed] = [[], []];
  }

  /** Tells whether they are still few. */
  private grow(size: number): boolean {
    if (this.size > MOST_SIZE) return false;
    this.size += size;
    if (this.size > MOST_SIZE) this.giveUp();
    return this.size <= MOST_SIZE;
  }
}
