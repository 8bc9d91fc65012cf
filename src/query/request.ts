import type { VectorQueries } from '../engine/engine.js';
import type { FieldNumbers, FieldWeight } from '../engine/query.js';
import type { Point } from '../schema/points.js';
import type { Id, Tolerance } from '../schema/settings.js';
import type { Paging } from './cursor.js';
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

/** The buckets that a histogram of dates can have. */
export const CALENDAR_UNITS = ['hour', 'day', 'week', 'month', 'year'] as const;
/** The length of one bucket of dates. */
export type CalendarUnit = (typeof CALENDAR_UNITS)[number];

export interface HistogramFacet extends Summary {
  /** A width for a number field, and a unit for a date field. */
  readonly interval: number | CalendarUnit;
  readonly timeZone: string | undefined;
}

export type Facet = ValueFacet | RangeFacet | HistogramFacet;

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

/** A document that passes has its score multiplied by the factor. */
export interface Preferred {
  readonly filter: Filter;
  readonly factor: number;
}

export type Match = 'any' | 'most' | 'all';

/** How the nearest vectors are looked for. */
export type Nearness = Pick<VectorQueries, 'least' | 'effort'>;

/** Search options, checked against one schema. Any number of queries can run under one request. */
export interface SearchRequest {
  readonly limit: number;
  readonly offset: number;
  readonly match: Match;
  readonly prefix: boolean;
  readonly syntax: boolean;
  /** The keyword fields that `field:value` may filter by. Undefined for all. */
  readonly typedFilters: readonly string[] | undefined;
  readonly tolerate: Tolerance;
  readonly corrections: boolean;
  readonly fields: readonly FieldWeight[];
  /** Those of the fields, or null if they are all that the index has. */
  readonly fieldNumbers: FieldNumbers;
  /** By field number, for the fields of the index that have a `tolerate` of their own. */
  readonly fieldTolerances: ReadonlyMap<number, Tolerance>;
  readonly boosts: readonly Boost[];
  readonly preferred: readonly Preferred[];
  readonly pins: readonly Id[];
  /** Undefined unless the result is to have a cursor. */
  readonly paging: Paging | undefined;
  readonly filter: Filter | undefined;
  readonly sort: readonly SortKey[];
  readonly count: boolean;
  /** The field whose values group the matches. */
  readonly distinct: number | undefined;
  /** How many hits of its group each hit shows, if any. */
  readonly groupLimit: number | undefined;
  readonly facets: readonly Facet[] | undefined;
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

/** The fields in which a request looks words up. */
export type Searched = Pick<SearchRequest, 'fields' | 'fieldNumbers'>;
