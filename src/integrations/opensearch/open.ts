import type { Client } from '@opensearch-project/opensearch';
import type { AsyncIndex } from '../../api/async-index.js';
import type { Listed } from '../../api/open.js';
import { checkFlag, checkInteger, checkOptions, wrongOption } from '../../api/options/checks.js';
import { checkAgreement, checkSettings } from '../../api/options/index-settings.js';
import type { GivenOptions, IdOf, ResultFor } from '../../api/options/result-types.js';
import type {
  AlterOptions,
  AnyDocument,
  FieldPath,
  IndexOptions,
  LongCallOptions,
  Patch,
  Query,
  SearchOptions,
  Where,
} from '../../api/options/types.js';
import type { IndexScope } from '../../api/scopes.js';
import { invalidOption, NumenError } from '../../errors.js';
import type { UpdateResult } from '../../indexing/results.js';
import type { SearchResult } from '../../query/results.js';
import { createIndexes, describeIndex, requireWordList } from './catalogue.js';
import { Cluster, unsupported } from './cluster.js';
import { ClusterIndex, connectionTo, refuseOptions } from './cluster-index.js';

const OPTIONS = [
  'client',
  'index',
  'shards',
  'replicas',
  'readOnly',
  'fields',
  'filterable',
  'synonyms',
  'idField',
  'store',
  'profile',
  'hash',
  'ngrams',
];
const EMBEDDED_OPTIONS = [
  'embedder',
  'approximate',
  'dimension',
  'engine',
  'threads',
  'lockTimeout',
  'signal',
  'autoCommit',
  'autoRefresh',
];
/** Narrower than the cluster's own rule, under which a comma or a star would name several indexes. */
const INDEX_NAME = /^[a-z0-9][a-z0-9._-]{0,239}$/;

const NAME_RULE =
  'up to 240 lower-case letters, digits, dots, hyphens and underscores, starting with a letter or digit and not ending in .words';

/** Options of an index on OpenSearch. */
export interface OpenSearchOptions<Doc = AnyDocument>
  extends Pick<IndexOptions<Doc>, 'fields' | 'filterable' | 'synonyms' | 'idField' | 'store' | 'hash' | 'ngrams'> {
  /** A client of `@opensearch-project/opensearch`. It stays the caller's to close. */
  client: Client;
  /** The name of the index, or an alias of it. Its word list is a second index, `NAME.words`. */
  index: string;
  /** The only profile that a cluster can hold. */
  profile?: 'text';
  /** The number of primary shards of a new index. By default, the cluster's. */
  shards?: number;
  /** The number of replicas of a new index. By default, the cluster's. */
  replicas?: number;
  /** Never creates the index, and refuses every write. */
  readOnly?: boolean;
}

/** An index on a cluster. */
interface OpenSearchIndex<Doc extends object, Stored> extends AsyncIndex<Doc, Stored> {
  /** Finds the best documents for a query. A blank query lists every document that passes `where`. */
  search<const Given>(
    query: Query<Doc>,
    options?: GivenOptions<Doc, Given>,
  ): Promise<ResultFor<Doc, Stored, IdOf<Doc>, Given>>;
  /** The same, for options whose values the type does not tell. */
  search(query: Query<Doc>, options?: SearchOptions<Doc>): Promise<SearchResult<Stored, IdOf<Doc>>>;
  /** A view in which only the documents that pass exist, for reads and writes alike. It is cheap to make. */
  scope(where: Where<Doc>): IndexScope<OpenSearchIndex<Doc, Stored>>;
  /** Changes top-level fields of stored documents. Each document is patched as one step, whatever other writers do. */
  update(
    patches: Patch<Doc> | Iterable<Patch<Doc>> | AsyncIterable<Patch<Doc>>,
    options?: LongCallOptions,
  ): Promise<UpdateResult>;
  /** Changes the weights and `tolerate` of `fields`, or `synonyms`. A cluster refuses any other change. */
  alter(changes: AlterOptions<Doc>, options?: LongCallOptions): Promise<void>;
  /**
   * Splits the stored text anew with the newest analyser, while searches and other writers go on. Where the searched
   * text is not stored, the index stays as it is, and `reason` says so.
   */
  upgrade(options?: LongCallOptions): Promise<{ analyser: number; reason?: string }>;
}

/** Opens an index on an OpenSearch cluster, and creates it if it is missing. An existing one needs only its name. */
export function openOpenSearchIndex<Doc extends object = AnyDocument>(
  options: NoInfer<OpenSearchOptions<Doc>> & { store?: true },
): Promise<OpenSearchIndex<Doc, Doc>>;
/** Opens or creates an index on OpenSearch, one that keeps ids alone. */
export function openOpenSearchIndex<Doc extends object = AnyDocument>(
  options: NoInfer<OpenSearchOptions<Doc>> & { store: false },
): Promise<OpenSearchIndex<Doc, undefined>>;
/** Opens or creates an index on OpenSearch, one that keeps some fields of each document. */
export function openOpenSearchIndex<Doc extends object = AnyDocument, Path extends FieldPath<Doc> = FieldPath<Doc>>(
  options: NoInfer<OpenSearchOptions<Doc>> & { store: readonly Path[] },
): Promise<OpenSearchIndex<Doc, Listed<Doc, Path>>>;
/** Opens or creates an index on OpenSearch, one whose `store` is not known until it runs. */
export function openOpenSearchIndex<Doc extends object = AnyDocument>(
  options: NoInfer<OpenSearchOptions<Doc>>,
): Promise<OpenSearchIndex<Doc, Partial<Doc> | undefined>>;
export async function openOpenSearchIndex(given: unknown): Promise<unknown> {
  refuseOptions(given, EMBEDDED_OPTIONS);
  const options = { ...checkOptions(given, OPTIONS, 'openOpenSearchIndex') };
  const { client, index: name, shards, replicas } = options;
  if (typeof (client as Client | undefined)?.bulk !== 'function')
    // The value is not shown, since it may be a URL with a password.
    throw invalidOption('client must be a Client of @opensearch-project/opensearch');
  if (typeof name !== 'string' || !INDEX_NAME.test(name) || name.endsWith('.words'))
    throw wrongOption('The name of the index', NAME_RULE, name);
  const settings = checkSettings(options);
  if (settings.profile.name !== 'text') throw unsupported(`The profile '${settings.profile.name}'`);
  const readOnly = checkFlag(options.readOnly, 'readOnly');
  const placement = {
    number_of_shards: shards === undefined ? undefined : checkInteger(shards, 'shards', 1, 1024),
    number_of_replicas: replicas === undefined ? undefined : checkInteger(replicas, 'replicas', 0, 1024),
  };

  const cluster = new Cluster(client as Client);
  let index = await describeIndex(cluster, name);
  if (!index && !readOnly) {
    await createIndexes(cluster, name, settings, placement);
    index = await describeIndex(cluster, name);
  }
  if (!index) throw new NumenError('INDEX_NOT_FOUND', `The cluster has no index ${name}`);
  checkAgreement((existing) => checkSettings(options, existing), index.settings, `the index at ${name}`);
  await requireWordList(cluster, index);
  return new ClusterIndex(connectionTo(cluster, index, readOnly));
}
