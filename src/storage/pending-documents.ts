import { emptyBatch } from '../analysis/text-batch.js';
import { MemoryRecords } from './records/records.js';

/** Documents on their way into a segment. */
export class PendingDocuments {
  batch = emptyBatch();
  readonly records: MemoryRecords;
  /** About how many UTF-16 units they hold. */
  characters = 0;

  constructor(filterableCount: number) {
    this.records = new MemoryRecords(filterableCount);
  }

  get count(): number {
    return this.records.ids.length;
  }

  /** For a few documents only, since it spreads their lists. */
  append({ batch, records, characters }: PendingDocuments): void {
    const { texts, fields, ends, vectors } = this.batch;
    for (const end of batch.ends) ends.push(texts.length + end);
    for (const [at, text] of batch.texts.entries()) {
      texts.push(text);
      fields.push(batch.fields[at]);
    }
    vectors.push(...batch.vectors);
    this.records.ids.push(...records.ids);
    this.records.storedForms.push(...records.storedForms);
    for (const [field, values] of records.rawValues.entries()) this.records.rawValues[field].push(...values);
    this.characters += characters;
  }
}
