import type { FieldNumbers, FieldWeight } from '../engine/engine.js';
import type { Filter } from './parse/where.js';
import type { Reranker } from './results.js';

/** `field` is a position in the settings' filterable fields, here and in a facet. */
export interface SortKey {
  readonly field: number;
  readonly descending: boolean;
}

export interface Facet {
  readonly field: number;
  readonly limit: number;
  readonly excludeOwnFilter: boolean;
}

export interface Reranking {
  readonly reranker: Reranker;
  /** Undefined if the caller gave none. */
  readonly depth: number | undefined;
}

/** `field` is a position in the settings' filterable fields. A date has `decay`, in milliseconds. */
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
  readonly facets: readonly Facet[] | undefined;
  /** The paths to highlight. */
  readonly highlight: readonly string[] | undefined;
  readonly explain: boolean;
  readonly mode: 'lexical' | 'semantic' | 'hybrid';
  /** The query's row, if the caller gave its vector. */
  readonly vector: Uint8Array | undefined;
  readonly rerank: Reranking | undefined;
  readonly signal: AbortSignal | undefined;
}
