import type { HashName, ProfileName } from '../../analysis/profile.js';
import type { EngineChoice } from '../../engine/choice.js';
import type { PrecisionName } from '../../engine/vectors.js';
import type { Progress } from '../../indexing/results.js';
import type { LearnProgress, Pair } from '../../learning/public-types.js';
import type { CalendarUnit } from '../../query/request.js';
import type { Reranker } from '../../query/results.js';
import type { GivenPoint } from '../../schema/points.js';
import type { FilterType, Id } from '../../schema/settings.js';
import type { Synonym } from '../../schema/synonyms.js';
import type { Embedder, Vector } from '../embedding.js';
import type { AnyDocument, FieldPath, Where } from './where-types.js';

export type { AnyDocument, FieldPath, Where };

/** A value for any of a document's paths. */
type ByField<Doc, Value> = { readonly [Path in FieldPath<Doc>]?: Value };

/** How text becomes features. */
export interface EncoderOptions {
  /** `'text'` (the default) ranks real text well; `'paper'` is the method of the NUMEN paper, exactly. */
  profile?: ProfileName;
  /** The number of buckets that hashes fold into. A `text` index has none, and refuses this. */
  dimension?: number;
  /** `'crc32'` under `paper`, and otherwise `'crc32c'`. */
  hash?: HashName;
  /** The weight of each gram length, such as `{ 3: 1, 4: 5, 5: 10 }`. */
  ngrams?: Readonly<Record<number, number>>;
  /** `'native'` throws where the addon cannot load, and `'fallback'` never loads it. */
  engine?: EngineChoice;
}

/** Which other words a query word may match. Each is `true` by default, and `false` stands for none of them. */
export type Tolerate =
  | boolean
  | {
      /** Words that it may be a misspelling of. */
      typos?: boolean;
      /** Its inflections and other spellings, and the same letters split or joined in another way. */
      forms?: boolean;
      /** Longer words that hold it. */
      inside?: boolean;
    };

/** The rules of one searched field. */
export interface FieldOptions {
  /** 1 by default. */
  weight?: number;
  /** The stricter of this and the query's holds. */
  tolerate?: Tolerate;
  /** It holds HTML, of which only the visible text is searched. */
  html?: boolean;
}

/** The options of an index that `alter` can change. */
export interface AlterOptions<Doc = AnyDocument> {
  /** The fields to search, as a list, or with weights or rules. By default, every string but the id. */
  fields?: readonly FieldPath<Doc>[] | ByField<Doc, number | FieldOptions>;
  /** The fields that `where`, `sort`, `distinct`, `facets`, `stats` and `boost` may use, and their types. */
  filterable?: ByField<Doc, FilterType>;
  /** What else the words of a query find. A list is mutual, and `{ from, to }` goes one way. */
  synonyms?: readonly Synonym[];
}

/** Options of any index. */
export interface IndexOptions<Doc = AnyDocument> extends EncoderOptions, AlterOptions<Doc> {
  /** The field that holds a document's id. `'id'` by default. */
  idField?: FieldPath<Doc>;
  /** What to keep of each document: all (the default), nothing, or some fields. */
  store?: boolean | readonly FieldPath<Doc>[];
  /** The most native threads that one call may use. By default, the cores that the process may use. */
  threads?: number;
  /** Gives each document a vector, for the modes `'semantic'` and `'hybrid'`. */
  embedder?: Embedder;
  /** Keeps short codes beside the vectors, by which a search is far faster, and may miss a few of the nearest. */
  approximate?: boolean;
}

/** Options of an index of vectors. */
export interface VectorIndexOptions extends Pick<IndexOptions, 'filterable' | 'approximate' | 'engine' | 'threads'> {
  /** The length of each vector. For `'binary'`, in bits. */
  dimension: number;
  /** `'float32'` (the default) keeps the values, `'int8'` a byte of each, `'binary'` takes bits, and `'sparse'` takes `{ indices, values }`. */
  precision?: PrecisionName;
  /** `'cosine'`, or `'dot'` for the inner product. The default is the first, but the second under `'sparse'`. */
  metric?: 'cosine' | 'dot';
}

/** Those of an index of sparse vectors, which needs no dimension. */
export interface SparseIndexOptions extends Partial<VectorIndexOptions> {
  /** It takes `{ indices, values }`. */
  precision: 'sparse';
}

/** Options that steer any search by vector. */
export interface NearnessOptions {
  /** The least cosine at which a vector alone makes a hit. Hits then gain `similarity`. */
  minSimilarity?: number;
  /** From 0 (the default) to 1: how much a hit loses for being like an earlier one, by maximal marginal relevance. */
  diversity?: number;
  /** On an approximate index, scans every vector. */
  exact?: boolean;
  /** On an approximate index, trades time for recall. 1 by default. */
  effort?: number;
}

/** Options of an index on disk. */
export interface OpenOptions<Doc = AnyDocument> extends IndexOptions<Doc>, FolderOptions {}

/** How a folder is opened. */
export interface FolderOptions {
  /** Opens beside a writer, and writes nothing at all. */
  readOnly?: boolean;
  /** Milliseconds to wait for another writer to leave, or as a reader for the index to appear. It may be `Infinity`. */
  lockTimeout?: number;
  /** Ends that wait. */
  signal?: AbortSignal;
  /** Commits this many milliseconds after a write. */
  autoCommit?: number;
  /** As a reader, looks for commits this often, in milliseconds. */
  autoRefresh?: number;
}

/** Options of a call that may write many documents. */
export interface LongCallOptions {
  /** Stops it, and leaves the index as it was. */
  signal?: AbortSignal;
  /** Called after each batch that is read. */
  onProgress?: (progress: Progress) => void;
}

/** Options of `learn`. */
export interface LearnOptions {
  /** Queries with the ids of documents that answer them, such as those of a click log. */
  pairs?: Iterable<Pair>;
  /** A reranker whose scores it learns to follow. */
  teacher?: Reranker;
  /** The length of each vector, 256 by default. */
  dimension?: number;
  /** The same seed and documents give the same model. 1 by default. */
  seed?: number;
  /** Keeps short codes beside the vectors, by which a search of very many is far faster, and may miss a few of the nearest. */
  approximate?: boolean;
  /** Stops it, and leaves the index as it was. */
  signal?: AbortSignal;
  /** Called after each step. */
  onProgress?: (progress: LearnProgress) => void;
}

/** Options of `add`. */
export interface AddOptions<Doc = AnyDocument> extends LongCallOptions {
  /** Removes these documents in the same step. */
  replace?: Where<Doc> | 'all';
  /** The embedder's vector of each document, where they are known already. */
  vectors?: readonly Vector[];
}

/** A document's id, and the top-level fields to replace. `null` removes one. */
export type Patch<Doc = AnyDocument> = { readonly [Key in keyof Doc]?: Doc[Key] | null };

/** Least first, or greatest first. */
type Direction = 'asc' | 'desc';

/** Fields to sort by, in order. A `locale` sorts keywords alphabetically, and `near` puts the nearest points first. */
type SortKeys<Doc> = ByField<Doc, Direction | { order?: Direction; locale?: string } | { near: GivenPoint }> & {
  readonly _score?: Direction;
};

/** How a field's values are summed up. */
interface SummaryOptions {
  /** Counts as if `where` had no condition on this field. */
  excludeOwnFilter?: boolean;
}

/** What a facet counts. */
interface FacetOptions extends SummaryOptions {
  /** The most values, 10 by default. */
  limit?: number;
  /** Only the keywords with a word that starts so, whatever the case and accents. */
  startsWith?: string;
  /** Counts every bucket of this unit for a date, or of this width for a number, in place of values. */
  interval?: CalendarUnit | number;
  /** Where days start, such as `'Europe/Berlin'`. UTC by default. */
  timeZone?: string;
  /** Counts these named ranges, in place of values. */
  ranges?: Readonly<Record<string, { [Bound in 'gt' | 'gte' | 'lt' | 'lte']?: number | string | Date }>>;
}

/** How much a field lifts a score. Only a date has `halfLife` and `now`. */
interface FieldBoost {
  /** 1 by default. A negative weight lowers the score. */
  weight?: number;
  /** The age at which the lift has halved, in milliseconds. 30 days by default. */
  halfLife?: number;
  /** The time that ages are measured from. By default, the present. */
  now?: Date | string | number;
}

/** One string of a tree, with options of its own. */
export interface QueryText<Doc = AnyDocument> extends Pick<SearchOptions<Doc>, 'fields' | 'prefix' | 'tolerate'> {
  /** Nothing in it is an operator. */
  text: string;
  /** Its words must stand together, just as they are. */
  phrase?: boolean;
}

/** A query made of others. A hit meets every key that is given. */
export interface QueryTree<Doc = AnyDocument> {
  /** It matches each of these. */
  all?: readonly Query<Doc>[];
  /** It matches at least one of these. */
  any?: readonly Query<Doc>[];
  /** It holds none of these, which are taken exactly as they are written. */
  not?: readonly Query<Doc>[];
}

/** What to search for. */
export type Query<Doc = AnyDocument> = string | QueryTree<Doc> | QueryText<Doc>;

/** Options of `documents`. */
export interface DocumentsOptions<Doc = AnyDocument>
  extends Pick<
    SearchOptions<Doc>,
    | 'where'
    | 'sort'
    | 'match'
    | 'prefix'
    | 'syntax'
    | 'tolerate'
    | 'fields'
    | 'mode'
    | 'vector'
    | 'minSimilarity'
    | 'exact'
    | 'effort'
    | 'signal'
  > {
  /** Only the documents that match it. */
  query?: Query<Doc>;
}

/** Options of `search`. */
export interface SearchOptions<Doc = AnyDocument> extends NearnessOptions {
  /** The size of the page, 10 by default. */
  limit?: number;
  /** How many hits to pass over. */
  offset?: number;
  /** Adds `cursor` to the result, unless this is the last page. */
  cursor?: boolean;
  /** The `cursor` of the page before. It gives the hits that follow, and a cursor too. */
  after?: string | null;
  /** Whether a hit holds `'any'` (the default) or `'all'` of the query's words, or the `'most'` that some document does. */
  match?: 'any' | 'most' | 'all';
  /** The last word may be unfinished. */
  prefix?: boolean;
  /** Reads `"exact phrase"`, `-word`, `OR`, brackets and `field:word`. `filterable` lists the only keywords that the text may filter by. */
  syntax?: boolean | { filterable?: readonly FieldPath<Doc>[] };
  /** Which other words a query word may match. */
  tolerate?: Tolerate;
  /** Adds `corrections`: the words that were taken for misspellings, and what was searched for. */
  corrections?: boolean;
  /** Searches only these fields, with their own weights or with these. */
  fields?: readonly FieldPath<Doc>[] | ByField<Doc, number>;
  /** Multiplies scores by filterable fields: a greater number or a later date lifts more. 1 is a sensible weight. */
  boost?: ByField<Doc, number | FieldBoost>;
  /** Multiplies the score of each document that passes `where` by `1 + weight`. The weight is 1 by default. */
  prefer?: readonly { where: Where<Doc>; weight?: number }[];
  /** These come first, in this order, if they pass `where`, whether or not they match. */
  pin?: readonly Id[];
  /** Only documents that pass this are hits. */
  where?: Where<Doc>;
  /** Orders by filterable fields or `_score`, and then by score. */
  sort?: SortKeys<Doc> | readonly SortKeys<Doc>[];
  /** Only the first hit for each value of this filterable field. `total`, facets and pages then count those groups. As an object it adds `group` to each hit, with `limit` hits, 3 by default. */
  distinct?: FieldPath<Doc> | { field: FieldPath<Doc>; limit?: number };
  /** Adds `total`. */
  count?: boolean;
  /** Adds `facets`, with 10 values of each field unless its options say otherwise. */
  facets?: readonly FieldPath<Doc>[] | ByField<Doc, FacetOptions>;
  /** Adds `stats`: the least and the greatest value of number and date fields. */
  stats?: readonly FieldPath<Doc>[] | ByField<Doc, SummaryOptions>;
  /** The paths that each hit's `document` holds. */
  select?: readonly FieldPath<Doc>[];
  /** Adds `highlights` to each hit, for the searched fields or for these. */
  highlight?: boolean | readonly FieldPath<Doc>[];
  /** Adds `explanation` to each hit. */
  explain?: boolean;
  /** Ranks by words (the default), by the embedder's vectors, or by both. */
  mode?: 'lexical' | 'semantic' | 'hybrid';
  /** The embedder's vector of the query, where it is known already. */
  vector?: Vector;
  /** From 0 to 1: the share of a hybrid score that the vectors give. A third by default, and for a learnt model up to 0.4. */
  semanticWeight?: number;
  /** Orders the best `depth` hits again. By default that is 20, and later hits are ordered within their page. */
  rerank?: { reranker: Reranker; depth?: number };
  /** Stops the search. */
  signal?: AbortSignal;
}
