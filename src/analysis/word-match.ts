import { Anchor, MIN_FRAGMENT, Reach, SHORTEST_STEM } from './constants.js';
import { ANY_LATIN_ENDING } from './endings.js';

/** The shortest prefix that a word's forms share with it, in code points. */
function shortestPrefix(length: number, reach: number): number {
  if (!(reach & Reach.forms)) return length;
  return Math.min(length, Math.max(length <= 4 ? 3 : 4, Math.ceil(length / 2)));
}

/**
 * Whether a byte string may be a shortest stem and an ending. Thousands of words can start with the same three letters,
 * and this rules out nearly all before their statistics are read. Only a start in ASCII is judged.
 */
function mayBeInflected(word: string): boolean {
  for (let at = 0; at <= SHORTEST_STEM; at++) if (word.charCodeAt(at) >= 0x80) return true;
  const isDoubled = word[SHORTEST_STEM] === word[SHORTEST_STEM - 1];
  return (
    ANY_LATIN_ENDING.has(word.slice(SHORTEST_STEM)) ||
    (isDoubled && ANY_LATIN_ENDING.has(word.slice(SHORTEST_STEM + 1)))
  );
}

/** How many code points of a query word start all the words that it reaches by their starts. `query` is a byte string. */
export function searchedPrefix(query: string, length: number, reach: number): number {
  const shortest = shortestPrefix(length, reach);
  return shortest === SHORTEST_STEM && !mayBeInflected(query) ? length : shortest;
}

/** Whether a query word of `length` reaches a word of `otherLength`, when the two start with `shared` code points. */
function reachesByPrefix(length: number, otherLength: number, shared: number, reach: number): boolean {
  if (shared < shortestPrefix(length, reach)) return false;
  // No ending is longer than five letters, and thousands of words may start with the same three.
  if (shared < length && shared === SHORTEST_STEM && otherLength > SHORTEST_STEM + 5) return false;
  if (shared < length) return shared * 10 >= Math.min(length, otherLength) * 7;
  if (otherLength === length || reach & Reach.completions) return true;
  if (reach === Reach.exact) return false;
  // Three letters reach `running` from `run`, but not `carpenter` from `car`.
  return length >= MIN_FRAGMENT || ((reach & Reach.forms) > 0 && length === 3 && otherLength <= 7);
}

export function reachesInside(length: number, reach: number): boolean {
  return (reach & Reach.inside) > 0 && length >= MIN_FRAGMENT;
}

/** The number of code points in the first `end` bytes of a byte string. */
export function countPoints(bytes: string, end: number): number {
  let count = 0;
  for (let at = 0; at < end; at++) if ((bytes.charCodeAt(at) & 0xc0) !== 0x80) count++;
  return count;
}

export interface Overlap {
  readonly shared: number;
  readonly anchors: number;
}

/** How a query word matches a word of a document, if it does. Both are byte strings. */
export function overlapOf(query: string, word: string, reach: number): Overlap | undefined {
  const queryLength = countPoints(query, query.length);
  const length = countPoints(word, word.length);
  let same = 0;
  while (same < query.length && same < word.length && query.charCodeAt(same) === word.charCodeAt(same)) same++;
  while (same > 0 && same < query.length && (query.charCodeAt(same) & 0xc0) === 0x80) same--;
  const shared = countPoints(query, same);
  if (shared < queryLength && reachesInside(queryLength, reach) && word.includes(query)) {
    return { shared: queryLength, anchors: word.endsWith(query) ? Anchor.end : 0 };
  }
  if (!reachesByPrefix(queryLength, length, shared, reach)) return undefined;
  const needsEndings = shared === SHORTEST_STEM && (shared < queryLength || !(reach & Reach.completions));
  if (needsEndings && !(mayBeInflected(word) && mayBeInflected(query))) return undefined;
  return { shared, anchors: query === word ? Anchor.both : Anchor.start };
}

/** Whether a query word matches no word but itself. */
export function reachesOnlyItself(length: number, reach: number): boolean {
  return reach === Reach.exact || (length < 3 && !(reach & Reach.completions));
}
