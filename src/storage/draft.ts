import type { TextBatch } from '../engine/engine.js';
import { MemoryRecords } from './records.js';

export function emptyBatch(): TextBatch {
  return { texts: [], fields: [], ends: [], vectors: [] };
}

/** Documents on their way into a segment. */
export class Draft {
  batch = emptyBatch();
  readonly records: MemoryRecords;
  /** About how many UTF-16 units they hold. */
  weight = 0;

  constructor(filterableCount: number) {
    this.records = new MemoryRecords(filterableCount);
  }

  get count(): number {
    return this.records.ids.length;
  }

  /** Returns a function that takes back every document added from now on. The batch must be the same by then. */
  checkpoint(): () => void {
    const { count, weight, batch } = this;
    const textCount = batch.texts.length;
    return () => {
      this.records.truncate(count);
      batch.ends.length = count;
      batch.vectors.length = Math.min(batch.vectors.length, count);
      batch.texts.length = batch.fields.length = textCount;
      this.weight = weight;
    };
  }
}
