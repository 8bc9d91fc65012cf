import type { VectorQueries } from '../engine/engine.js';
import type { FieldNumbers, FieldWeight } from '../engine/query.js';
import type { Point } from '../schema/points.js';
import type { Bound, Filter } from './parse/where.js';
import type { Reranker } from './results.js';

/** `field` is a position in the settings' filterable fields, here and in all that follows. */
export type SortKey =
  | { readonly kind: 'value'; readonly field: number; readonly descending: boolean }
  | { readonly kind: 'locale'; readonly field: number; readonly descending: boolean; readonly locale: string }
  | { readonly kind: 'distance'; readonly field: number; readonly from: Point }
  | { readonly kind: 'score'; readonly descending: boolean };

/** A field that the matches are summed up by. */
export interface Summary {
  readonly field: number;
  readonly excludeOwnFilter: boolean;
}

export interface ValueFacet extends Summary {
  readonly limit: number;
  readonly startsWith: string | undefined;
}

export interface RangeFacet extends Summary {
  readonly ranges: readonly { readonly name: string; readonly bounds: readonly Bound[] }[];
}

export interface Reranking {
  readonly reranker: Reranker;
  /** Undefined if the caller gave none. */
  readonly depth: number | undefined;
}

/** A date has `decay`, in milliseconds. */
export interface Boost {
  readonly field: number;
  readonly weight: number;
  readonly decay: { readonly halfLife: number; readonly now: number } | undefined;
}

/** Which other words a query word may match. */
export interface Tolerance {
  readonly typos: boolean;
  /** Inflections and other spellings, and words split or joined in another way. */
  readonly forms: boolean;
  readonly inside: boolean;
}

/** How the nearest vectors are looked for. */
export type Nearness = Pick<VectorQueries, 'least' | 'effort'>;

/** Search options, checked against one schema. Any number of queries can run under one request. */
export interface SearchRequest {
  readonly limit: number;
  readonly offset: number;
  readonly matchAll: boolean;
  readonly prefix: boolean;
  readonly syntax: boolean;
  readonly tolerate: Tolerance;
  readonly corrections: boolean;
  readonly fields: readonly FieldWeight[];
  /** Those of the fields, or null if they are all that the index has. */
  readonly fieldNumbers: FieldNumbers;
  readonly boosts: readonly Boost[];
  readonly filter: Filter | undefined;
  readonly sort: readonly SortKey[];
  readonly count: boolean;
  /** The field whose values group the matches. */
  readonly distinct: number | undefined;
  readonly facets: readonly (ValueFacet | RangeFacet)[] | undefined;
  readonly stats: readonly Summary[] | undefined;
  /** The paths that a hit's document keeps. */
  readonly select: readonly string[] | undefined;
  /** The paths to highlight. */
  readonly highlight: readonly string[] | undefined;
  readonly explain: boolean;
  readonly mode: 'lexical' | 'semantic' | 'hybrid';
  /** The query's row, if the caller gave its vector. */
  readonly vector: Uint8Array | undefined;
  readonly nearness: Nearness;
  /** The share of a hybrid score that the vectors give. */
  readonly semanticWeight: number;
  readonly diversity: number;
  readonly rerank: Reranking | undefined;
  readonly signal: AbortSignal | undefined;
}
