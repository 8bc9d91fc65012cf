// What analyser 3 reads in the signs between words. native/analysis/signs.h is the twin of this file.
import { FULL_WIDTH_OFFSET, Kind, MAX_FRACTION_DIGITS, MAX_OPERATOR_LENGTH, Trait } from './constants.js';
import type { FoldedText } from './fold.js';
import { textOf } from './unicode.js';

const SIGNS = '!#$%&*+-./:<=>?@^|~';
const IS_SIGN = Uint8Array.from({ length: 128 }, (_, point) => Number(SIGNS.includes(String.fromCharCode(point))));
const [HYPHEN, DOT, SLASH, COLON, AT, FRACTION_SLASH] = [0x2d, 0x2e, 0x2f, 0x3a, 0x40, 0x2044];
const IN_URL_OR_TAG = /:\/\/|<\/|\/>|></;

export const isSign = (point: number): boolean => point < 128 && IS_SIGN[point] === 1;

/** The word that stands for the `@` of an address. */
export const AT_SIGN = '＠';

/** Whether a word is an operator, or `AT_SIGN`. */
export const isFullWidth = (word: string): boolean => isSign(word.charCodeAt(0) - FULL_WIDTH_OFFSET);

/** As it was written. Any other word is its own. */
export const signsOf = (word: string): string => (isFullWidth(word) ? word.normalize('NFKC') : word);

export function isAddressSign(text: FoldedText, at: number): boolean {
  return text.points[at] === AT && followsWord(text, at) && text.kindAt(at + 1) === Kind.letter;
}

function followsWord(text: FoldedText, at: number): boolean {
  const kind = at > 0 ? text.kindAt(at - 1) : Kind.separator;
  return kind !== Kind.separator && kind !== Kind.link;
}

/** Where the hyphens of a flag start, in a run of signs that a letter follows. It is `end` if there are none. */
export function flagStart(text: FoldedText, start: number, end: number): number {
  if (text.kindAt(end) !== Kind.letter || text.points[end - 1] !== HYPHEN) return end;
  const first = end - start > 1 && text.points[end - 2] === HYPHEN ? end - 2 : end - 1;
  // Two hyphens before a capital are a dash, as before the author of a quotation.
  const isDash = first === end - 2 && text.traits[end] & Trait.upper;
  return isDash || (first === start && followsWord(text, start)) ? end : first;
}

/** Where the operator ends that a run of signs is. It is `start` if the run is punctuation or markup. */
export function operatorEnd(text: FoldedText, start: number, runEnd: number): number {
  const last = text.points[runEnd - 1];
  const endsSentence = runEnd - start > 2 && (last === DOT || last === COLON) && text.points[runEnd - 2] !== last;
  const end = runEnd - Number(endsSentence);
  if (end - start < 2 || end - start > MAX_OPERATOR_LENGTH) return start;
  const signs = textOf(text.points, start, end);
  const isTrailing = text.kindAt(runEnd) !== Kind.letter && /^[.!?:]+$/.test(signs);
  const isDash = signs.endsWith('--') && (followsWord(text, start) || text.kindAt(runEnd) === Kind.letter);
  return IN_URL_OR_TAG.test(signs) || isDash || (isTrailing && followsWord(text, start)) ? start : end;
}

export function digitsEnd(text: FoldedText, start: number): number {
  let end = start;
  while (text.kindAt(end) === Kind.digit) end++;
  return end;
}

/** Whether a slash stands between two digits. */
function divides(text: FoldedText, at: number): boolean {
  const isSlash = text.pointAt(at) === SLASH || text.pointAt(at) === FRACTION_SLASH;
  return isSlash && at > 0 && text.kindAt(at - 1) === Kind.digit && text.kindAt(at + 1) === Kind.digit;
}

/** Where the fraction ends that starts with a chain: `1/2` or `1-1/2`, and no date. It is `start` if there is none. */
export function fractionEnd(text: FoldedText, start: number, chainEnd: number): number {
  if (!divides(text, chainEnd) || divides(text, start - 1)) return start;
  const wholeEnd = digitsEnd(text, start);
  const numerator = text.points[wholeEnd] === HYPHEN ? wholeEnd + 1 : start;
  const end = digitsEnd(text, chainEnd + 1);
  const longest = Math.max(wholeEnd - start, chainEnd - numerator, end - chainEnd - 1);
  return digitsEnd(text, numerator) === chainEnd && longest <= MAX_FRACTION_DIGITS && !divides(text, end) ? end : start;
}
