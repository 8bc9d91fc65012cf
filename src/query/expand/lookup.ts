import { Reach } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';

/** One word to find in the index, and how. */
export interface Lookup {
  readonly word: string;
  /** In code points. */
  readonly length: number;
  readonly reach: number;
  /** Whether to try other spellings if no live document holds the word. */
  readonly corrects: boolean;
}

/** The word just as it is written, or if it is unfinished, any word that starts so. */
export function literalLookup({ text }: Word, unfinished = false): Lookup {
  return { word: text, length: lengthOf(text), reach: unfinished ? Reach.completions : Reach.exact, corrects: false };
}

/** How far a word reaches. A word with a digit is a code: it has no forms and no typos. */
export function lookupOf({ text, role }: Word, unfinished: boolean): Lookup {
  const isWord = role === Role.word;
  const isSpelt = isWord && !/[0-9]/.test(text);
  const reach = (isSpelt ? Reach.forms : 0) | (isWord ? Reach.inside : 0) | (unfinished ? Reach.completions : 0);
  return { word: text, length: lengthOf(text), reach, corrects: isSpelt };
}
