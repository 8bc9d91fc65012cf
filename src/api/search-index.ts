import { listBits } from '../engine/bitmap.js';
import { Pacer } from '../engine/pacing.js';
import { masksFor, passing } from '../query/filter.js';
import { RankQueue } from '../query/rank-queue.js';
import type { SearchResult, Suggestion } from '../query/results.js';
import { Search } from '../query/search.js';
import { complete, correct } from '../query/suggest.js';
import { workLater, workNow } from '../query/work.js';
import type { Location } from '../storage/contents.js';
import type { Id, Settings } from '../storage/settings.js';
import { fromStoredForm } from '../storage/stored-form.js';
import type { AsyncIndex, Kept } from './async-index.js';
import { checkInteger, checkOptions, invalidOption } from './checks.js';
import type { Embedder } from './embedding.js';
import { Holdings } from './holdings.js';
import type { Home } from './home.js';
import { batchesAtOnce } from './index-settings.js';
import { mapInLanes } from './lanes.js';
import type { AnyDocument, SearchOptions, Where } from './options.js';
import { type CheckedSearch, checkQueries, checkQuery, checkSearch, requireWords } from './search-request.js';
import { checkId } from './write-arguments.js';

/** How many queries of `searchMany` are under way at once. */
const CONCURRENT_QUERIES = 64;

const needsModel = ({ mode, vector }: CheckedSearch): boolean => mode !== 'lexical' && !vector;

/** A searchable set of documents, from `createIndex` or `openIndex`. `Stored` is what it keeps of each. */
export class SearchIndex<Doc extends object = AnyDocument, Stored = Doc>
  extends Holdings<Doc>
  implements AsyncIndex<Doc, Stored>
{
  readonly #queue: RankQueue;

  /** @internal */
  constructor(home: Home, threads: number, embedder: Embedder | undefined) {
    super(home, embedder);
    this.#queue = new RankQueue(home.contents.engine.info.engine === 'native' ? batchesAtOnce(threads) : 1);
  }

  /** The stored document with this id, if there is one. */
  async get(id: Id): Promise<Kept<Doc, Stored> | undefined> {
    const { contents } = this.opened;
    const found = contents.find(checkId(id));
    return found && this.#documentAt(found, contents.settings.idField);
  }

  /** The stored documents, in the order of their last writes, as they were when the iteration began. */
  async *documents(options?: { where?: Where<Doc> }): AsyncGenerator<Kept<Doc, Stored>, void, undefined> {
    const { where } = checkOptions(options, ['where'], 'documents');
    const snapshot = this.opened.contents.snapshot();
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
    return this.withSnapshotLater(async (snapshot) => {
      const request = checkSearch(options, snapshot);
      request.signal?.throwIfAborted();
      const text = checkQuery(query);
      const [row] = needsModel(request) ? await this.#embed([text], snapshot.settings, request) : [];
      const work = new Search(snapshot, request).run(text, row);
      return (await workLater(work, snapshot.searcher, this.#queue, request.signal)) as SearchResult<Stored>;
    });
  }

  /** The result of `search`, computed on the calling thread. */
  searchSync(query: string, options?: SearchOptions<Doc>): SearchResult<Stored> {
    return this.withSnapshot((snapshot) => {
      const request = checkSearch(options, snapshot);
      request.signal?.throwIfAborted();
      if (needsModel(request) || request.rerank)
        throw invalidOption('searchSync cannot wait for an embedder or a reranker: use search');
      return workNow(new Search(snapshot, request).run(checkQuery(query)), snapshot.searcher) as SearchResult<Stored>;
    });
  }

  /** The result of `search` for each query, in order, computed on all the threads. */
  async searchMany(queries: readonly string[], options?: SearchOptions<Doc>): Promise<SearchResult<Stored>[]> {
    const texts = checkQueries(queries);
    return this.withSnapshotLater(async (snapshot) => {
      const request = checkSearch(options, snapshot);
      const search = new Search(snapshot, request);
      request.signal?.throwIfAborted();
      const rows = needsModel(request) ? await this.#embed(texts, snapshot.settings, request) : [];
      const run = (text: string, at: number): Promise<unknown> =>
        workLater(search.run(text, rows[at]), snapshot.searcher, this.#queue, request.signal);
      return (await mapInLanes(texts, CONCURRENT_QUERIES, run)) as SearchResult<Stored>[];
    });
  }

  /** Completes the last word of a query, from the words of the documents that pass `where`. */
  async suggest(query: string, options?: { limit?: number; where?: Where<Doc> }): Promise<Suggestion[]> {
    const { limit = 10, where } = checkOptions(options, ['limit', 'where'], 'suggest');
    return this.withSnapshot((snapshot) => {
      requireWords(snapshot.settings, 'suggest');
      return complete(snapshot, checkQuery(query), masksFor(where, snapshot), checkInteger(limit, 'limit', 0));
    });
  }

  /** The query respelt with the words of the documents that pass `where`, or undefined if no word needs it. */
  async didYouMean(query: string, options?: { where?: Where<Doc> }): Promise<string | undefined> {
    const { where } = checkOptions(options, ['where'], 'didYouMean');
    return this.withSnapshot((snapshot) => {
      requireWords(snapshot.settings, 'didYouMean');
      return correct(snapshot, checkQuery(query), masksFor(where, snapshot));
    });
  }

  #embed(queries: string[], settings: Settings, { signal }: CheckedSearch): Promise<Uint8Array[]> {
    return this.embedding.rowsOf(settings, queries, 'query', signal);
  }

  #documentAt({ records, document }: Location, idField: string): Kept<Doc, Stored> {
    const stored = records.stored(document);
    return (stored === undefined ? { [idField]: records.id(document) } : fromStoredForm(stored)) as Kept<Doc, Stored>;
  }
}
