import type { HashName, ProfileName } from '../../analysis/profile.js';
import type { EngineChoice } from '../../engine/selection.js';
import type { PrecisionName } from '../../engine/vectors.js';
import type { Progress } from '../../indexing/results.js';
import type { Reranker } from '../../query/results.js';
import type { FilterType } from '../../schema/settings.js';
import type { Embedder, Vector } from '../embedding.js';

/** The type of documents when none is given. */
export type AnyDocument = Record<string, unknown>;

/** What a path meets in a value: the items of an array, or the value. */
type Item<Value> = Value extends readonly (infer Inner)[] ? Item<Inner> : NonNullable<Value>;
/** Where a path ends. */
type Leaf = string | number | boolean | bigint | Date;

/** The dotted paths of a document type, through objects and arrays, five levels deep. */
export type FieldPath<Doc> = PathsBelow<Doc, []>;

/** `Depth` has an item for each level above. */
type PathsBelow<Doc, Depth extends unknown[]> = string extends keyof Doc
  ? string
  : Depth['length'] extends 5
    ? string
    : Doc extends Leaf
      ? never
      : { [Key in keyof Doc & string]: Key | `${Key}.${PathsBelow<Item<Doc[Key]>, [...Depth, Key]>}` }[keyof Doc &
          string];

/** The type at a dotted path. */
type ValueAt<Doc, Path> = Path extends keyof Doc
  ? Item<Doc[Path]>
  : Path extends `${infer Key extends keyof Doc & string}.${infer Rest}`
    ? ValueAt<Item<Doc[Key]>, Rest>
    : unknown;

/** A date may be given in any of its three forms, whichever the documents use. */
type Operand<Value> = [Value] extends [boolean]
  ? boolean
  : [Value] extends [string | number]
    ? Value | Date
    : [Value] extends [Date]
      ? Date | string | number
      : Date | string | number | boolean;

/** A value to equal, `null` for a missing value, or operators that must all hold. */
export type Condition<Value> =
  Value | null | { gt?: Value; gte?: Value; lt?: Value; lte?: Value; in?: readonly (Value | null)[] };

/** Conditions on filterable fields. All of them must hold. */
export type Where<Doc = AnyDocument> =
  string extends FieldPath<Doc>
    ? { readonly [path: string]: Condition<Operand<unknown>> | Where<Doc> | readonly Where<Doc>[] }
    : { readonly [Path in FieldPath<Doc>]?: Condition<Operand<ValueAt<Doc, Path>>> } & {
        readonly and?: readonly Where<Doc>[];
        readonly or?: readonly Where<Doc>[];
        readonly not?: Where<Doc>;
      };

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

/** Options of any index. */
export interface IndexOptions<Doc = AnyDocument> extends EncoderOptions {
  /** The fields to search, as a list or with weights. By default, every string but the id. */
  fields?: readonly FieldPath<Doc>[] | ByField<Doc, number>;
  /** The fields that `where`, `sort`, `facets` and `boost` may use, and their types. */
  filterable?: ByField<Doc, FilterType>;
  /** The field that holds a document's id. `'id'` by default. */
  idField?: FieldPath<Doc>;
  /** What to keep of each document: all (the default), nothing, or some fields. */
  store?: boolean | readonly FieldPath<Doc>[];
  /** The most native threads that one call may use. By default, the cores that the process may use. */
  threads?: number;
  /** Gives each document a vector, for the modes `'semantic'` and `'hybrid'`. */
  embedder?: Embedder;
}

/** Options of an index of vectors. */
export interface VectorIndexOptions extends Pick<IndexOptions, 'filterable' | 'engine' | 'threads'> {
  /** The length of each vector. For `'binary'`, in bits. */
  dimension: number;
  /** `'float32'` (the default) keeps the values, `'int8'` a byte of each, and `'binary'` takes bits. */
  precision?: PrecisionName;
  /** `'cosine'` (the default), or `'dot'` for the inner product. */
  metric?: 'cosine' | 'dot';
}

/** Options of an index on disk. */
export interface OpenOptions<Doc = AnyDocument> extends IndexOptions<Doc>, FolderOptions {}

/** How a folder is opened. */
export interface FolderOptions {
  /** Opens beside a writer, and writes nothing at all. */
  readOnly?: boolean;
  /** Milliseconds to wait for another writer to leave. */
  lockTimeout?: number;
  /** Commits this many milliseconds after a write. */
  autoCommit?: number;
  /** As a reader, looks for commits this often, in milliseconds. */
  autoRefresh?: number;
}

/** Options of `add`. */
export interface AddOptions<Doc = AnyDocument> {
  /** Stops the load. */
  signal?: AbortSignal;
  /** Called after each batch that is read. */
  onProgress?: (progress: Progress) => void;
  /** Removes these documents in the same step. */
  replace?: Where<Doc> | 'all';
  /** The embedder's vector of each document, where they are known already. */
  vectors?: readonly Vector[];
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

/** Options of `search`. */
export interface SearchOptions<Doc = AnyDocument> {
  /** The size of the page, 10 by default. */
  limit?: number;
  /** How many hits to pass over. */
  offset?: number;
  /** Whether a hit holds `'any'` (the default) or `'all'` of the query's words. */
  match?: 'any' | 'all';
  /** The last word may be unfinished. */
  prefix?: boolean;
  /** Reads `"exact phrase"` and `-word`. */
  syntax?: boolean;
  /** Which other words a query word may match. Each is `true` by default. */
  tolerate?: {
    /** Words that it may be a misspelling of. */
    typos?: boolean;
    /** Its inflections and other spellings, and the same letters split or joined in another way. */
    forms?: boolean;
    /** Longer words that hold it. */
    inside?: boolean;
  };
  /** Adds `corrections`: the words that were taken for misspellings, and what was searched for. */
  corrections?: boolean;
  /** Searches only these fields, with their own weights or with these. */
  fields?: readonly FieldPath<Doc>[] | ByField<Doc, number>;
  /** Multiplies scores by filterable fields: a greater number or a later date lifts more. 1 is a sensible weight. */
  boost?: ByField<Doc, number | FieldBoost>;
  /** Only documents that pass this are hits. */
  where?: Where<Doc>;
  /** Orders by filterable fields, and then by score. */
  sort?: ByField<Doc, 'asc' | 'desc'> | readonly ByField<Doc, 'asc' | 'desc'>[];
  /** Adds `total`. */
  count?: boolean;
  /** Adds `facets`, with 10 values of each field unless its `limit` says otherwise. */
  facets?: readonly FieldPath<Doc>[] | ByField<Doc, { limit?: number; excludeOwnFilter?: boolean }>;
  /** Adds `highlights` to each hit, for the searched fields or for these. */
  highlight?: boolean | readonly FieldPath<Doc>[];
  /** Adds `explanation` to each hit. */
  explain?: boolean;
  /** Ranks by words (the default), by the embedder's vectors, or by both. */
  mode?: 'lexical' | 'semantic' | 'hybrid';
  /** The embedder's vector of the query, where it is known already. */
  vector?: Vector;
  /** Orders the best `depth` hits again. By default that is 20, and later hits are ordered within their page. */
  rerank?: { reranker: Reranker; depth?: number };
  /** Stops the search. */
  signal?: AbortSignal;
}
