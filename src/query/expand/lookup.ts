import { Reach } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Tolerance } from '../request.js';
import type { Holders } from './word-source.js';

/** One word to find in the index, and how. */
export interface Lookup {
  /** In its searchable form. */
  readonly word: string;
  readonly role: number;
  /** In code points. */
  readonly length: number;
  /** It has `Reach.completions` if the word is unfinished. */
  readonly reach: number;
  /** Whether it is taken for a misspelling if the index all but lacks it. */
  readonly corrects: boolean;
  /** Whether other spellings of the same word count. */
  readonly varies: boolean;
  /** The word as the query has it, in lower case, if that differs from its searchable form. */
  readonly accented: string | undefined;
  /** Other words that count as near matches of it. */
  readonly synonyms: readonly string[];
}

const NO_SYNONYMS: readonly string[] = [];

/** The word just as it is written, or if it is unfinished, any word that starts so. */
export function literalLookup({ text, role }: Pick<Word, 'text' | 'role'>, unfinished = false, varies = false): Lookup {
  const reach = unfinished ? Reach.completions : Reach.exact;
  const length = lengthOf(text);
  return { word: text, role, length, reach, corrects: false, varies, accented: undefined, synonyms: NO_SYNONYMS };
}

/** A spread would give the copy another hidden class, and V8 would compile the planner again when it met one. */
export function copyOf(lookup: Lookup, changes: Partial<Lookup>): Lookup {
  return Object.assign(literalLookup({ text: lookup.word, role: lookup.role }), lookup, changes);
}

/** How far a word reaches. A word with a digit is a code, and has no forms. */
export function lookupOf(
  { text, role, start, end }: Word,
  query: string,
  unfinished: boolean,
  tolerate: Tolerance,
): Lookup {
  const isWord = role === Role.word;
  const hasForms = isWord && tolerate.forms && !/[0-9]/.test(text);
  const typed = query.slice(start, end);
  return {
    word: text,
    role,
    length: lengthOf(text),
    reach:
      (hasForms ? Reach.forms : 0) |
      (isWord && tolerate.inside ? Reach.inside : 0) |
      (unfinished ? Reach.completions : 0),
    corrects: isWord && tolerate.typos,
    varies: tolerate.forms,
    accented: isWord && typed !== text && typed.toLowerCase() !== text ? typed.toLowerCase() : undefined,
    synonyms: NO_SYNONYMS,
  };
}

/** Nobody typed a synonym, so it has its forms, but is not corrected or looked for inside words. */
export function synonymLookup({ text, role }: Pick<Word, 'text' | 'role'>, forms: boolean): Lookup {
  return lookupOf({ text, role, start: 0, end: text.length }, text, false, { forms, typos: false, inside: false });
}

/** Such a synonym is no start of a longer word: `cli` must not find `client`. */
export const isAcronym = (synonym: string): boolean => /^[a-z]{1,3}$/.test(synonym);

export const isUnfinished = ({ reach }: Lookup): boolean => (reach & Reach.completions) > 0;

/** Whether an unfinished word is no word of the index, but starts some. */
export const isMidWord = (lookup: Lookup, { itself, longer }: Holders): boolean =>
  isUnfinished(lookup) && itself === 0 && longer > 0;
