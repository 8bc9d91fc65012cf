// A spelling word records the accents that folding dropped from a word: `tür` has `~tur~180`. From analyser 3
// on it records a plus too: `S24+` has `~s24~+`.

import { MAX_SPELLING_LENGTH, MAX_WORD_LENGTH } from './constants.js';
import type { FoldedText } from './fold.js';
import { textOf } from './unicode.js';

/** Starts a spelling word, and ends the folded word inside it. No other word holds this character. */
export const SPELLING_MARK = '~';

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const ENTRY_LENGTH = 3;

/**
 * Three digits: the letter's position, the number of its lowest accent, and the sum of the numbers of the others.
 * No composed letter has more than two accents, so the sum is nearly always one accent or none.
 */
function entryOf(position: number, accents: number): string {
  const lowest = 32 - Math.clz32(accents & -accents);
  let others = 0;
  for (let bit = lowest; accents >> bit !== 0; bit++) if ((accents >> bit) & 1) others += bit + 1;
  return DIGITS[position] + DIGITS[lowest] + DIGITS[others % DIGITS.length];
}

/** The spelling word of the word from `start` up to `end`, if it has one. It keeps as many entries as a word holds. */
export function spellingWord(
  { points, accents }: FoldedText,
  start: number,
  end: number,
  hasPlus: boolean,
): string | undefined {
  if (end - start > MAX_SPELLING_LENGTH) return undefined;
  const room = MAX_WORD_LENGTH - (end - start) - 2 - Number(hasPlus);
  let entries = '';
  for (let at = start; at < end && entries.length + ENTRY_LENGTH <= room; at++) {
    if (accents[at] !== 0) entries += entryOf(at - start, accents[at]);
  }
  if (hasPlus) entries += '+';
  return entries === '' ? undefined : SPELLING_MARK + textOf(points, start, end) + SPELLING_MARK + entries;
}

/** The folded word inside a spelling word. Any other word is its own. */
export function foldedWordOf(word: string): string {
  return word.startsWith(SPELLING_MARK) ? word.split(SPELLING_MARK)[1] : word;
}

/** Whether a spelling word records an accent on the letter at this position. */
export function hasAccentAt(spelling: string, position: number): boolean {
  for (let at = spelling.lastIndexOf(SPELLING_MARK) + 1; at < spelling.length; at += ENTRY_LENGTH)
    if (spelling[at] === DIGITS[position]) return true;
  return false;
}
