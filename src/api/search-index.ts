import { listBits } from '../engine/bitmap.js';
import { fromRow } from '../engine/vectors.js';
import { invalidOption } from '../errors.js';
import { whileReading } from '../indexing/document-feed.js';
import { isId } from '../indexing/document-reader.js';
import type { UpdateResult } from '../indexing/results.js';
import { searchTrace } from '../platform/tracing.js';
import { masksOf } from '../query/execute/filter.js';
import { SegmentExecutor } from '../query/execute/segment-executor.js';
import { bothFilters, parseWhere } from '../query/parse/where.js';
import type { SearchRequest } from '../query/request.js';
import type { SearchResult, Suggestion } from '../query/results.js';
import { Search } from '../query/search.js';
import { complete, correct } from '../query/suggest.js';
import { workLater, workNow } from '../query/work.js';
import { abortable } from '../scheduling/abort.js';
import { mapConcurrently } from '../scheduling/map-concurrently.js';
import { mustPause, pause, runPaced } from '../scheduling/pacing.js';
import { SCHEMA } from '../schema/described.js';
import { markPartial, unstoredPaths, withId } from '../schema/partial-documents.js';
import type { Id, Schema, Settings } from '../schema/settings.js';
import { fromStoredForm } from '../schema/stored-form.js';
import { liveBits } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';
import type { AsyncIndex, Kept } from './async-index.js';
import { BaseIndex } from './base-index.js';
import { checkInteger, checkOptions } from './options/checks.js';
import { checkAlter } from './options/index-settings.js';
import { requireWords } from './options/profile.js';
import { checkQueries, checkQuery, checkSearch } from './options/search-request.js';
import type {
  AlterOptions,
  AnyDocument,
  GivenOptions,
  LongCallOptions,
  Patch,
  ResultFor,
  SearchOptions,
  Where,
} from './options/types.js';
import { checkDocuments, checkId, checkLoad, checkUpdate } from './options/write-arguments.js';
import { asScope, type IndexScope } from './scopes.js';

/** How many queries of `searchMany` are under way at once. */
const CONCURRENT_QUERIES = 64;

const needsModel = ({ mode, vector }: SearchRequest): boolean => mode !== 'lexical' && !vector;

/** A searchable set of documents, from `createIndex` or `openIndex`. `Stored` is what it keeps of each. */
export class SearchIndex<Doc extends object = AnyDocument, Stored = Doc>
  extends BaseIndex<Doc>
  implements AsyncIndex<Doc, Stored>
{
  /** Changes top-level fields of stored documents, all or nothing, in call order. A patch for an unknown id is skipped. */
  async update(
    patches: Patch<Doc> | Iterable<Patch<Doc>> | AsyncIterable<Patch<Doc>>,
    options?: LongCallOptions,
  ): Promise<UpdateResult> {
    const { writer, embedding } = this.open;
    if (isId(patches)) throw invalidOption('update takes patches that hold their ids, as in update({ id, price })');
    const request = checkUpdate(options, writer.state.settings, embedding);
    const checked = checkDocuments(patches);
    return whileReading(checked, () => writer.update(checked, request, this.within));
  }

  /** Changes `fields`, `filterable` or `synonyms`, as one commit, while searches and writes go on. Each is replaced whole. */
  async alter(changes: AlterOptions<Doc>, options?: LongCallOptions): Promise<void> {
    const { writer, embedding } = this.open;
    const { settings } = writer.state;
    const settingsAfter = checkAlter(changes, settings);
    await writer.alter({ ...checkLoad(options, 'alter', settings, embedding), settingsAfter });
  }

  /** A view in which only the documents that pass exist, for reads and writes alike. It is cheap to make. */
  scope(where: Where<Doc>): IndexScope<SearchIndex<Doc, Stored>> {
    return asScope(new SearchIndex<Doc, Stored>(this.open, this.narrowerScope(where)));
  }

  /** The stored document with this id, if there is one. */
  async get(id: Id): Promise<Kept<Doc, Stored> | undefined> {
    return this.readWithin(checkId(id), async (state) => {
      const found = state.find(id);
      if (!found) return undefined;
      const stored = await found.records.storedSoon(found.document);
      const document = stored === undefined ? { [state.settings.idField]: id } : fromStoredForm(stored);
      return markPartial(document, unstoredPaths(state)) as Kept<Doc, Stored>;
    });
  }

  /** The embedder's vector of the document with this id, at unit length, if there is one. */
  async vectorOf(id: Id): Promise<Float32Array | undefined> {
    const { vectors } = this.open.lifecycle.state.settings;
    if (!vectors) throw invalidOption('vectorOf needs an index that was created with an embedder');
    const row = await this.readWithin(checkId(id), (state) => state.vectorOf(id));
    return row && (fromRow(vectors, row) as Float32Array);
  }

  /** The stored documents, in the order of their last writes, as they were when the iteration began. */
  async *documents(options?: { where?: Where<Doc> }): AsyncGenerator<Kept<Doc, Stored>, void, undefined> {
    const { where } = checkOptions(options, ['where'], 'documents');
    const { lifecycle, longReads } = this.open;
    const snapshot = lifecycle.snapshot();
    const lease = longReads.lease(snapshot);
    const { settings } = snapshot;
    const unstored = unstoredPaths(snapshot);
    try {
      const filter = bothFilters(
        this.within?.filterFor(settings),
        where === undefined ? undefined : parseWhere(where, settings),
      );
      const masks = await longReads.track(runPaced(masksOf(filter, snapshot)));
      for (const [position, view] of snapshot.views.entries()) {
        for (const document of listBits(masks?.[position] ?? liveBits(view))) {
          lease.requireOpen();
          const id = view.segment.records.id(document);
          const reading = view.segment.records.storedSoon(document);
          const stored = reading instanceof Promise ? await reading : reading;
          const kept = stored === undefined ? {} : fromStoredForm(stored);
          const whole = settings.store === true ? kept : withId(kept, settings.idField, id);
          yield markPartial(whole, unstored) as Kept<Doc, Stored>;
          if (mustPause()) await pause();
        }
      }
    } finally {
      lease.end();
    }
  }

  /** Finds the best documents for a query. A blank query lists every document that passes `where`. */
  search<const Given>(query: string, options?: GivenOptions<Doc, Given>): Promise<ResultFor<Stored, Given>>;
  /** The same, for options whose values the type does not tell. */
  search(query: string, options?: SearchOptions<Doc>): Promise<SearchResult<Stored>>;
  search(query: string, options?: unknown): Promise<SearchResult<unknown>> {
    return searchTrace.later(this.traceOf(query, options), async () => {
      const request = this.#check(options, this[SCHEMA]);
      const text = checkQuery(query);
      return abortable(request.signal, () =>
        this.withSnapshotLater(async (snapshot) => {
          const [row] = needsModel(request) ? await this.#embed([text], snapshot.settings, request) : [];
          return workLater(new Search(this.#executor(snapshot, request), request).run(text, row), request.signal);
        }),
      );
    });
  }

  /** The result of `search`, computed on the calling thread. */
  searchSync<const Given>(query: string, options?: GivenOptions<Doc, Given>): ResultFor<Stored, Given>;
  /** The same, for options whose values the type does not tell. */
  searchSync(query: string, options?: SearchOptions<Doc>): SearchResult<Stored>;
  searchSync(query: string, options?: unknown): SearchResult<unknown> {
    return searchTrace.now(this.traceOf(query, options), () =>
      this.withSnapshot((snapshot) => {
        const request = this.#check(options, snapshot);
        request.signal?.throwIfAborted();
        if (needsModel(request) || request.rerank)
          throw invalidOption('searchSync cannot wait for an embedder or a reranker: use search');
        return workNow(new Search(this.#executor(snapshot, request), request).run(checkQuery(query)));
      }),
    );
  }

  /** The result of `search` for each query, in order, computed on all the threads. */
  searchMany<const Given>(
    queries: readonly string[],
    options?: GivenOptions<Doc, Given>,
  ): Promise<ResultFor<Stored, Given>[]>;
  /** The same, for options whose values the type does not tell. */
  searchMany(queries: readonly string[], options?: SearchOptions<Doc>): Promise<SearchResult<Stored>[]>;
  async searchMany(queries: readonly string[], options?: unknown): Promise<SearchResult<unknown>[]> {
    const texts = checkQueries(queries);
    const request = this.#check(options, this[SCHEMA]);
    return abortable(request.signal, () =>
      this.withSnapshotLater(async (snapshot) => {
        const executor = this.#executor(snapshot, request);
        await workLater(executor.applyFilter(), request.signal);
        const search = new Search(executor, request);
        const rows = needsModel(request) ? await this.#embed(texts, snapshot.settings, request) : [];
        return mapConcurrently(texts, CONCURRENT_QUERIES, (text, at) =>
          searchTrace.later(this.traceOf(text, options), () => workLater(search.run(text, rows[at]), request.signal)),
        );
      }),
    );
  }

  /** Completes the last word of a query, from the documents that match its earlier words and pass `where`. */
  async suggest(query: string, options?: { limit?: number; where?: Where<Doc> }): Promise<Suggestion[]> {
    const { limit = 10, where } = checkOptions(options, ['limit', 'where'], 'suggest');
    return this.withSnapshotLater(async (snapshot) => {
      requireWords(snapshot.settings, 'suggest');
      const request = checkSearch({ match: 'all', where, limit: checkInteger(limit, 'limit', 0) }, snapshot);
      return workLater(complete(this.engineCalls(snapshot, undefined), checkQuery(query), request), undefined);
    });
  }

  /** The query respelt with the words of the documents that pass `where`, or undefined if no word needs it. */
  async didYouMean(query: string, options?: { where?: Where<Doc> }): Promise<string | undefined> {
    const { where } = checkOptions(options, ['where'], 'didYouMean');
    return this.withSnapshotLater(async (snapshot) => {
      requireWords(snapshot.settings, 'didYouMean');
      const request = checkSearch({ where }, snapshot);
      return workLater(correct(this.engineCalls(snapshot, undefined), checkQuery(query), request), undefined);
    });
  }

  /** @internal That of the snapshot which a search begun now would take. */
  get [SCHEMA](): Schema {
    const whole = this.open.lifecycle.snapshot();
    whole.release();
    return whole;
  }

  #check(options: unknown, schema: Schema): SearchRequest {
    return checkSearch(options, schema, this.within !== undefined);
  }

  #executor(snapshot: Snapshot, request: SearchRequest): SegmentExecutor {
    return new SegmentExecutor(this.engineCalls(snapshot, request.signal), request);
  }

  #embed(queries: string[], settings: Settings, { signal }: SearchRequest): Promise<Uint8Array[]> {
    return this.open.embedding.rowsOf(settings, queries, 'query', signal);
  }
}
