import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import { Pacer } from '../engine/pacing.js';
import type { MemoryRecords } from './records.js';

export const IDS_PER_BLOCK = 256;
/** In UTF-16 units. A hit costs the inflation of one block, and a smaller block compresses worse. */
const STORED_BLOCK = 16384;
/** Blocks being compressed at once. Searches and file reads share Node's four pool threads with them. */
const CONCURRENT_BLOCKS = 2;

const deflate = promisify(deflateRaw);

/** Says where the blocks of the records lie: id hashes, ids, three for each filterable field, and stored documents. */
export interface RecordsTable {
  /** Where each block starts, and then where the last one ends. */
  readonly offsets: number[];
  /** The first document of each block of stored documents. */
  readonly storedStarts: number[];
}

const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function storedStartsOf(forms: readonly string[]): number[] {
  const starts: number[] = [];
  for (let document = 0, size = STORED_BLOCK; document < forms.length; size += forms[document++].length) {
    if (size < STORED_BLOCK) continue;
    starts.push(document);
    size = 0;
  }
  return starts;
}

function* blocksOf(records: MemoryRecords, storedStarts: number[]): Generator<Uint8Array | Promise<Uint8Array>> {
  const compress = (data: string | Uint8Array): Promise<Uint8Array> => deflate(data, { level: 1 });
  yield bytesOf(records.idHashes());
  for (let first = 0; first < records.ids.length; first += IDS_PER_BLOCK) {
    yield Buffer.from(JSON.stringify(records.ids.slice(first, first + IDS_PER_BLOCK)));
  }
  for (let field = 0; field < records.rawValues.length; field++) {
    const { dictionary, offsets, ordinals } = records.values(field);
    yield compress(JSON.stringify(dictionary));
    yield compress(bytesOf(offsets.subarray(1).map((end, document) => end - offsets[document])));
    yield compress(bytesOf(ordinals));
  }
  for (const [block, first] of storedStarts.entries()) {
    yield compress(records.storedForms.slice(first, storedStarts[block + 1]).join('\n'));
  }
}

/** The bytes of the records, block by block, for a file that holds `start` bytes already. The last block is the table. */
export async function* writeRecords(records: MemoryRecords, start: number): AsyncGenerator<Uint8Array> {
  const table: RecordsTable = { offsets: [start], storedStarts: storedStartsOf(records.storedForms) };
  const blocks = blocksOf(records, table.storedStarts);
  const pacer = new Pacer();
  for (let done = false; !done; ) {
    const running: (Uint8Array | Promise<Uint8Array>)[] = [];
    while (running.length < CONCURRENT_BLOCKS && !done) {
      const next = blocks.next();
      if (next.done) done = true;
      else running.push(next.value);
    }
    for (const block of await Promise.all(running)) {
      table.offsets.push(table.offsets[table.offsets.length - 1] + block.length);
      yield block;
    }
    if (pacer.due) await pacer.pause();
  }
  yield Buffer.from(JSON.stringify(table));
}
