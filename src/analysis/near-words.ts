// Which words lie near a misspelt one: the keys that they are filed under, and the test that each must then pass.

import { fromByteString } from '../platform/bytes.js';
import { MAX_SPELLING_LENGTH, Nearness } from './constants.js';
import { respell, skeleton, withinEdits } from './spelling.js';
import { pointsOf } from './unicode.js';
import type { KeyedWord } from './word-keys.js';

/** A nearness is `Nearness.sound`, or a number of edits. */
export function keysNear(query: KeyedWord, nearness: number): number[] {
  if (!query.isSpelt) return [];
  const keys = nearness === Nearness.sound ? [query.soundKey()] : partKeys(query, nearness);
  return keys.filter((key) => key !== undefined);
}

function partKeys(query: KeyedWord, edits: number): (number | undefined)[] {
  const keys: (number | undefined)[] = [];
  for (let length = Math.max(3 * edits, query.length - edits); length <= query.length + edits; length++) {
    for (let part = 0; part <= edits; part++) {
      // The first part cannot move, and the last moves with the end of the word.
      const least = part === 0 ? 0 : part === edits ? query.length - length : -1;
      const most = part === 0 || part === edits ? least : 1;
      for (let shift = least; shift <= most; shift++) keys.push(query.partKey(length, edits, part, shift));
    }
  }
  return keys;
}

/**
 * A quick way to rule a word out, since an edit drops at most one letter. A letter's bit goes by the low five bits of its
 * code point, which are also those of its last byte.
 */
function lacksMore(bytes: string, letters: number, most: number): boolean {
  let lacking = letters;
  for (let at = 0; at < bytes.length; at++) lacking &= ~(1 << bytes.charCodeAt(at));
  for (let dropped = 0; dropped < most; dropped++) lacking &= lacking - 1;
  return lacking !== 0;
}

/** The test takes a byte string. */
export function nearTest(query: KeyedWord, nearness: number): (word: string) => boolean {
  if (!query.isSpelt || (nearness === Nearness.sound && query.soundKey() === undefined)) return () => false;
  if (nearness === Nearness.sound) {
    const sounds = respell(query.bytes);
    return (word) => {
      const other = word.length >= 3 && word.length <= MAX_SPELLING_LENGTH ? respell(word) : '';
      return skeleton(other) === skeleton(sounds) && withinEdits(pointsOf(sounds), pointsOf(other), 2);
    };
  }
  const points = pointsOf(fromByteString(query.bytes));
  const letters = points.reduce((bits, point) => bits | (1 << point), 0);
  return (word) => {
    if (lacksMore(word, letters, nearness)) return false;
    const other = pointsOf(fromByteString(word));
    const isFiled = other.length >= 3 * nearness && other.length <= MAX_SPELLING_LENGTH;
    return isFiled && withinEdits(points, other, nearness) && query.another(word).isSpelt;
  };
}
