import type { AsyncIndex } from '../../api/async-index.js';
import { Embedding } from '../../api/embedding.js';
import { checkOptions, checkSignal } from '../../api/options/checks.js';
import { checkAlter } from '../../api/options/index-settings.js';
import { MODEL_OPTIONS } from '../../api/options/models.js';
import { checkQueries, checkQuery, checkSearch } from '../../api/options/search-request.js';
import type { AnyDocument } from '../../api/options/types.js';
import {
  checkAdd,
  checkDocuments,
  checkFeed,
  checkId,
  checkRemoval,
  checkUpdate,
} from '../../api/options/write-arguments.js';
import { indexClosed, NumenError } from '../../errors.js';
import { whileReading } from '../../indexing/document-feed.js';
import type { AddResult, UpdateResult } from '../../indexing/results.js';
import type { UpgradeResult } from '../../indexing/rewrite/upgrade.js';
import { searchTrace } from '../../platform/tracing.js';
import { parseWhere } from '../../query/parse/where.js';
import type { SearchResult } from '../../query/results.js';
import { Search } from '../../query/search.js';
import { workLater } from '../../query/work.js';
import { abortable } from '../../scheduling/abort.js';
import { mapConcurrently } from '../../scheduling/map-concurrently.js';
import { SCHEMA } from '../../schema/described.js';
import { markPartial, unstoredPaths, withId } from '../../schema/partial-documents.js';
import type { Schema } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { type Description, describeAgain } from './catalogue.js';
import { type Cluster, type Refusal, refusalError, unsupported } from './cluster.js';
import { ClusterExecutor } from './executor.js';
import { filterQuery } from './filter-query.js';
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

export class ClusterIndex implements AsyncIndex<AnyDocument, unknown> {
  readonly #cluster: Cluster;
  readonly #index: Description;
  readonly #wordList: WordList;
  readonly #writing: ClusterWriter | undefined;
  #known: { vocabulary: ClusterVocabulary; until: number } | undefined;
  #closing: Promise<void> | undefined;

  static {
    // Code that was written for an embedded index must not read `undefined` and go on.
    for (const name of EMBEDDED_MEMBERS) {
      const get = (): never => {
        throw unsupported(name);
      };
      Object.defineProperty(ClusterIndex.prototype, name, { get });
    }
  }

  constructor(cluster: Cluster, index: Description, readOnly: boolean) {
    this.#cluster = cluster;
    this.#index = index;
    this.#wordList = new WordList(index);
    this.#writing = readOnly ? undefined : new ClusterWriter(cluster, index, this.#wordList);
  }

  async add(documents: unknown, options?: unknown): Promise<AddResult> {
    const writer = this.#writer;
    refuseOptions(options, ['vectors']);
    const checked = checkDocuments(documents);
    const request = checkAdd(options, checked, this.#index.settings, new Embedding(undefined));
    return whileReading(checked, () => abortable(request.signal, () => writer.add(checked, request)));
  }

  async update(patches: unknown, options?: unknown): Promise<UpdateResult> {
    const writer = this.#writer;
    const request = checkUpdate(options, this.#index.settings, new Embedding(undefined));
    const checked = checkDocuments(patches);
    return whileReading(checked, () => abortable(request.signal, () => writer.update(checked, request)));
  }

  async alter(changes: unknown, options?: unknown): Promise<void> {
    await this.#writer.alter(checkAlter(changes, this.#index.settings), checkFeed(options, 'alter').signal);
    this.#known = undefined;
  }

  async remove(which: unknown): Promise<number> {
    const writer = this.#writer;
    const removal = checkRemoval(which, this.#index.settings);
    return Array.isArray(removal) ? writer.removeIds(removal) : writer.removeWhere(removal);
  }

  async commit(options?: unknown): Promise<void> {
    const writer = this.#writer;
    if (checkOptions(options, ['metadata'], 'commit').metadata !== undefined) throw unsupported('The option metadata');
    await writer.commit();
    this.#known = undefined;
  }

  async upgrade(options?: unknown): Promise<UpgradeResult> {
    try {
      return await this.#writer.upgrade(checkFeed(options, 'upgrade'));
    } finally {
      this.#known = undefined;
    }
  }

  async get(id: unknown): Promise<object | undefined> {
    const index = this.#index.name;
    const action = `read from ${index}`;
    const ids = [clusterIdOf(checkId(id))];
    const { docs } = await this.#opened.request<{ docs: { _source?: Source; error?: Refusal }[] }>(action, (client) =>
      client.mget({ index, body: { ids } }),
    );
    if (docs[0].error) throw refusalError(action, docs[0].error);
    return docs[0]._source && this.#kept(docs[0]._source, await this.#unstoredPaths(), false);
  }

  async *documents(options?: unknown): AsyncGenerator<object, void, undefined> {
    const { where } = checkOptions(options, ['where'], 'documents');
    const { name, settings } = this.#index;
    const cluster = this.#opened;
    const query = filterQuery(where === undefined ? undefined : parseWhere(where, settings), settings);
    // An export that follows a load must not come out short.
    if (this.#writing?.isDirty) await this.#writing.refresh();
    const unstored = await this.#unstoredPaths();
    for await (const page of scrollPages<{ _source: Source }>(cluster, name, { query }))
      for (const { _source } of page) yield this.#kept(_source, unstored, true);
  }

  get [SCHEMA](): Schema {
    return this.#known?.vocabulary.index ?? this.#index;
  }

  async search(query: string, options?: unknown): Promise<SearchResult<unknown>> {
    const text = checkQuery(query);
    return this.#traced(text, options, async () => (await this.#prepare(options))(text));
  }

  async searchMany(queries: readonly string[], options?: unknown): Promise<SearchResult<unknown>[]> {
    const texts = checkQueries(queries);
    const run = await this.#prepare(options);
    return mapConcurrently(texts, CONCURRENT_QUERIES, (text) => this.#traced(text, options, () => run(text)));
  }

  async close(options?: unknown): Promise<void> {
    if (checkOptions(options, ['commit'], 'close').commit === false) throw unsupported('commit: false');
    const writer = this.#writing;
    writer?.refuseOwnStream();
    // The writes are on disk, and the cluster's own next refresh will show them if this one fails.
    this.#closing ??= Promise.resolve(
      writer?.inTurn(async () => (writer.isDirty ? writer.refresh().catch(() => undefined) : undefined)),
    );
    await this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  get #opened(): Cluster {
    if (this.#closing) throw indexClosed();
    return this.#cluster;
  }

  get #writer(): ClusterWriter {
    if (this.#opened && this.#writing) return this.#writing;
    throw new NumenError('INDEX_READ_ONLY', 'The index was opened with readOnly');
  }

  #traced<Result>(query: string, options: unknown, search: () => Promise<Result>): Promise<Result> {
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
    return unstoredPaths(store === true || fields ? this.#index : await describeAgain(this.#cluster, this.#index));
  }

  async #prepare(options: unknown): Promise<(text: string) => Promise<SearchResult<unknown>>> {
    const given = isRecord(options) ? options : {};
    refuseOptions(given, ['explain', ...MODEL_OPTIONS.filter((name) => name !== 'mode' || given.mode !== 'lexical')]);
    const cluster = this.#opened.until(checkSignal(given.signal));
    const vocabulary = await this.#vocabulary(cluster);
    const request = checkSearch(options, vocabulary.index);
    const search = new Search(new ClusterExecutor(cluster, vocabulary, request), request);
    return (text) => workLater(search.run(text), request.signal);
  }

  /** Any writer may have changed the index, so each search asks before it trusts what earlier ones learnt. */
  async #vocabulary(cluster: Cluster): Promise<ClusterVocabulary> {
    const version = await versionOf(cluster, this.#index);
    const known = this.#known;
    const isCurrent = known?.vocabulary.version.mark === version.mark && performance.now() < known.until;
    if (isCurrent && known.vocabulary.entryCount < MAX_VOCABULARY_ENTRIES) return known.vocabulary;
    const index = await describeAgain(cluster, known?.vocabulary.index ?? this.#index);
    const vocabulary = new ClusterVocabulary(index, version, this.#wordList);
    this.#known = { vocabulary, until: performance.now() + VOCABULARY_LIFE };
    return vocabulary;
  }
}
