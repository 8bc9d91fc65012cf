// The other ways in which the index may have a number or a code.
import type { Analyser } from '../../analysis/analyser.js';
import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import { Role } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import { hasDigit, isSize, isUnfinished, type SoughtWord } from './sought-word.js';
import { exactly, type Variant } from './variant.js';

/** Zeros fill a number up to this many digits. One digit takes at most two, and a number after letters three. */
const MOST_PADDED = 8;

const isDigit = (character: string | undefined): boolean =>
  character !== undefined && character >= '0' && character <= '9';

/** `472` for `0472` and the reverse, and `A472` for `A0472`. */
function paddedForms({ word, role, varies }: SoughtWord): readonly Variant[] {
  const parts = varies && role === Role.word && isDigit(word.at(-1)) && /^(\D*)0*([1-9]\d{0,6})$/.exec(word);
  if (!parts) return NONE;
  const [, letters, number] = parts;
  const most = number.length === 1 ? 2 : Math.min(letters ? 3 : MOST_PADDED, MOST_PADDED - number.length);
  return Array.from({ length: most + 1 }, (_, zeros) => letters + '0'.repeat(zeros) + number)
    .filter((other) => other !== word)
    .map(exactly);
}

/** Outside a code, `05` and `050` are mostly the ends of `1.05` and `1,050`. */
const isDoubtful = ({ reach }: SoughtWord, { word }: Variant): boolean =>
  reach > Reach.completions && /^0\d\d?$/.test(word);

export function paddedNumbers(sought: SoughtWord): readonly Variant[] {
  const forms = paddedForms(sought);
  return forms.length > 0 ? forms.filter((form) => !isDoubtful(sought, form)) : NONE;
}

export function doubtfullyPadded(sought: SoughtWord): readonly Variant[] {
  return sought.length <= 3 ? paddedForms(sought).filter((form) => isDoubtful(sought, form)) : NONE;
}

/** `m8` is too short to be looked for inside words, but `m8x40` starts with all of it, which `m80` does not. */
export function longerCodes(sought: SoughtWord, analyser: Analyser): readonly Variant[] {
  const { word, length, reach } = sought;
  if (!(reach & Reach.inside) || isUnfinished(sought) || length < 2 || length >= MIN_FRAGMENT || !hasDigit(word))
    return NONE;
  // From analyser 2 on, a short number within a code is a word of its own.
  if (analyser.version >= 2 && /^\d+$/.test(word)) return NONE;
  const endsWithDigit = isDigit(word.at(-1));
  const accepts = (code: string): boolean =>
    code !== word && code[word.length] !== '.' && isDigit(code[word.length]) !== endsWithDigit;
  return [{ word, reach: Reach.completions, accepts }];
}

/** The joined form of a code is also found in longer ones, where none of its numbers goes on: `2.5` is not in `12.5`. */
export function enclosingCodes({ word, role, length, varies }: SoughtWord): readonly Variant[] {
  if (!varies || !(role === Role.joined ? hasDigit(word) : isSize(word))) return NONE;
  const goesOn = (code: string, at: number): boolean =>
    (isDigit(word[0]) && isDigit(code[at - 1])) || (isDigit(word.at(-1)) && isDigit(code[at + word.length]));
  const accepts = (code: string): boolean => {
    let at = code.indexOf(word);
    while (at >= 0 && goesOn(code, at)) at = code.indexOf(word, at + 1);
    return at >= 0 && code !== word;
  };
  return [{ word, reach: length < MIN_FRAGMENT ? Reach.completions : Reach.inside, accepts }];
}
