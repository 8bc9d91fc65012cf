// Which segments get one word list together. Sizes are in bytes of the segments' words, which is what making a list reads.
import type { Segment } from '../segment.js';
import type { WordList } from './word-list.js';

/** It bounds the memory that making a list takes. */
const MOST_BYTES = 64 * 2 ** 20;
/** A list is made anew with the smaller ones, once it is no more than this many times as large as they are together. */
const RATIO = 2;

export const bytesOfWords = (segments: readonly Segment[]): number =>
  segments.reduce((sum, { index }) => sum + index.wordBytes, 0);

/** Each list that serves any of the segments, with the position among them of each that it was made from, or -1. */
export function listsOf(segments: readonly Segment[]): Map<WordList, number[]> {
  const lists = new Map<WordList, number[]>();
  for (const [position, { listed }] of segments.entries()) {
    if (!listed) continue;
    const positions = lists.get(listed.list) ?? new Array<number>(listed.list.segmentCount).fill(-1);
    positions[listed.place] = position;
    lists.set(listed.list, positions);
  }
  return lists;
}

/** As many of the first as one list may take, and at least one. */
export function firstThatFit(segments: readonly Segment[]): Segment[] {
  let bytes = 0;
  return segments.filter(({ index }, at) => {
    bytes += index.wordBytes;
    return at === 0 || bytes <= MOST_BYTES;
  });
}

/**
 * The segments that have no list, and those of the lists that are worth making anew with them, up to `mostRelisted`
 * bytes. So a few lists serve any number of segments, and a word is listed again only a few times.
 */
export function nextListing(segments: readonly Segment[], mostRelisted: number): Segment[] {
  const chosen = firstThatFit(segments.filter(({ listed }) => !listed));
  const groups = Array.from(listsOf(segments).values(), (positions) => {
    const members = positions.flatMap((position) => segments[position] ?? []);
    return { members, bytes: bytesOfWords(members), isWasteful: members.length * 2 < positions.length };
  }).sort((a, b) => a.bytes - b.bytes);
  let bytes = bytesOfWords(chosen);
  const most = Math.min(MOST_BYTES, bytes + mostRelisted);
  let taken = 0;
  for (const [at, group] of groups.entries()) {
    if (bytes + group.bytes > most) break;
    if (group.isWasteful || (group.bytes <= RATIO * bytes && at + chosen.length > 0)) taken = at + 1;
    bytes += group.bytes;
  }
  const all = new Set([...chosen, ...groups.slice(0, taken).flatMap(({ members }) => members)]);
  return segments.filter((segment) => all.has(segment));
}
