// The constants of the `text` profile. docs/architecture.md says why each is what it is.
import type { NameKey } from '../../analysis/name-match.js';

export const WEIGHTS = {
  /** BM25's k1. */
  saturation: 1,
  /** The share of a word's weight that only the word itself can earn. */
  exactShare: 0.3,
  /** The most that another word can count, against the word itself. */
  nearCeiling: 0.9,
  /** A gram that ends at position p of its word counts 1 / (1 + p × this). */
  gramDecay: 0.5,
  /** A word weighs its length to this power. */
  lengthPower: 0.4,
  /** The bonus for standing in a field's lead, as a share of the word's weight. */
  lead: 0.12,
  /** The bonus for two words in the query's order, as a share of the geometric mean of their weights. */
  pair: 0.6,
  // Each of these multiplies the weight of its kind of word.
  functionWord: 0.1,
  joined: 0.3,
  split: 0.9,
  /** Each part of a compound, where they stand apart. */
  apart: 0.6,
  accents: 0.2,
  /** An operator is short, and yet it is what a query is about. */
  operator: 2,
  character: 0.5,
  typo: 0.8,
  /** The bonus for holding a whole run of characters, as a share of their weights. */
  wholeRun: 1.5,
  // Each of these is the similarity of its kind of word, as a share of the word itself.
  inflection: 0.75,
  misspeltStart: 0.7,
  /** A compound that ends with a short noun. */
  compoundEnd: 0.5,
  /** The correction of a word that the index has. */
  doubtfulTypo: 0.5,
  /** Low enough that four of it earn less than the typed word once. */
  synonym: 0.6,
  /** What a synonym earns where either side has several words, as a share of what the typed words can. */
  synonymPhrase: 0.7,
  // Each of these multiplies what its kind of name earns.
  synonymName: 0.75,
  respacedStart: 0.97,
  misspeltName: 0.9,
  correctedName: 0.75,
  /** A name one edit away from a query whose words are all known. */
  doubtfulName: 0.42,
  /** The level of a whole name that has other accents than were typed, under `prefix`. */
  otherwiseAccented: 1.2,
  /** How many corrections a misspelt word gets. */
  neighbours: 3,
} as const;

/** What a name earns by the way that it matches, in units of the most that the query's words can earn. See `NameKey`. */
export type NameLevels = Pick<NameKey, 'whole' | 'respacedWhole' | 'start' | 'unfinished' | 'coverageShare'>;

export const NAME_LEVELS: NameLevels = {
  whole: 6,
  respacedWhole: 2.2,
  start: 1.04,
  unfinished: 1,
  coverageShare: 0.1,
};
export const MISSPELT_NAME_LEVELS: NameLevels = {
  whole: 1.07,
  respacedWhole: 1.07,
  start: 1.02,
  unfinished: 1,
  coverageShare: 0.1,
};

/** A word's burstiness starts at this, and moves once it is in about `PRIOR_DOCUMENTS` documents. */
const [PRIOR_BURSTINESS, PRIOR_DOCUMENTS] = [1.2, 15];
/** A word that every document holds would otherwise weigh too little for the score bounds to resolve. */
const LEAST_IDF = 0.05;

/** BM25's IDF, times burstiness: the words of a topic repeat within a document, and filler does not. */
export function rarity(documents: number, occurrences: number, documentCount: number): number {
  const holders = Math.min(documents, documentCount);
  const idf = Math.max(LEAST_IDF, Math.log(1 + (documentCount - holders + 0.5) / (holders + 0.5)));
  return (idf * (occurrences + PRIOR_BURSTINESS * PRIOR_DOCUMENTS)) / (documents + PRIOR_DOCUMENTS);
}
