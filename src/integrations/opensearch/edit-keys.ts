// A cluster cannot sieve its words, so it files each under its parts. A word has one more part than it may have edits, with
// a letter left out between parts. So no edit, not even a swap, touches two of them, and one part always survives.
import { Reach } from '../../analysis/constants.js';
import type { KeyedWord } from '../../analysis/word-keys.js';

const LEAST_WITH_TWO_EDITS = 6;

/** The key of one part of a word of `length` code points, read `shift` places along in this word. */
function partKey(word: KeyedWord, length: number, edits: number, part: number, shift: number): number[] {
  const start = Math.floor((part * (length + 1)) / (edits + 1)) + shift;
  const end = Math.floor(((part + 1) * (length + 1)) / (edits + 1)) - 1 + shift;
  return start < 0 || end > word.length ? [] : [word.key(length * 8 + edits * 2 + part - 2, word.slice(start, end))];
}

/** All that a word is filed under. */
export function keysOf(word: KeyedWord): number[] {
  const keys: number[] = [];
  const addParts = (): void => {
    for (let edits = 1; edits <= (word.length >= LEAST_WITH_TWO_EDITS ? 2 : 1); edits++)
      for (let part = 0; part <= edits; part++) keys.push(...partKey(word, word.length, edits, part, 0));
  };
  word.forEachKey((key) => keys.push(key), addParts);
  return keys;
}

function keysWithin(query: KeyedWord, edits: number): number[] {
  const keys: number[] = [];
  for (let length = Math.max(3 * edits, query.length - edits); length <= query.length + edits; length++) {
    for (let part = 0; part <= edits; part++) {
      // The first part cannot move, and the last moves with the end of the word.
      const least = part === 0 ? 0 : part === edits ? query.length - length : -1;
      const most = part === 0 || part === edits ? least : 1;
      for (let shift = least; shift <= most; shift++) keys.push(...partKey(query, length, edits, part, shift));
    }
  }
  return keys;
}

/** Those of the words that a reach from `Reach.oneEdit` on may find. */
export function keysNear(query: KeyedWord, reach: number): number[] {
  if (!query.isSpelt) return [];
  const sound = reach & Reach.sound ? query.soundKey() : undefined;
  return [
    ...(reach & Reach.oneEdit ? keysWithin(query, 1) : []),
    ...(reach & Reach.twoEdits ? keysWithin(query, 2) : []),
    ...(sound === undefined ? [] : [sound]),
  ];
}
