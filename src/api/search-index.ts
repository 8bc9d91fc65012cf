import { SEGMENT_CAPACITY } from '../engine/format.js';
import { fromRow } from '../engine/vectors.js';
import { invalidOption } from '../errors.js';
import { whileReading } from '../indexing/document-feed.js';
import type { UpdateResult } from '../indexing/results.js';
import { learnModel } from '../learning/learn.js';
import type { LearnResult } from '../learning/public-types.js';
import { searchTrace } from '../platform/tracing.js';
import { EngineCalls } from '../query/execute/engine-calls.js';
import { narrowed } from '../query/execute/narrowing.js';
import { SegmentExecutor } from '../query/execute/segment-executor.js';
import { MatchBatches } from '../query/match-batches.js';
import type { SearchRequest } from '../query/request.js';
import type { SearchResult, Suggestion } from '../query/results.js';
import { type CheckedQuery, Search } from '../query/search.js';
import { findSimilar } from '../query/similar.js';
import { complete, correct } from '../query/suggest.js';
import { type Work, workLater, workNow } from '../query/work.js';
import { abortable } from '../scheduling/abort.js';
import { mapConcurrently } from '../scheduling/map-concurrently.js';
import { mustPause, pause, runPaced } from '../scheduling/pacing.js';
import { SCHEMA } from '../schema/described.js';
import { markPartial, unstoredPaths, withId } from '../schema/partial-documents.js';
import { hasLearnt, type Id, isId, type Schema, type Settings } from '../schema/settings.js';
import { fromStoredForm } from '../schema/stored-form.js';
import { whenBuilt } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';
import type { AsyncIndex, Kept } from './async-index.js';
import { BaseIndex } from './base-index.js';
import { sourceOf } from './learning-source.js';
import { checkInteger, checkOptions } from './options/checks.js';
import { checkAlter } from './options/index-settings.js';
import { checkLearn } from './options/learning.js';
import { requireWords } from './options/profile.js';
import { checkQueries, checkQuery, checkText } from './options/queries.js';
import type { GivenOptions, IdOf, ResultFor } from './options/result-types.js';
import { checkListing, checkSearch, SEARCH_OPTIONS } from './options/search-request.js';
import type {
  AlterOptions,
  AnyDocument,
  DocumentsOptions,
  LearnOptions,
  LongCallOptions,
  Patch,
  Query,
  SearchOptions,
  Where,
} from './options/types.js';
import { checkDocuments, checkId, checkLoad, checkUpdate } from './options/write-arguments.js';
import { asScope, type IndexScope } from './scopes.js';

/** How many queries of `searchMany` are under way at once. */
const CONCURRENT_QUERIES = 64;

/** The others speak of a query, and there is none. */
const SIMILAR_OPTIONS = SEARCH_OPTIONS.filter(
  (name) => !['match', 'prefix', 'syntax', 'corrections', 'vector'].includes(name),
);

const needsEmbedder = ({ mode, vector }: SearchRequest, { settings }: Schema): boolean =>
  mode !== 'lexical' && !vector && !hasLearnt(settings);

/** A searchable set of documents, from `createIndex` or `openIndex`. `Stored` is what it keeps of each, and `Key` the type of their ids. */
export class SearchIndex<Doc extends object = AnyDocument, Stored = Doc, Key extends Id = IdOf<Doc>>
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

  /** Trains an embedder on the index's own text, keeps it, and gives every document a vector. It is one commit, and searches and writes go on. */
  async learn(options?: LearnOptions): Promise<LearnResult> {
    const { writer, searches } = this.open;
    const lesson = checkLearn(options, writer.state.settings);
    return writer.learn({
      ...lesson,
      train: (snapshot, signal, teacher) =>
        learnModel(sourceOf(new EngineCalls(snapshot, searches, signal), signal), { ...lesson, teacher }),
    });
  }

  /** A view in which only the documents that pass exist, for reads and writes alike. It is cheap to make. */
  scope(where: Where<Doc>): IndexScope<SearchIndex<Doc, Stored, Key>> {
    return asScope(new SearchIndex<Doc, Stored, Key>(this.open, this.narrowerScope(where)));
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
    const { settings } = this.open.lifecycle.state;
    if (!settings.vectors)
      throw invalidOption('vectorOf needs vectors: call learn(), or create the index with an embedder');
    const asVector = (row: Uint8Array | undefined, { vectors }: Settings): Float32Array | undefined =>
      row && vectors && (fromRow(vectors, row) as Float32Array);
    if (!hasLearnt(settings))
      return asVector(await this.readWithin(checkId(id), (state) => state.vectorOf(id)), settings);
    // A learnt model's vectors are made as a segment is built.
    return this.withSnapshotLater(async (snapshot) => {
      const [address] = await runPaced(snapshot.addressesOf([checkId(id)]));
      return asVector(address < 0 ? undefined : snapshot.vectorAt(address), snapshot.settings);
    });
  }

  /** The stored documents that match, as they were when the iteration began. With no `sort`, they come in the order of their last writes. */
  async *documents(options?: DocumentsOptions<Doc>): AsyncGenerator<Kept<Doc, Stored>, void, undefined> {
    const { lifecycle, longReads } = this.open;
    const whole = lifecycle.snapshot();
    const leases = [longReads.lease(whole)];
    try {
      const { query, request } = checkListing(options, whole, this.within !== undefined);
      const checked = checkQuery(query, request, whole);
      const snapshot = await longReads.track(this.#readable(whole));
      if (snapshot !== whole) leases.push(longReads.lease(snapshot));
      const { settings } = snapshot;
      const unstored = unstoredPaths(snapshot);
      const run = <Result>(work: Work<Result>): Promise<Result> => {
        leases[0].requireOpen();
        return longReads.track(workLater(work, request.signal));
      };
      const executor = this.#executor(snapshot, request);
      const search = new Search(executor, request);
      const { plan, modelVector } = await run(search.planWithVector(checked));
      const [row] =
        needsEmbedder(request, snapshot) && plan.text.trim() !== ''
          ? await this.#embed([checked], search, settings, request)
          : [];
      const batches = new MatchBatches(
        await run(executor.matchesOf(plan, request.vector ?? row ?? modelVector)),
        request,
      );
      for (let batch = await run(batches.next()); batch; batch = await run(batches.next())) {
        for (const address of batch) {
          leases[0].requireOpen();
          request.signal?.throwIfAborted();
          const id = snapshot.idAt(address);
          const reading = snapshot.recordsAt(address).storedSoon(address % SEGMENT_CAPACITY);
          const stored = reading instanceof Promise ? await reading : reading;
          const kept = stored === undefined ? {} : fromStoredForm(stored);
          yield markPartial(settings.store === true ? kept : withId(kept, settings.idField, id), unstored) as Kept<
            Doc,
            Stored
          >;
          if (mustPause()) await pause();
        }
      }
    } finally {
      for (const lease of leases) lease.end();
    }
  }

  /** Finds the best documents for a query. A blank query lists every document that passes `where`. */
  search<const Given>(
    query: Query<Doc>,
    options?: GivenOptions<Doc, Given>,
  ): Promise<ResultFor<Doc, Stored, Key, Given>>;
  /** The same, for options whose values the type does not tell. */
  search(query: Query<Doc>, options?: SearchOptions<Doc>): Promise<SearchResult<Stored, Key>>;
  search(query: unknown, options?: unknown): Promise<SearchResult<unknown>> {
    return searchTrace.later(this.traceOf(query, options), async () => {
      const schema = this[SCHEMA];
      const request = this.#check(options, schema);
      const checked = checkQuery(query, request, schema);
      return abortable(request.signal, () =>
        this.withSnapshotLater(async (snapshot) => {
          const search = new Search(this.#executor(snapshot, request), request);
          const [row] = needsEmbedder(request, snapshot)
            ? await this.#embed([checked], search, snapshot.settings, request)
            : [];
          return workLater(search.run(checked, row), request.signal);
        }),
      );
    });
  }

  /** The result of `search`, computed on the calling thread. */
  searchSync<const Given>(query: Query<Doc>, options?: GivenOptions<Doc, Given>): ResultFor<Doc, Stored, Key, Given>;
  /** The same, for options whose values the type does not tell. */
  searchSync(query: Query<Doc>, options?: SearchOptions<Doc>): SearchResult<Stored, Key>;
  searchSync(query: unknown, options?: unknown): SearchResult<unknown> {
    return searchTrace.now(this.traceOf(query, options), () =>
      this.withSnapshot((snapshot) => {
        const request = this.#check(options, snapshot);
        request.signal?.throwIfAborted();
        if (needsEmbedder(request, snapshot) || request.rerank)
          throw invalidOption('searchSync cannot wait for an embedder or a reranker: use search');
        return workNow(
          new Search(this.#executor(snapshot, request), request).run(checkQuery(query, request, snapshot)),
        );
      }),
    );
  }

  /** The result of `search` for each query, in order, computed on all the threads. */
  searchMany<const Given>(
    queries: readonly Query<Doc>[],
    options?: GivenOptions<Doc, Given>,
  ): Promise<ResultFor<Doc, Stored, Key, Given>[]>;
  /** The same, for options whose values the type does not tell. */
  searchMany(queries: readonly Query<Doc>[], options?: SearchOptions<Doc>): Promise<SearchResult<Stored, Key>[]>;
  async searchMany(queries: readonly unknown[], options?: unknown): Promise<SearchResult<unknown>[]> {
    const schema = this[SCHEMA];
    const request = this.#check(options, schema);
    const all = checkQueries(queries, request, schema);
    return abortable(request.signal, () =>
      this.withSnapshotLater(async (snapshot) => {
        const executor = this.#executor(snapshot, request);
        await workLater(executor.applyFilter(), request.signal);
        const search = new Search(executor, request);
        const rows = needsEmbedder(request, snapshot) ? await this.#embed(all, search, snapshot.settings, request) : [];
        return mapConcurrently(all, CONCURRENT_QUERIES, (query, at) =>
          searchTrace.later(this.traceOf(queries[at], options), () =>
            workLater(search.run(query, rows[at]), request.signal),
          ),
        );
      }),
    );
  }

  /** The documents that are most like the one with this id, without it: by its most telling words, or by its vector under `mode`. */
  similar<const Given>(id: Id, options?: GivenOptions<Doc, Given>): Promise<ResultFor<Doc, Stored, Key, Given>>;
  /** The same, for options whose values the type does not tell. */
  similar(id: Id, options?: SearchOptions<Doc>): Promise<SearchResult<Stored, Key>>;
  similar(id: Id, options?: unknown): Promise<SearchResult<unknown>> {
    return searchTrace.later(this.traceOf({ similar: id }, options), async () => {
      const schema = this[SCHEMA];
      requireWords(schema.settings, 'similar');
      const given = checkOptions(options, SIMILAR_OPTIONS, 'similar');
      const request = this.#check({ ...given, tolerate: given.tolerate ?? { typos: false, inside: false } }, schema);
      checkId(id);
      return abortable(request.signal, () =>
        this.withSnapshotLater((snapshot) =>
          workLater(findSimilar(this.engineCalls(snapshot, request.signal), id, request), request.signal),
        ),
      );
    });
  }

  /** Completes the last word of a query, from the documents that match its earlier words and pass `where`. */
  async suggest(
    query: string,
    options?: Pick<SearchOptions<Doc>, 'limit' | 'where' | 'syntax'>,
  ): Promise<Suggestion[]> {
    const { limit = 10, where, syntax } = checkOptions(options, ['limit', 'where', 'syntax'], 'suggest');
    return this.withSnapshotLater(async (snapshot) => {
      requireWords(snapshot.settings, 'suggest');
      const request = checkSearch({ match: 'all', where, syntax, limit: checkInteger(limit, 'limit', 0) }, snapshot);
      return workLater(complete(this.engineCalls(snapshot, undefined), checkText(query), request), undefined);
    });
  }

  /** The query respelt with the words of the documents that pass `where`, or undefined if no word needs it. */
  async didYouMean(query: string, options?: Pick<SearchOptions<Doc>, 'where' | 'syntax'>): Promise<string | undefined> {
    const { where, syntax } = checkOptions(options, ['where', 'syntax'], 'didYouMean');
    return this.withSnapshotLater(async (snapshot) => {
      requireWords(snapshot.settings, 'didYouMean');
      const request = checkSearch({ where, syntax }, snapshot);
      return workLater(correct(this.engineCalls(snapshot, undefined), checkText(query), request), undefined);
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

  /** The snapshot of the scope, which the caller must release, or else the whole. */
  async #readable(whole: Snapshot): Promise<Snapshot> {
    await whenBuilt(whole.segments);
    return this.within ? runPaced(narrowed(whole, this.within.filterFor(whole.settings))) : whole;
  }

  async #embed(
    queries: CheckedQuery[],
    search: Search,
    settings: Settings,
    { signal }: SearchRequest,
  ): Promise<Uint8Array[]> {
    const texts: string[] = [];
    for (const query of queries) texts.push(await workLater(search.modelText(query), signal));
    return this.open.embedding.rowsOf(settings, texts, 'query', signal);
  }
}
