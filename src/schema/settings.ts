import type { Profile } from '../analysis/profile.js';
import type { VectorSpace } from '../engine/vectors.js';

/** A document's id. `7` and `'7'` are different ids. */
export type Id = string | number;

/** The types that a filterable field may have. */
export const FILTER_TYPES = ['keyword', 'number', 'boolean', 'date'] as const;
/** The type of a filterable field. */
export type FilterType = (typeof FILTER_TYPES)[number];

/** What an index is created with, and keeps for good. */
export interface Settings {
  readonly profile: Profile;
  readonly idField: string;
  /** Paths and weights, sorted by path. Null means every string but the id. */
  readonly fields: readonly (readonly [string, number])[] | null;
  /** Sorted by path. */
  readonly filterable: readonly (readonly [string, FilterType])[];
  readonly store: boolean | readonly string[];
  /** With no embedder, this is an index of vectors alone. */
  readonly vectors?: VectorSpace & { readonly embedder?: string };
}

/** The paths that a new index searches, by field number. */
export function firstFields({ fields }: Settings): string[] {
  return fields?.map(([path]) => path) ?? [];
}

/** What options and queries are checked against. */
export interface Schema {
  readonly settings: Settings;
  /** The searchable paths, by field number. */
  readonly fields: readonly string[];
}
