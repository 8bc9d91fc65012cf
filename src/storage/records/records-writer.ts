import type { DocumentCodec } from '../../engine/document-codec.js';
import { bytesOf } from '../../platform/bytes.js';
import { DocumentPacker } from './document-packer.js';
import { documentSections } from './document-sections.js';
import { writeIds } from './id-blocks.js';
import type { PackedDocuments } from './packed-documents.js';
import type { MemoryRecords } from './records.js';
import { type Chunks, writeSections } from './sections.js';
import { writeValueColumn } from './value-column.js';
import { encodeWriteNumbers, hasGaps } from './write-numbers.js';

function* sectionsOf(records: MemoryRecords, documents: PackedDocuments): Generator<[string, Chunks]> {
  yield ['idHashes', [bytesOf(records.idHashes())]];
  yield ['ids', writeIds(records.ids)];
  if (hasGaps(records.writeNumbers)) yield ['writeNumbers', [encodeWriteNumbers(records.writeNumbers)]];
  for (const field of records.rawValues.keys()) yield [`values.${field}`, writeValueColumn(records, field)];
  yield* documentSections(documents);
}

/** The bytes of the records, for a file that holds `start` bytes already. The last chunk is their table. */
export async function* writeRecords(
  records: MemoryRecords,
  codec: DocumentCodec,
  start: number,
): AsyncGenerator<Uint8Array> {
  records.requireAllStored();
  const packer = new DocumentPacker(codec);
  for (const { packed, count } of records.packed?.runs ?? []) packer.copy(packed as Uint8Array, count);
  await packer.pack(records.loose);
  yield* writeSections(sectionsOf(records, await packer.finish()), start);
}
