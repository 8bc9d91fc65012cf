import type { Analyser } from '../../analysis/analyser.js';
import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import { SPELLING_MARK } from '../../analysis/spelling-words.js';
import { Role } from '../../analysis/text-words.js';
import { inflectionsOf } from './inflections.js';
import type { Lookup } from './lookup.js';
import { isUnfinished } from './lookup.js';
import type { Variant } from './variant.js';
import { continuationsOf, variantsOf } from './variants.js';

/** Words that stand for a query word, although its letters do not reach them. */
export interface Relative extends Variant {
  /** `accented` is for the spelling words of a word that was typed with no accents, which mark it as less than exact. */
  readonly kind: 'variant' | 'inflection' | 'accented';
}

const isDigit = (character: string): boolean => character >= '0' && character <= '9';

/** `m8` is too short to be looked for inside words, but `m8x40` starts with all of it, which `m80` does not. */
function longerCodes({ word, length, reach }: Lookup, analyser: Analyser): Relative | undefined {
  if (!(reach & Reach.inside) || reach & Reach.completions || length < 2 || length >= MIN_FRAGMENT || !/\d/.test(word))
    return undefined;
  // From analyser 2 on, a short number within a code is a word of its own.
  if (analyser.version >= 2 && /^\d+$/.test(word)) return undefined;
  const endsWithDigit = isDigit(word[word.length - 1]);
  const accepts = (code: string): boolean =>
    code !== word && code[word.length] !== '.' && isDigit(code[word.length]) !== endsWithDigit;
  return { word, reach: Reach.completions, accepts, kind: 'variant' };
}

/** `holders` is how many documents hold the word itself. If it `isMidWord`, it only starts words, and has no inflections. */
export function relativesOf(lookup: Lookup, holders: number, isMidWord: boolean, analyser: Analyser): Relative[] {
  const relatives: Relative[] = [];
  if (isUnfinished(lookup))
    for (const variant of continuationsOf(lookup)) relatives.push({ ...variant, kind: 'variant' });
  if (lookup.varies)
    for (const variant of variantsOf(lookup, analyser)) relatives.push({ ...variant, kind: 'variant' });
  if (lookup.reach & Reach.forms && !isMidWord)
    for (const word of inflectionsOf(lookup.word)) relatives.push({ word, reach: Reach.exact, kind: 'inflection' });
  const codes = longerCodes(lookup, analyser);
  if (codes) relatives.push(codes);
  if (analyser.version >= 2 && lookup.role === Role.word && lookup.varies && !lookup.accented && holders > 0)
    relatives.push({ word: SPELLING_MARK + lookup.word + SPELLING_MARK, reach: Reach.completions, kind: 'accented' });
  return relatives;
}
