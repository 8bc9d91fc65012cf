import { Reach } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import { NONE } from '../../platform/none.js';
import type { Tolerance } from '../../schema/settings.js';
import type { Clause, Edge } from '../parse/parsed-text.js';

/** One word to find in the index, and how. */
export interface SoughtWord {
  /** In its searchable form. */
  readonly word: string;
  readonly role: number;
  /** In code points. */
  readonly length: number;
  /** It has `Reach.completions` if the word is unfinished. */
  readonly reach: number;
  /** Whether it is taken for a misspelling if the index all but lacks it. */
  readonly corrects: boolean;
  /** Whether other spellings of the same word count, and for a typed word, its splits. */
  readonly varies: boolean;
  /** The word as the query has it, in lower case, if that differs from its searchable form. */
  readonly accented: string | undefined;
  /** Whether it was typed in camelCase. */
  readonly isCamelCase: boolean;
  /** Other words that count as near matches of it. */
  readonly synonyms: readonly string[];
}

const HAS_DIGIT = /\d/;

export const hasDigit = (word: string): boolean => HAS_DIGIT.test(word);
/** `60x90` is not in `160x900`. */
export const isSize = (word: string): boolean => /^\d+x\d/.test(word);
export const isUnfinished = ({ reach }: SoughtWord): boolean => (reach & Reach.completions) > 0;
/** Whether it matches nothing but itself. */
export const isLiteral = ({ reach, corrects, varies, synonyms }: SoughtWord): boolean =>
  reach === Reach.exact && !corrects && !varies && synonyms.length === 0;
/** Such a synonym is no start of a longer word: `cli` must not find `client`. */
export const isAcronym = (synonym: string): boolean => /^[a-z]{1,3}$/.test(synonym);

/** A word that nobody typed as such, and that is not corrected. */
export function plainWord(word: string, role: number, reach: number = Reach.exact, varies = false): SoughtWord {
  return {
    word,
    role,
    length: lengthOf(word),
    reach,
    corrects: false,
    varies,
    accented: undefined,
    isCamelCase: false,
    synonyms: NONE,
  };
}

/** A word with a digit is a code, and has no forms. Nor has an Arabic name that starts "servant of the" or "father of the". */
const FORMLESS = /\d|^(?:عبد|ابو)ال/;
const formsOf = (word: string, role: number): number => (role === Role.word && !FORMLESS.test(word) ? Reach.forms : 0);

/** Nobody typed a synonym, so it has its forms, but is not looked for inside words. */
export const synonymWord = (word: string, role: number, forms: boolean): SoughtWord =>
  plainWord(word, role, forms ? formsOf(word, role) : Reach.exact, forms);

export function wordOfClause(
  { word, isQuoted, strictness, isUnfinished, synonyms, isHeldElsewhere }: Clause,
  query: string,
  tolerate: Tolerance,
): SoughtWord {
  const { text, role, start, end } = word;
  const completions = isUnfinished ? Reach.completions : 0;
  if (isQuoted) return plainWord(text, role, completions);
  if (strictness) return plainWord(text, role, completions, tolerate.forms && strictness === 'number');
  const isWord = role === Role.word;
  const isAsTyped = end - start === text.length && query.startsWith(text, start);
  const typed = isAsTyped ? text : query.slice(start, end).toLowerCase();
  return {
    word: text,
    role,
    length: lengthOf(text),
    reach:
      (tolerate.forms ? formsOf(text, role) : 0) |
      (isWord && tolerate.inside && !isSize(text) ? Reach.inside : 0) |
      completions,
    corrects: isWord && tolerate.typos && synonyms.length === 0 && !isHeldElsewhere,
    varies: tolerate.forms,
    accented: isWord && (typed !== text || query[end] === '+') ? typed : undefined,
    isCamelCase: !isAsTyped && /[a-z][A-Z]|[A-Z]{2}[a-z]{2}/.test(query.slice(start, end)),
    synonyms,
  };
}

/** As it is quoted or excluded. The joined form of a code is found within longer ones, and a part within any word. */
export const literalWord = ({ text, role }: Word): SoughtWord =>
  plainWord(
    text,
    role,
    role === Role.part ? Reach.inside | Reach.completions : Reach.exact,
    role === Role.joined && hasDigit(text),
  );

export function wordOfEdge({ words, seeking }: Edge, word: Word, forms: boolean): SoughtWord {
  const { text, role } = word;
  if (seeking === 'synonym') return synonymWord(text, role, forms && !(words.length === 1 && isAcronym(text)));
  if (seeking === 'digits') return plainWord(text, Role.word, Reach.inside, true);
  if (seeking === 'inCodes') return literalWord(word);
  if (seeking === 'unfinished' && role === Role.spelling) return plainWord(text, role, Reach.exact, true);
  const completions = seeking === 'unfinished' && word === words[words.length - 1] ? Reach.completions : 0;
  return plainWord(text, role, seeking === 'inside' ? Reach.inside : completions, forms && role === Role.span);
}

/** The same for words that are sought in the same way. */
export function keyOf({ word, role, reach, corrects, varies, accented, isCamelCase, synonyms }: SoughtWord): string {
  const flags = (isCamelCase ? 4 : 0) | (corrects ? 2 : 0) | (varies ? 1 : 0);
  const key = String.fromCharCode(reach | (flags << 3), role) + word;
  return accented === undefined && synonyms.length === 0 ? key : `${key} ${accented} ${synonyms}`;
}
