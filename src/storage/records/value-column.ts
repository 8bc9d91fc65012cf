// A `values.N` section: one filterable field of one segment. The folder `values` has its encoding.
import { runPaced, type Steps } from '../../scheduling/pacing.js';
import { DocValues } from '../values/doc-values.js';
import type { MemoryRecords } from './records.js';
import type { Section } from './sections.js';

/** A large column goes out in parts, since the file's writer copies and checksums each at once. */
const CHUNK_BYTES = 2 ** 20;

export async function* writeValueColumn(records: MemoryRecords, field: number): AsyncGenerator<Uint8Array> {
  const column = await runPaced(records.column(field));
  for (let at = 0; at < column.length; at += CHUNK_BYTES) yield column.subarray(at, at + CHUNK_BYTES);
}

/** Reads its header alone. */
export function* readValueColumn(section: Section, documents: number): Steps<DocValues> {
  const values = new DocValues(section, documents);
  yield;
  return values;
}
