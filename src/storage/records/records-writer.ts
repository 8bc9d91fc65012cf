import { bytesOf, utf8Bytes } from '../../platform/bytes.js';
import { deflate } from '../../platform/compression.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import { writeIds } from './id-blocks.js';
import type { MemoryRecords } from './records.js';
import { type Chunks, writeSections } from './sections.js';
import { writeValueColumn } from './value-column.js';

/** In UTF-16 units. A hit costs the inflation of one block, and a smaller block compresses worse. */
const STORED_BLOCK = 16384;
/** zlib works on Node's thread pool, and the writers of a process share one of its threads. */
const DEFLATIONS = new SerialQueue();

function storedStartsOf(forms: readonly string[]): number[] {
  const starts: number[] = [];
  for (let document = 0, size = STORED_BLOCK; document < forms.length; size += forms[document++].length) {
    // A large document gets a block of its own, so that reading its neighbours stays cheap.
    if (size < STORED_BLOCK && forms[document].length < 4 * STORED_BLOCK) continue;
    starts.push(document);
    size = 0;
  }
  return starts;
}

async function* writeDocuments(forms: string[], starts: number[], offsets: number[]): AsyncGenerator<Uint8Array> {
  for (const [at, first] of starts.entries()) {
    const block = await DEFLATIONS.run(() => deflate(forms.slice(first, starts[at + 1]).join('\n')));
    offsets.push(offsets[at] + block.length);
    yield block;
  }
}

function* sectionsOf(records: MemoryRecords): Generator<[string, Chunks]> {
  yield ['idHashes', [bytesOf(records.idHashes())]];
  yield ['ids', writeIds(records.ids)];
  for (const field of records.rawValues.keys()) yield [`values.${field}`, writeValueColumn(records, field)];
  const [starts, offsets] = [storedStartsOf(records.storedForms), [0]];
  yield ['documents', writeDocuments(records.storedForms, starts, offsets)];
  yield ['documentBlocks', [utf8Bytes(JSON.stringify({ offsets, starts }))]];
}

/** The bytes of the records, for a file that holds `start` bytes already. The last chunk is their table. */
export function writeRecords(records: MemoryRecords, start: number): AsyncGenerator<Uint8Array> {
  return writeSections(sectionsOf(records), start);
}
