import { listBits } from '../engine/bitmap.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { runPaced } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import type { Values } from '../schema/values.js';
import { valueReaders } from './records/records.js';
import { liveBits } from './segment.js';
import { filledFieldsReader, vectorReader } from './segment-sections.js';
import type { Snapshot } from './snapshot.js';

/** All that an index keeps of a document, besides its words. */
export interface StoredDocument {
  readonly address: number;
  readonly id: Id;
  readonly writeNumber: number;
  readonly form: string | undefined;
  /** By filterable field. */
  readonly values: readonly Values[];
  readonly vector: Uint8Array | undefined;
  /** The numbers of the fields in which it has words. */
  readonly filledFields: readonly number[];
}

/** The live documents of one view, in write order. */
export async function* storedDocuments(
  { views, settings }: Snapshot,
  position: number,
): AsyncGenerator<StoredDocument> {
  const { segment } = views[position];
  await segment.building;
  // A commit may move a segment from memory to its file at any pause, so its index and records are never kept.
  const [vectorOf, filledFieldsOf] = [vectorReader(segment), filledFieldsReader(segment)];
  const readers = await runPaced(valueReaders(segment.records, settings.filterable.length));
  for (const document of listBits(liveBits(views[position]))) {
    yield {
      address: position * SEGMENT_CAPACITY + document,
      id: segment.records.id(document),
      writeNumber: segment.writeNumberOf(document),
      form: await segment.records.storedSoon(document),
      values: readers.map((valuesOf) => valuesOf(document)),
      vector: vectorOf(document),
      filledFields: filledFieldsOf(document),
    };
  }
}
