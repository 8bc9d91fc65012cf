import { emptyBatch } from '../analysis/text-batch.js';
import type { Filterable } from '../schema/settings.js';
import { MemoryRecords } from './records/records.js';

/** A batch of documents that have been read, on their way into a segment. */
export class PendingDocuments {
  readonly batch = emptyBatch();
  readonly records: MemoryRecords;
  /** About how many UTF-16 units their text, ids and values hold. */
  characters = 0;

  constructor(filterable: Filterable) {
    this.records = new MemoryRecords(filterable);
  }

  get count(): number {
    return this.records.ids.length;
  }

  /** In UTF-16 units, with the stored forms, which mostly repeat the rest. */
  get size(): number {
    return Math.max(this.characters, this.records.loose.characters);
  }
}
