// The constants of the `text` profile. docs/ranking.md says why each is what it is.

export const WEIGHTS = {
  /** BM25's k1. */
  saturation: 1.2,
  /** The share of a word's weight that only the word itself can earn. */
  exactShare: 0.25,
  /** The most that another word can count, against the word itself. */
  nearCeiling: 0.9,
  /** A gram that ends at position p of its word counts 1 / (1 + p × this). */
  gramDecay: 0.5,
  lengthPower: 0.4,
  burstPower: 1,
  lead: 0.2,
  leadSpan: 10,
  pair: 0.8,
  functionWord: 0.1,
  joined: 0.5,
  character: 0.5,
  span: 1,
  typo: 0.8,
  neighbours: 3,
  neighbourPower: 0.5,
  repeat: 1,
};

export interface Statistics {
  /** Each matched word counts by its similarity. */
  readonly documents: number;
  readonly occurrences: number;
}

/** BM25's IDF, times burstiness: the words of a topic repeat within a document, and filler does not. */
export function rarity({ documents, occurrences }: Statistics, documentCount: number): number {
  const holders = Math.min(documents, documentCount);
  const burstiness = (occurrences + 6) / (documents + 5);
  return Math.log(1 + (documentCount - holders + 0.5) / (holders + 0.5)) * burstiness ** WEIGHTS.burstPower;
}
