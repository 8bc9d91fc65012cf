import { inflateRawSync } from 'node:zlib';
import type { Segment } from '../engine/engine.js';
import { corrupt, NumenError } from '../errors.js';
import type { SegmentEntry } from './manifest.js';
import type { Records } from './records.js';
import { IDS_PER_BLOCK, type RecordsTable } from './records-writer.js';
import type { Id } from './settings.js';
import { ValueColumn } from './value-column.js';

/** Blocks that each segment keeps decoded: ids by the thousand are small, and documents are not. */
const CACHED_ID_BLOCKS = 256;
const CACHED_STORED_BLOCKS = 4;

const textOf = (bytes: Uint8Array): string => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
/** Copies, since the bytes may not be aligned. */
const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

/** Reads the records of a segment file, a block at a time. */
export class FileRecords implements Records {
  private cachedTable: RecordsTable | undefined;
  private hashes: Int32Array | undefined;
  private readonly idBlocks = new Map<number, Id[]>();
  private readonly storedBlocks = new Map<number, string[]>();
  private readonly columns: ValueColumn[] = [];

  constructor(
    private readonly segment: Segment,
    private readonly entry: SegmentEntry,
    private readonly path: string,
  ) {}

  id(document: number): Id {
    const block = 1 + Math.floor(document / IDS_PER_BLOCK);
    const ids =
      this.idBlocks.get(block) ??
      this.remember(this.idBlocks, CACHED_ID_BLOCKS, block, (bytes): Id[] => JSON.parse(textOf(bytes)));
    return ids[document % IDS_PER_BLOCK];
  }

  idHashes(): Int32Array {
    this.hashes ??= this.decode(0, (bytes) => new Int32Array(bufferOf(bytes)));
    return this.hashes;
  }

  stored(document: number): string | undefined {
    const { offsets, storedStarts } = this.table;
    if (storedStarts.length === 0) return undefined;
    let low = 0;
    for (let high = storedStarts.length - 1; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if (storedStarts[middle] <= document) low = middle;
      else high = middle - 1;
    }
    const block = offsets.length - 1 - storedStarts.length + low;
    const forms =
      this.storedBlocks.get(block) ??
      this.remember(this.storedBlocks, CACHED_STORED_BLOCKS, block, (bytes) =>
        textOf(inflateRawSync(bytes)).split('\n'),
      );
    return forms[document - storedStarts[low]];
  }

  values(field: number): ValueColumn {
    this.columns[field] ??= this.readColumn(1 + Math.ceil(this.entry.documents / IDS_PER_BLOCK) + 3 * field);
    return this.columns[field];
  }

  private readColumn(first: number): ValueColumn {
    const integers = (bytes: Uint8Array): Uint32Array => new Uint32Array(bufferOf(inflateRawSync(bytes)));
    const counts = this.decode(first + 1, integers);
    const offsets = new Uint32Array(counts.length + 1);
    for (let document = 0; document < counts.length; document++)
      offsets[document + 1] = offsets[document] + counts[document];
    const dictionary = this.decode(first, (bytes) => JSON.parse(textOf(inflateRawSync(bytes))));
    return new ValueColumn(dictionary, offsets, this.decode(first + 2, integers));
  }

  private get table(): RecordsTable {
    const { tableOffset, byteLength } = this.entry;
    this.cachedTable ??= this.decodeRange(tableOffset, byteLength, (bytes): RecordsTable => JSON.parse(textOf(bytes)));
    return this.cachedTable;
  }

  private remember<Item>(
    cache: Map<number, Item>,
    most: number,
    block: number,
    parse: (bytes: Uint8Array) => Item,
  ): Item {
    const item = this.decode(block, parse);
    if (cache.size >= most) cache.delete(cache.keys().next().value as number);
    cache.set(block, item);
    return item;
  }

  private decode<Item>(block: number, parse: (bytes: Uint8Array) => Item): Item {
    return this.decodeRange(this.table.offsets[block], this.table.offsets[block + 1], parse);
  }

  private decodeRange<Item>(start: number, end: number, parse: (bytes: Uint8Array) => Item): Item {
    try {
      return parse(this.segment.read(start, end - start));
    } catch (error) {
      throw error instanceof NumenError ? error : corrupt(this.path, 'its records cannot be read', error);
    }
  }
}
