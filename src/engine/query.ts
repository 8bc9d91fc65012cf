// A query as an engine runs it: words of the index by their ids, with weights, and a tree of conditions.
import type { NameKey } from '../analysis/name-match.js';

/** The numbers of some fields, or null for all. */
export type FieldNumbers = readonly number[] | null;

export interface FieldWeight {
  readonly field: number;
  readonly weight: number;
}

/** Every longer word that starts so. However many of them a field has, they count as one near match. */
export interface Completions {
  readonly start: string;
  readonly similarity: number;
  readonly documents: number;
}

/** The words of the index that stand for one query word. */
export interface MatchedWords {
  readonly ids: readonly number[];
  /** A similarity of 0 marks a spelling word: each occurrence of it makes one exact match only nearly exact. */
  readonly similarities: readonly number[];
  readonly completions: Completions | undefined;
  /** How many they have together. */
  readonly postings: number;
}

export interface Term {
  readonly matched: MatchedWords;
  /** Of the searched fields, those in which it counts. */
  readonly fields: FieldNumbers;
  /** Weighs the saturated sum of similarity × count over all matched words. */
  readonly weight: number;
  /** Weighs the saturated count of the matched words with full similarity. */
  readonly exactWeight: number;
  /** Earned by standing in the field's lead. */
  readonly leadWeight: number;
  /** Whether its near matches count in every field as in the lightest, so that no weight lifts them over an exact one. */
  readonly prefersExact: boolean;
  /** Whether only a word with a place in the text earns anything, and no joined form or part. */
  readonly ignoresExtras: boolean;
}

/** The positions of terms that must stand next to each other, in order. */
export type Phrase = readonly number[];

/** A field earns it once for a phrase of two terms or more, times the similarities of the last two words. */
export interface Bonus {
  readonly phrase: Phrase;
  readonly weight: number;
}

/** Under `not`, no part may hold. An engine tries the parts of `all` in order, so the rarest should come first. */
export type Condition<Other = never> =
  | Other
  | { readonly kind: 'all' | 'any' | 'not'; readonly parts: readonly Condition<Other>[] }
  | { readonly kind: 'phrase'; readonly phrase: Phrase }
  | { readonly kind: 'name'; readonly keys: readonly NameKey[] };

export interface TextQuery {
  readonly terms: readonly Term[];
  readonly bonuses: readonly Bonus[];
  /** A document's name score is the best of these over its names, times the weight of that name's field. */
  readonly names: readonly NameKey[];
  /** BM25's k1. */
  readonly saturation: number;
  /** Only the documents that meet it are ranked. That is quicker than finding them all first. */
  readonly condition: Condition | undefined;
}

/** Conditions that share their terms. */
export interface TextConditions<Other = never> {
  readonly terms: readonly Term[];
  readonly conditions: readonly Condition<Other>[];
}

export interface PaperQuery {
  readonly features: Uint32Array;
  readonly weights: Float32Array;
}

/** The score of each document under the masks is multiplied by the factor, which is positive and of single precision. */
export interface Preference {
  readonly masks: readonly Uint32Array[];
  readonly factor: number;
}

/** Where an earlier page ended: the next hit scores less, or as much from this address on. */
export interface PageStart {
  readonly score: number;
  readonly address: number;
}

export const FIRST_PAGE: PageStart = { score: Number.POSITIVE_INFINITY, address: 0 };

export const isBeforeStart = ({ score, address }: Scored, start: PageStart): boolean =>
  score > start.score || (score === start.score && address < start.address);

/** What the scores of a search are multiplied by. */
export interface Factors {
  /** For each segment, one for each document. Every one is positive. */
  readonly boosts: readonly Float32Array[] | undefined;
  readonly preferences: readonly Preference[];
}

export interface Ranking {
  readonly query: TextQuery | PaperQuery;
  readonly fields: readonly FieldWeight[];
  readonly limit: number;
  readonly start?: PageStart | undefined;
  readonly factors: Factors | undefined;
  /** The hits from this position on are shown, so the engine may give their records with them. */
  readonly shownFrom: number;
}

export interface Matching<Query = TextConditions | PaperQuery> {
  readonly query: Query;
  readonly fields: readonly FieldWeight[];
}

/** A document, by its address in a snapshot: its segment's position × 65,536 + its number there. */
export interface Scored {
  readonly address: number;
  readonly score: number;
  /** These two are as JSON gives them. They are missing or null where the engine has not read them. */
  readonly id?: unknown;
  readonly stored?: unknown;
}
