import { emptyBatch } from '../analysis/text-batch.js';
import type { Filterable } from '../schema/settings.js';
import { MemoryRecords } from './records/records.js';

/** Documents on their way into a segment. */
export class PendingDocuments {
  batch = emptyBatch();
  readonly records: MemoryRecords;
  /** About how many UTF-16 units their text, ids and values hold. */
  characters = 0;

  constructor(
    private readonly filterable: Filterable,
    /** Whether their stored forms may be templates, since an engine will pack them. */
    readonly takesTemplates = false,
  ) {
    this.records = new MemoryRecords(filterable);
  }

  get count(): number {
    return this.records.ids.length;
  }

  /** In UTF-16 units, with the stored forms, which mostly repeat the rest. */
  get size(): number {
    return Math.max(this.characters, this.records.loose.characters);
  }

  /** Copies of the ids and the filterable values of some, which a filter can test while these go on growing. */
  picked(positions: readonly number[]): { count: number; records: MemoryRecords } {
    const { ids, rawValues } = this.records;
    const records = new MemoryRecords(
      this.filterable,
      rawValues.map((values) => positions.map((at) => values[at])),
    );
    for (const at of positions) records.ids.push(ids[at]);
    return { count: positions.length, records };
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
    for (const form of records.loose.forms) this.records.loose.add(form);
    for (const [field, values] of records.rawValues.entries()) this.records.rawValues[field].push(...values);
    this.characters += characters;
  }
}
