import type { Profile } from '../analysis/profile.js';
import type { VectorSpace } from '../engine/vectors.js';
import { namedFields } from './vacant-fields.js';

/** A document's id. `7` and `'7'` are different ids. */
export type Id = string | number;

export function isId(value: unknown): value is Id {
  return typeof value === 'string' || Number.isSafeInteger(value);
}

/** The types that a filterable field may have. */
export const FILTER_TYPES = ['keyword', 'number', 'boolean', 'date', 'point'] as const;
/** Those whose values can be compared. */
export const ORDERED_TYPES = FILTER_TYPES.filter((type) => type !== 'point');
/** The type of a filterable field. */
export type FilterType = (typeof FILTER_TYPES)[number];

/** Paths and types, sorted by path. */
export type Filterable = readonly (readonly [string, FilterType])[];

/** Which other words a query word may match. */
export interface Tolerance {
  readonly typos: boolean;
  /** Inflections and other spellings, and words split or joined in another way. */
  readonly forms: boolean;
  readonly inside: boolean;
}

export const TOLERANT: Tolerance = { typos: true, forms: true, inside: true };
export const EXACT: Tolerance = { typos: false, forms: false, inside: false };

/** A key is there only where the field differs from the default. */
export interface FieldRules {
  readonly tolerate?: Tolerance;
  readonly html?: true;
}

export type SearchedField = readonly [path: string, weight: number, rules?: FieldRules];

/** What an index is created with. Only `fields`, `filterable` and `synonyms` can be altered. */
export interface Settings {
  readonly profile: Profile;
  readonly idField: string;
  /** Sorted by path. Null means every string but the id. */
  readonly fields: readonly SearchedField[] | null;
  readonly filterable: Filterable;
  /** The JSON of the option, if it has entries. A long list is compared and committed far quicker as one string. */
  readonly synonyms?: string;
  readonly store: boolean | readonly string[];
  /** With no embedder, this is an index of vectors alone. `learntFrom` is the number of texts behind a model of its own. */
  readonly vectors?: VectorSpace & { readonly embedder?: string; readonly learntFrom?: number };
}

/** As opposed to an index of vectors alone. */
export const isOfText = ({ vectors }: Settings): boolean => !vectors || vectors.embedder !== undefined;

/** Whether its vectors come from a model that it holds itself, and so from its engine. */
export const hasLearnt = ({ vectors }: Settings): boolean => vectors?.learntFrom !== undefined;

/** The paths that a new index searches, by field number. */
export function firstFields({ fields }: Settings): string[] {
  return fields?.map(([path]) => path) ?? [];
}

export function weightOf({ fields }: Settings, path: string): number {
  return fields?.find(([listed]) => listed === path)?.[1] ?? 1;
}

export function rulesOf({ fields }: Settings, path: string): FieldRules | undefined {
  return fields?.find(([listed]) => listed === path)?.[2];
}

export function htmlFieldsOf({ fields }: Settings): string[] {
  return fields ? fields.filter((field) => field[2]?.html).map(([path]) => path) : [];
}

/** Where a filterable field of one index stands among those of another, or -1 if that has none of its path and type. */
export function positionIn(filterable: Filterable, [path, type]: Filterable[number]): number {
  return filterable.findIndex((other) => other[0] === path && other[1] === type);
}

/** What options and queries are checked against. */
export interface Schema {
  readonly settings: Settings;
  /** The searchable paths, by field number. Some may be vacant. */
  readonly fields: readonly string[];
}

/** Whether two settings differ at most in what `alter` can change. */
export function haveSameBasis(...both: [Settings, Settings]): boolean {
  const [a, b] = both.map(({ profile, idField, store, vectors }) => JSON.stringify([profile, idField, store, vectors]));
  return a === b;
}

/** Gives `known` if they are equal, so that what has been built for those, such as the table of synonyms, is used again. */
export function reusing(known: Settings, settings: Settings): Settings {
  const [a, b] = [known, settings].map(({ fields, filterable }) => JSON.stringify([fields, filterable]));
  if (!haveSameBasis(known, settings)) return settings;
  return a === b && known.synonyms === settings.synonyms ? known : { ...settings, profile: known.profile };
}

export function haveSameColumns({ filterable: a }: Settings, { filterable: b }: Settings): boolean {
  return a.length === b.length && a.every((field) => positionIn(b, field) >= 0);
}

/** Whether an index could take the settings and keep its words. */
export function keepsWordsUnder(settings: Settings, { settings: old, fields: paths }: Schema): boolean {
  const { fields } = settings;
  if (JSON.stringify(htmlFieldsOf(settings)) !== JSON.stringify(htmlFieldsOf(old))) return false;
  return !fields || (fields.length === namedFields(paths).length && fields.every(([path]) => paths.includes(path)));
}
