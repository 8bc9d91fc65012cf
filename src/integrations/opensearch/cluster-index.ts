import type { AsyncIndex } from '../../api/async-index.js';
import { Embedding } from '../../api/embedding.js';
import { checkOptions, checkSignal } from '../../api/options/checks.js';
import { checkAlter } from '../../api/options/index-settings.js';
import { MODEL_OPTIONS } from '../../api/options/models.js';
import { checkQueries, checkQuery } from '../../api/options/queries.js';
import { checkListing, checkSearch } from '../../api/options/search-request.js';
import type { AnyDocument } from '../../api/options/types.js';
import {
  checkAdd,
  checkDocuments,
  checkFeed,
  checkId,
  checkRemoval,
  checkUpdate,
} from '../../api/options/write-arguments.js';
import { asScope, type IndexScope } from '../../api/scopes.js';
import { indexClosed, NumenError } from '../../errors.js';
import { whileReading } from '../../indexing/document-feed.js';
import type { AddResult, UpdateResult } from '../../indexing/results.js';
import type { UpgradeResult } from '../../indexing/rewrite/upgrade.js';
import { searchTrace } from '../../platform/tracing.js';
import { Scope } from '../../query/parse/scope.js';
import { bothFilters, type Filter } from '../../query/parse/where.js';
import type { SearchRequest } from '../../query/request.js';
import type { SearchResult } from '../../query/results.js';
import { type CheckedQuery, Search } from '../../query/search.js';
import { workLater } from '../../query/work.js';
import { abortable } from '../../scheduling/abort.js';
import { mapConcurrently } from '../../scheduling/map-concurrently.js';
import { SCHEMA } from '../../schema/described.js';
import { markPartial, unstoredPaths, withId } from '../../schema/partial-documents.js';
import type { Id, Schema } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { ClusterBoundary } from './boundary.js';
import { type Description, describeAgain } from './catalogue.js';
import { type Cluster, unsupported } from './cluster.js';
import { clusterSortOf } from './collecting/hits.js';
import { fetchDocuments } from './documents-by-id.js';
import { ClusterExecutor } from './executor.js';
import { clusterIdOf, readSource, type Source } from './layout.js';
import { scrollPages } from './scroll.js';
import { versionOf } from './statistics.js';
import { ClusterVocabulary } from './vocabulary.js';
import { WordList } from './word-list.js';
import { ClusterWriter } from './writer.js';

const CONCURRENT_QUERIES = 8;

/** In milliseconds. A replacement that overtakes another on its shard can leave the version as it was. */
const VOCABULARY_LIFE = 10_000;
const MAX_VOCABULARY_ENTRIES = 500_000;
const EMBEDDED_MEMBERS = [
  'size',
  'metadata',
  'searchSync',
  'similar',
  'learn',
  'suggest',
  'didYouMean',
  'compact',
  'refresh',
  'info',
  'check',
  'backup',
  'export',
];

export function refuseOptions(options: unknown, names: readonly string[]): void {
  const given = names.find((name) => isRecord(options) && options[name] !== undefined && options[name] !== false);
  if (given) throw unsupported(`The option ${given}`);
}

/** Runs queries under one request. */
interface Searching {
  readonly request: SearchRequest;
  readonly schema: Schema;
  run(query: CheckedQuery): Promise<SearchResult<unknown>>;
}

/** What a handle shares with its scopes. */
interface Connection {
  readonly cluster: Cluster;
  readonly index: Description;
  readonly wordList: WordList;
  readonly writer: ClusterWriter | undefined;
  known?: { vocabulary: ClusterVocabulary; until: number } | undefined;
  closing?: Promise<void>;
}

export function connectionTo(cluster: Cluster, index: Description, readOnly: boolean): Connection {
  const wordList = new WordList(index);
  return { cluster, index, wordList, writer: readOnly ? undefined : new ClusterWriter(cluster, index, wordList) };
}

export class ClusterIndex implements AsyncIndex<AnyDocument, unknown> {
  readonly #shared: Connection;
  readonly #index: Description;
  readonly #scope: Scope | undefined;

  static {
    // Code that was written for an embedded index must not read `undefined` and go on.
    for (const name of EMBEDDED_MEMBERS) {
      const get = (): never => {
        throw unsupported(name);
      };
      Object.defineProperty(ClusterIndex.prototype, name, { get });
    }
  }

  /** One with a scope is reached only through `asScope`. */
  constructor(connection: Connection, scope?: Scope) {
    this.#shared = connection;
    this.#index = connection.index;
    this.#scope = scope;
  }

  scope(where: unknown): IndexScope<ClusterIndex> {
    if (this.#shared.closing) throw indexClosed();
    return asScope(new ClusterIndex(this.#shared, new Scope(where, this.#index.settings, this.#scope)));
  }

  async add(documents: unknown, options?: unknown): Promise<AddResult> {
    const writer = this.#writer;
    refuseOptions(options, ['vectors']);
    const checked = checkDocuments(documents);
    const request = checkAdd(options, checked, this.#index.settings, new Embedding(undefined));
    return whileReading(checked, () => abortable(request.signal, () => writer.add(checked, request, this.#inside)));
  }

  async update(patches: unknown, options?: unknown): Promise<UpdateResult> {
    const writer = this.#writer;
    const request = checkUpdate(options, this.#index.settings, new Embedding(undefined));
    const checked = checkDocuments(patches);
    return whileReading(checked, () => abortable(request.signal, () => writer.update(checked, request, this.#inside)));
  }

  async alter(changes: unknown, options?: unknown): Promise<void> {
    await this.#writer.alter(checkAlter(changes, this.#index.settings), checkFeed(options, 'alter').signal);
    this.#shared.known = undefined;
  }

  async remove(which: unknown): Promise<number> {
    const writer = this.#writer;
    const removal = checkRemoval(which, this.#index.settings);
    return Array.isArray(removal)
      ? writer.removeIds(removal, this.#inside)
      : writer.removeWhere(bothFilters(this.#inside, removal));
  }

  async commit(options?: unknown): Promise<void> {
    const writer = this.#writer;
    if (checkOptions(options, ['metadata'], 'commit').metadata !== undefined) throw unsupported('The option metadata');
    await writer.commit();
    this.#shared.known = undefined;
  }

  async upgrade(options?: unknown): Promise<UpgradeResult> {
    try {
      return await this.#writer.upgrade(checkFeed(options, 'upgrade'));
    } finally {
      this.#shared.known = undefined;
    }
  }

  async get(id: unknown): Promise<object | undefined> {
    const source = await this.#sourceOf(checkId(id));
    return source && this.#kept(source, await this.#unstoredPaths(), false);
  }

  async *documents(options?: unknown): AsyncGenerator<object, void, undefined> {
    // An export that follows a load must not come out short.
    if (this.#opened && this.#shared.writer?.isDirty) await this.#shared.writer.refresh();
    const { cluster, vocabulary } = await this.#prepare(options);
    const { query, request } = checkListing(options, vocabulary.index, this.#scope !== undefined);
    const executor = new ClusterExecutor(cluster, vocabulary, request);
    const planning = new Search(executor, request).plan(checkQuery(query, request, vocabulary.index));
    const plan = await workLater(planning, request.signal);
    const { name, settings } = this.#index;
    const search =
      request.sort.length > 0
        ? { query: executor.ranking(plan), sort: clusterSortOf(request.sort, settings) }
        : { query: executor.matching(plan, request.filter) };
    const unstored = await this.#unstoredPaths();
    for await (const page of scrollPages<{ _source: Source }>(cluster, name, search))
      for (const { _source } of page) yield this.#kept(_source, unstored, true);
  }

  get [SCHEMA](): Schema {
    return this.#shared.known?.vocabulary.index ?? this.#index;
  }

  async search(query: unknown, options?: unknown): Promise<SearchResult<unknown>> {
    return this.#traced(query, options, async () => {
      const { request, schema, run } = await this.#searching(options);
      return run(checkQuery(query, request, schema));
    });
  }

  async searchMany(queries: readonly unknown[], options?: unknown): Promise<SearchResult<unknown>[]> {
    const { request, schema, run } = await this.#searching(options);
    return mapConcurrently(checkQueries(queries, request, schema), CONCURRENT_QUERIES, (query, at) =>
      this.#traced(queries[at], options, () => run(query)),
    );
  }

  async close(options?: unknown): Promise<void> {
    if (checkOptions(options, ['commit'], 'close').commit === false) throw unsupported('commit: false');
    const writer = this.#shared.writer;
    writer?.guard.admit();
    // The writes are on disk, and the cluster's own next refresh will show them if this one fails.
    this.#shared.closing ??= Promise.resolve(
      writer?.inTurn(async () => (writer.isDirty ? writer.refresh().catch(() => undefined) : undefined)),
    );
    await this.#shared.closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  get #opened(): Cluster {
    if (this.#shared.closing) throw indexClosed();
    return this.#shared.cluster;
  }

  get #writer(): ClusterWriter {
    if (this.#opened && this.#shared.writer) return this.#shared.writer;
    throw new NumenError('INDEX_READ_ONLY', 'The index was opened with readOnly');
  }

  /** The filter of the scope. A cluster's filterable fields never change. */
  get #inside(): Filter | undefined {
    return this.#scope?.filterFor(this.#index.settings);
  }

  async #sourceOf(id: Id): Promise<Source | undefined> {
    const scope = this.#inside;
    if (!scope)
      return (await fetchDocuments(this.#opened, this.#index.name, [clusterIdOf(id)], { _source: true }))[0]._source;
    const boundary = new ClusterBoundary(this.#opened, this.#index, { scope, replace: undefined });
    const standing = (await boundary.standings([id], true)).get(clusterIdOf(id));
    return standing?.outside ? undefined : standing?._source;
  }

  #traced<Result>(query: unknown, options: unknown, search: () => Promise<Result>): Promise<Result> {
    return searchTrace.later(() => ({ index: this.#index.name, query, options }), search);
  }

  #kept(source: Source, unstored: readonly string[], needsId: boolean): object {
    const { id, document } = readSource(source);
    const { store, idField } = this.#index.settings;
    const kept = store === true || (document && !needsId) ? (document as object) : withId(document ?? {}, idField, id);
    return markPartial(kept, unstored);
  }

  /** An index that finds its own fields may have found more since it was opened. */
  async #unstoredPaths(): Promise<string[]> {
    const { store, fields } = this.#index.settings;
    return unstoredPaths(
      store === true || fields ? this.#index : await describeAgain(this.#shared.cluster, this.#index),
    );
  }

  async #prepare(options: unknown): Promise<{ cluster: Cluster; vocabulary: ClusterVocabulary }> {
    const given = isRecord(options) ? options : {};
    refuseOptions(given, ['explain', ...MODEL_OPTIONS.filter((name) => name !== 'mode' || given.mode !== 'lexical')]);
    const cluster = this.#opened.until(checkSignal(given.signal));
    const whole = await this.#vocabulary(cluster);
    return { cluster, vocabulary: this.#inside ? whole.within(this.#inside) : whole };
  }

  async #searching(options: unknown): Promise<Searching> {
    const { cluster, vocabulary } = await this.#prepare(options);
    const request = checkSearch(options, vocabulary.index, this.#scope !== undefined);
    const search = new Search(new ClusterExecutor(cluster, vocabulary, request), request);
    return { request, schema: vocabulary.index, run: (query) => workLater(search.run(query), request.signal) };
  }

  /** Any writer may have changed the index, so each search asks before it trusts what earlier ones learnt. */
  async #vocabulary(cluster: Cluster): Promise<ClusterVocabulary> {
    const version = await versionOf(cluster, this.#index);
    const known = this.#shared.known;
    const isCurrent = known?.vocabulary.version.mark === version.mark && performance.now() < known.until;
    if (isCurrent && known.vocabulary.entryCount < MAX_VOCABULARY_ENTRIES) return known.vocabulary;
    const index = await describeAgain(cluster, known?.vocabulary.index ?? this.#index);
    const vocabulary = new ClusterVocabulary(index, version, this.#shared.wordList);
    this.#shared.known?.vocabulary.close();
    this.#shared.known = { vocabulary, until: performance.now() + VOCABULARY_LIFE };
    return vocabulary;
  }
}
