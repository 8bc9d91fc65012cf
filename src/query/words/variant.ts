import { Reach } from '../../analysis/constants.js';

/** A word that stands for a query word, although its letters do not reach it. */
export interface Variant {
  readonly word: string;
  readonly reach: number;
  /** Chooses among the words that it reaches. */
  readonly accepts?: (word: string) => boolean;
}

export const exactly = (word: string): Variant => ({ word, reach: Reach.exact });
