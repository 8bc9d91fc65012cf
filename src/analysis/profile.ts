/** How text is ranked: for real text, or exactly as in the NUMEN paper. */
export type ProfileName = 'text' | 'paper';
/** zlib's CRC-32, or the CRC-32C that CPUs compute. */
export type HashName = 'crc32' | 'crc32c';

export interface Profile {
  readonly name: ProfileName;
  /** The version of the word rules. Without the key, it is 1. */
  readonly analyser?: number;
  readonly hash: HashName;
  /** The modulus of a hash. 2 ** 32 keeps all of its bits. */
  readonly dimension: number;
  /** Pairs of gram length and weight, shortest first. */
  readonly ngrams: readonly (readonly [number, number])[];
}

/** In UTF-16 units of searchable text. */
const MAX_TEXT_LENGTH = 2 ** 25;

/** Heavy gram weights lower the limit, so that a count fits 32 bits even if every gram lands in one bucket. */
export function maxTextLength({ name, ngrams }: Profile): number {
  const totalWeight = name === 'paper' ? ngrams.reduce((sum, [, weight]) => sum + weight, 0) : 1;
  return Math.min(MAX_TEXT_LENGTH, Math.floor(2 ** 30 / totalWeight));
}
