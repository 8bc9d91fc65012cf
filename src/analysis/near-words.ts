// Which words lie near a misspelt one.

import { fromByteString } from '../platform/bytes.js';
import { MAX_SPELLING_LENGTH, Reach } from './constants.js';
import { respell, skeleton, withinEdits } from './spelling.js';
import { pointsOf } from './unicode.js';
import type { KeyedWord } from './word-keys.js';

/** Each of these takes a byte string. */
export type WordTest = (word: string) => boolean;

export function soundTest(query: KeyedWord): WordTest {
  if (query.soundKey() === undefined) return () => false;
  const sounds = respell(query.bytes);
  return (word) => {
    const other = word.length >= 3 && word.length <= MAX_SPELLING_LENGTH ? respell(word) : '';
    return skeleton(other) === skeleton(sounds) && withinEdits(pointsOf(sounds), pointsOf(other), 2);
  };
}

export function editTest(query: KeyedWord, edits: number): WordTest {
  const points = pointsOf(fromByteString(query.bytes));
  const start = edits > 1 ? query.prefix(1) : '';
  return (word) =>
    word.startsWith(start) && withinEdits(points, pointsOf(fromByteString(word)), edits) && query.another(word).isSpelt;
}

/** For a reach from `Reach.oneEdit` on. */
export function nearTest(query: KeyedWord, reach: number): WordTest {
  const tests: WordTest[] = [];
  if (reach & Reach.oneEdit) tests.push(editTest(query, 1));
  if (reach & Reach.twoEdits) tests.push(editTest(query, 2));
  const sounds = reach & Reach.sound ? soundTest(query) : undefined;
  if (sounds) tests.push(sounds);
  return (word) => query.isSpelt && tests.some((test) => test(word));
}
