import { listBits } from '../engine/bitmap.js';
import type { EngineInfo, Masks } from '../engine/engine.js';
import { Pacer } from '../engine/pacing.js';
import { NumenError } from '../errors.js';
import { passing } from '../query/filter.js';
import { RankQueue } from '../query/rank-queue.js';
import type { SearchResult, Suggestion } from '../query/results.js';
import { Search } from '../query/search.js';
import { complete, correct } from '../query/suggest.js';
import { describe } from '../query/values.js';
import { parseWhere } from '../query/where.js';
import { workLater, workNow } from '../query/work.js';
import { writeCopy } from '../storage/committer.js';
import type { Location } from '../storage/contents.js';
import { chunksOf } from '../storage/segment-writer.js';
import type { Id } from '../storage/settings.js';
import type { Snapshot } from '../storage/snapshot.js';
import { fromStoredForm } from '../storage/stored-form.js';
import { checkInteger, checkOptions } from './checks.js';
import type { Home } from './home.js';
import { asOptions, batchesAtOnce } from './index-settings.js';
import type { AddOptions, AddResult, AnyDocument, IndexOptions, SearchOptions, Where } from './options.js';
import { checkQuery, checkSearch, requireWords } from './search-request.js';
import { checkAdd, checkCommit, checkDocuments, checkId, checkPath, checkRemoval } from './write-arguments.js';
import type { Writer } from './writer.js';

/** How many queries of `searchMany` are under way at once. */
const CONCURRENT_QUERIES = 64;

/** What `info` tells of an index. */
export interface IndexInfo extends EngineInfo {
  size: number;
  /** The options that would create an index like this one. */
  options: IndexOptions;
  /** The fields that can be searched. */
  fields: string[];
  /** In write order. `bytes` is the size of its file, or of its searchable part while it is in memory. */
  segments: { documents: number; removed: number; bytes: number }[];
}

/** What `get` and `documents` give. With `store: false` that is an object with the id alone. */
type Kept<Doc, Stored> = [Stored] extends [undefined] ? Partial<Doc> : Stored;

function masksFor(where: unknown, { settings, slots }: Snapshot): Masks | null {
  if (where === undefined) return null;
  const filter = parseWhere(where, settings);
  return slots.map((slot) => passing(filter, slot));
}

/** A searchable set of documents, from `createIndex` or `openIndex`. `Stored` is what it keeps of each. */
export class SearchIndex<Doc extends object = AnyDocument, Stored = Doc> implements AsyncDisposable {
  readonly #home: Home;
  readonly #queue: RankQueue;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(home: Home, threads: number) {
    this.#home = home;
    this.#queue = new RankQueue(home.contents.engine.info.engine === 'native' ? batchesAtOnce(threads) : 1);
  }

  /** The number of documents. */
  get size(): number {
    return this.#open.contents.size;
  }

  /** The JSON value of the last commit that gave one. */
  get metadata(): unknown {
    return structuredClone(this.#open.metadata);
  }

  /** Adds one document or many, all or nothing. A document replaces any other with its id. */
  async add(documents: Doc | Iterable<Doc> | AsyncIterable<Doc>, options?: AddOptions<Doc>): Promise<AddResult> {
    const writer = this.#writer;
    return writer.add(checkDocuments(documents), checkAdd(options, writer.contents.settings));
  }

  /** Removes documents, and resolves to how many there were. */
  async remove(which: Id | Iterable<Id> | { where: Where<Doc> }): Promise<number> {
    const writer = this.#writer;
    const removal = checkRemoval(which, writer.contents.settings);
    return Array.isArray(removal) ? writer.removeIds(removal) : writer.removeWhere(removal);
  }

  /** Resolves when every write that was called before it is on disk. */
  async commit(options?: { metadata?: unknown }): Promise<void> {
    await this.#writer.commit(checkCommit(options));
  }

  /** Merges the segments, and drops what was removed. */
  async compact(): Promise<void> {
    await this.#writer.compact();
  }

  /** Makes a reader adopt the newest commit at its path, and tells whether anything changed. */
  async refresh(): Promise<boolean> {
    return this.#open.refresh();
  }

  /** The stored document with this id, if there is one. */
  async get(id: Id): Promise<Kept<Doc, Stored> | undefined> {
    const { contents } = this.#open;
    const found = contents.find(checkId(id));
    return found && this.#documentAt(found, contents.settings.idField);
  }

  /** The stored documents, in the order of their last writes, as they were when the iteration began. */
  async *documents(options?: { where?: Where<Doc> }): AsyncGenerator<Kept<Doc, Stored>, void, undefined> {
    const { where } = checkOptions(options, ['where'], 'documents');
    const snapshot = this.#open.contents.snapshot();
    const pacer = new Pacer();
    try {
      const masks = masksFor(where, snapshot);
      for (const [position, slot] of snapshot.slots.entries()) {
        for (const document of listBits(masks?.[position] ?? passing(undefined, slot))) {
          yield this.#documentAt({ records: slot.part.records, document }, snapshot.settings.idField);
          if (pacer.due) await pacer.pause();
        }
      }
    } finally {
      snapshot.release();
    }
  }

  /** Finds the best documents for a query. A blank query lists every document that passes `where`. */
  async search(query: string, options?: SearchOptions<Doc>): Promise<SearchResult<Stored>> {
    const snapshot = this.#open.contents.snapshot();
    try {
      const request = checkSearch(options, snapshot);
      request.signal?.throwIfAborted();
      const work = new Search(snapshot, request).run(checkQuery(query));
      return (await workLater(work, snapshot.searcher, this.#queue, request.signal)) as SearchResult<Stored>;
    } finally {
      snapshot.release();
    }
  }

  /** The result of `search`, computed on the calling thread. */
  searchSync(query: string, options?: SearchOptions<Doc>): SearchResult<Stored> {
    return this.#withSnapshot((snapshot) => {
      const request = checkSearch(options, snapshot);
      request.signal?.throwIfAborted();
      return workNow(new Search(snapshot, request).run(checkQuery(query)), snapshot.searcher) as SearchResult<Stored>;
    });
  }

  /** The result of `search` for each query, in order, computed on all the threads. */
  async searchMany(queries: readonly string[], options?: SearchOptions<Doc>): Promise<SearchResult<Stored>[]> {
    if (!Array.isArray(queries))
      throw new NumenError('INVALID_QUERY', `searchMany takes an array of queries, not ${describe(queries)}`);
    const texts = Array.from(queries, checkQuery);
    return this.#withSnapshotLater(async (snapshot) => {
      const request = checkSearch(options, snapshot);
      const search = new Search(snapshot, request);
      const results = new Array<SearchResult<unknown>>(texts.length);
      request.signal?.throwIfAborted();
      const pending = texts.entries();
      const runNext = async (): Promise<void> => {
        for (const [at, text] of pending) {
          results[at] = await workLater(search.run(text), snapshot.searcher, this.#queue, request.signal);
        }
      };
      // Every search must end before the snapshot is released, so a failure empties the list and waits for the rest.
      const lanes = Array.from({ length: CONCURRENT_QUERIES }, () => runNext().finally(() => Array.from(pending)));
      await Promise.allSettled(lanes);
      await Promise.all(lanes);
      return results as SearchResult<Stored>[];
    });
  }

  /** Completes the last word of a query, from the words of the documents that pass `where`. */
  async suggest(query: string, options?: { limit?: number; where?: Where<Doc> }): Promise<Suggestion[]> {
    const { limit = 10, where } = checkOptions(options, ['limit', 'where'], 'suggest');
    return this.#withSnapshot((snapshot) => {
      requireWords(snapshot.settings, 'suggest');
      return complete(snapshot, checkQuery(query), masksFor(where, snapshot), checkInteger(limit, 'limit', 0));
    });
  }

  /** The query respelt with the words of the documents that pass `where`, or undefined if no word needs it. */
  async didYouMean(query: string, options?: { where?: Where<Doc> }): Promise<string | undefined> {
    const { where } = checkOptions(options, ['where'], 'didYouMean');
    return this.#withSnapshot((snapshot) => {
      requireWords(snapshot.settings, 'didYouMean');
      return correct(snapshot, checkQuery(query), masksFor(where, snapshot));
    });
  }

  /** The engine, the options and the segments of this index. */
  info(): IndexInfo {
    return this.#withSnapshot(({ engine, size, settings, fields, slots }) => ({
      ...structuredClone(engine.info),
      size,
      options: asOptions(settings),
      fields: [...fields],
      segments: slots.map(({ part, liveCount }) => ({
        documents: liveCount,
        removed: part.count - liveCount,
        bytes: part.segment.byteLength,
      })),
    }));
  }

  /** Verifies every checksum, and rejects with `INDEX_CORRUPT` and the file's name at the first that is wrong. */
  async check(): Promise<void> {
    await this.#withSnapshotLater(async ({ slots }) => {
      const pacer = new Pacer();
      for (const { part } of slots) {
        for (const _chunk of chunksOf(part, part.segment.byteLength)) if (pacer.due) await pacer.pause();
      }
    });
  }

  /** Writes the index as it is now into a new folder, while searches and writes go on. */
  async backup(path: string | URL): Promise<void> {
    await this.#withSnapshotLater((snapshot) => writeCopy(snapshot, this.#home.metadata, checkPath(path)));
  }

  /** Commits, and frees the index. If the commit fails, the index stays open and this can be called again. */
  async close(): Promise<void> {
    this.#home.writer?.refuseOwnStream();
    this.#closing ??= this.#home.close().catch((error) => {
      this.#closing = undefined;
      throw error;
    });
    await this.#closing;
  }

  /** Closes the index at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  get #open(): Home {
    if (this.#closing) throw new NumenError('INDEX_CLOSED', 'The index is closed');
    return this.#home;
  }

  get #writer(): Writer {
    const { writer } = this.#open;
    if (!writer) throw new NumenError('INDEX_READ_ONLY', 'The index was opened with readOnly');
    return writer;
  }

  #documentAt({ records, document }: Location, idField: string): Kept<Doc, Stored> {
    const stored = records.stored(document);
    return (stored === undefined ? { [idField]: records.id(document) } : fromStoredForm(stored)) as Kept<Doc, Stored>;
  }

  #withSnapshot<Result>(read: (snapshot: Snapshot) => Result): Result {
    const snapshot = this.#open.contents.snapshot();
    try {
      return read(snapshot);
    } finally {
      snapshot.release();
    }
  }

  #withSnapshotLater<Result>(read: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.#withSnapshot((snapshot) => read(snapshot.hold()).finally(() => snapshot.release()));
  }
}
