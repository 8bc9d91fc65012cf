import { utf8Bytes } from '../../platform/bytes.js';
import { deflate } from '../../platform/compression.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { MemoryRecords } from './records.js';

export const IDS_PER_BLOCK = 256;
/** In UTF-16 units. A hit costs the inflation of one block, and a smaller block compresses worse. */
const STORED_BLOCK = 16384;
/** zlib works on Node's thread pool. The writers of a process share these lanes, and so leave two of its four threads free. */
const LANES = [new SerialQueue(), new SerialQueue()];
let blocksDeflated = 0;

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
    // A large document gets a block of its own, so that reading its neighbours stays cheap.
    if (size < STORED_BLOCK && forms[document].length < 4 * STORED_BLOCK) continue;
    starts.push(document);
    size = 0;
  }
  return starts;
}

function* blocksOf(records: MemoryRecords, storedStarts: number[]): Generator<Uint8Array | Promise<Uint8Array>> {
  const compress = (data: string | Uint8Array): Promise<Uint8Array> =>
    LANES[blocksDeflated++ % LANES.length].run(() => deflate(data));
  yield bytesOf(records.idHashes());
  for (let first = 0; first < records.ids.length; first += IDS_PER_BLOCK) {
    yield utf8Bytes(JSON.stringify(records.ids.slice(first, first + IDS_PER_BLOCK)));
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
export async function* writeRecords(
  records: MemoryRecords,
  start: number,
  threads: number,
): AsyncGenerator<Uint8Array> {
  const table: RecordsTable = { offsets: [start], storedStarts: storedStartsOf(records.storedForms) };
  const blocks = blocksOf(records, table.storedStarts);
  for (let done = false; !done; ) {
    const running: (Uint8Array | Promise<Uint8Array>)[] = [];
    while (running.length < Math.min(threads, LANES.length) && !done) {
      const next = blocks.next();
      if (next.done) done = true;
      else running.push(next.value);
    }
    for (const block of await Promise.all(running)) {
      table.offsets.push(table.offsets[table.offsets.length - 1] + block.length);
      yield block;
    }
    if (mustPause()) await pause();
  }
  yield utf8Bytes(JSON.stringify(table));
}
