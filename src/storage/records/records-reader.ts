import type { SegmentIndex } from '../../engine/engine.js';
import { corrupt, NumenError } from '../../errors.js';
import { utf8Text } from '../../platform/bytes.js';
import { inflate, inflateSync } from '../../platform/compression.js';
import { pause } from '../../scheduling/pacing.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { Id } from '../../schema/settings.js';
import type { SegmentEntry } from '../commit/manifest.js';
import { BlockCache, IdBlockCache } from './block-cache.js';
import { DocValues } from './doc-values.js';
import type { Records } from './records.js';
import { IDS_PER_BLOCK, type RecordsTable } from './records-writer.js';

/** A block that is longer than this, deflated, is inflated off the event loop where the caller can wait. */
const LARGE_BLOCK = 65536;
/** What a decoded id or document takes besides its characters. */
const ITEM_BYTES = 32;
/** One at a time for the whole process. With the writers' two lanes, that leaves a thread of Node's pool free. */
const INFLATIONS = new SerialQueue();

/** Keeps the items that a text was decoded into. One character outside Latin-1 makes every character take two bytes. */
function remember<Item>(cache: BlockCache, block: number, text: string, items: Item[]): Item[] {
  const characterBytes = /[\u0100-\uffff]/.test(text) ? 2 : 1;
  cache.keep(block, items, characterBytes * text.length + ITEM_BYTES * items.length);
  return items;
}

/** Copies, since the bytes may not be aligned. */
const bufferOf = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;

/** Reads the records of a segment file, a block at a time. */
export class FileRecords implements Records {
  private cachedTable: RecordsTable | undefined;
  private hashes: Int32Array | undefined;
  private readonly idCache: IdBlockCache;
  private readonly cache = new BlockCache();
  /** By block, the inflations that have not ended. */
  private readonly inflating = new Map<number, Promise<string[]>>();
  private isReleased = false;
  private readonly docValues: DocValues[] = [];

  constructor(
    private readonly index: SegmentIndex,
    private readonly entry: SegmentEntry,
    private readonly path: string,
  ) {
    this.idCache = new IdBlockCache(entry.documents);
  }

  id(document: number): Id {
    const block = 1 + Math.floor(document / IDS_PER_BLOCK);
    const ids =
      (this.idCache.get(block) as Id[] | undefined) ?? this.decode(block, (bytes) => this.rememberIds(block, bytes));
    return ids[document % IDS_PER_BLOCK];
  }

  idHashes(): Int32Array {
    this.hashes ??= this.decode(0, (bytes) => new Int32Array(bufferOf(bytes)));
    return this.hashes;
  }

  stored(document: number): string | undefined {
    const place = this.placeOf(document);
    if (!place) return undefined;
    const { block, line } = place;
    const forms =
      (this.cache.get(block) as string[] | undefined) ??
      this.decode(block, (bytes) => this.rememberForms(block, inflateSync(bytes)));
    return forms[line];
  }

  storedSoon(document: number): string | undefined | Promise<string> {
    const place = this.placeOf(document);
    const { offsets } = this.table;
    if (!place || offsets[place.block + 1] - offsets[place.block] <= LARGE_BLOCK || this.cache.get(place.block))
      return this.stored(document);
    return (this.inflating.get(place.block) ?? this.inflateForms(place.block)).then(async (forms) => {
      // Decoding took a while, and so will parsing.
      await pause();
      return forms[place.line];
    });
  }

  release(): void {
    this.isReleased = true;
    this.idCache.clear();
    this.cache.clear();
  }

  values(field: number): DocValues {
    this.docValues[field] ??= this.readDocValues(1 + Math.ceil(this.entry.documents / IDS_PER_BLOCK) + 3 * field);
    return this.docValues[field];
  }

  private readDocValues(first: number): DocValues {
    const integers = (bytes: Uint8Array): Uint32Array => new Uint32Array(bufferOf(inflateSync(bytes)));
    const counts = this.decode(first + 1, integers);
    const offsets = new Uint32Array(counts.length + 1);
    for (let document = 0; document < counts.length; document++)
      offsets[document + 1] = offsets[document] + counts[document];
    const dictionary = this.decode(first, (bytes) => JSON.parse(utf8Text(inflateSync(bytes))));
    return new DocValues(dictionary, offsets, this.decode(first + 2, integers));
  }

  private get table(): RecordsTable {
    const { tableOffset, byteLength } = this.entry;
    this.cachedTable ??= this.decodeRange(
      tableOffset,
      byteLength,
      (bytes): RecordsTable => JSON.parse(utf8Text(bytes)),
    );
    return this.cachedTable;
  }

  /** Undefined if the index stores no documents. */
  private placeOf(document: number): { block: number; line: number } | undefined {
    const { offsets, storedStarts } = this.table;
    if (storedStarts.length === 0) return undefined;
    let low = 0;
    for (let high = storedStarts.length - 1; low < high; ) {
      const middle = (low + high + 1) >>> 1;
      if (storedStarts[middle] <= document) low = middle;
      else high = middle - 1;
    }
    return { block: offsets.length - 1 - storedStarts.length + low, line: document - storedStarts[low] };
  }

  private inflateForms(block: number): Promise<string[]> {
    // Read now, since the file may be closed before its turn comes.
    const deflated = this.decode(block, (bytes) => bytes);
    const forms = INFLATIONS.run(() => inflate(deflated))
      .then((bytes) => this.rememberForms(block, bytes))
      .catch((error) => Promise.reject(this.unreadable(error)))
      .finally(() => this.inflating.delete(block));
    this.inflating.set(block, forms);
    return forms;
  }

  private rememberIds(block: number, bytes: Uint8Array): Id[] {
    const text = utf8Text(bytes);
    return remember<Id>(this.idCache, block, text, JSON.parse(text));
  }

  private rememberForms(block: number, bytes: Uint8Array): string[] {
    const text = utf8Text(bytes);
    const forms = text.split('\n');
    return this.isReleased ? forms : remember(this.cache, block, text, forms);
  }

  private unreadable(error: unknown): NumenError {
    return error instanceof NumenError ? error : corrupt(this.path, 'its records cannot be read', error);
  }

  private decode<Item>(block: number, parse: (bytes: Uint8Array) => Item): Item {
    return this.decodeRange(this.table.offsets[block], this.table.offsets[block + 1], parse);
  }

  private decodeRange<Item>(start: number, end: number, parse: (bytes: Uint8Array) => Item): Item {
    try {
      return parse(this.index.read(start, end - start));
    } catch (error) {
      throw this.unreadable(error);
    }
  }
}
