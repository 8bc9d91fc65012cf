// Which segments get one word list together. Sizes are in bytes of the segments' words, which is what making a list reads.
import type { Segment } from '../segment.js';
import type { WordList } from './word-list.js';

/** It bounds the memory that making a list takes. */
const MOST_BYTES = 64 * 2 ** 20;
/** A list is made anew with the smaller ones, once it is no more than this many times as large as they are together. */
const RATIO = 2;

/** A list is made anew once it has lost one in this many of its segments, since it then adds up their counts slowly. */
const SEGMENTS_PER_LOSS = 16;
/** From this size on, a list is kept in a file, and a writer makes it without waiting for a search. */
export const [LEAST_SAVED, LEAST_EAGER] = [2 ** 15, 2 ** 19];

type Listable = Pick<Segment, 'index'>;

export const bytesOfWords = (segments: readonly Listable[]): number =>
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

/** Those that a commit names. No new file may hold the words of a segment that is gone, since it may have been erased. */
export function savedLists(segments: readonly Segment[]): Map<WordList, number[]> {
  const isSaved = ([list, positions]: [WordList, number[]]): boolean =>
    list.entry !== undefined || (list.deservesFile && !positions.includes(-1));
  return new Map([...listsOf(segments)].filter(isSaved));
}

/** Neighbours, in as few groups as there can be if each is to have one list. */
export function groupsThatFit<Item extends Listable>(segments: readonly Item[]): Item[][] {
  const groups: Item[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const segment of segments) {
    bytes += segment.index.wordBytes;
    if (bytes > MOST_BYTES) {
      groups.push([]);
      bytes = segment.index.wordBytes;
    }
    groups[groups.length - 1].push(segment);
  }
  return groups;
}

/** A list for each of these leaves as few as there can be, and none with the words of a segment that is gone. */
export function groupsToListAfresh(segments: readonly Segment[]): Segment[][] {
  const hasOwnList = (group: readonly Segment[]): boolean =>
    group.every(({ listed }) => listed?.list === group[0].listed?.list && listed?.list.segmentCount === group.length);
  return groupsThatFit(segments).filter(
    (group) => group.some(({ index, listed }) => listed || index.wordBytes > 0) && !hasOwnList(group),
  );
}

/**
 * The segments that have no list, and those of the lists that are worth making anew with them, up to `mostRelisted`
 * bytes. So a few lists serve any number of segments, and a word is listed again only a few times.
 */
export function nextListing(segments: readonly Segment[], mostRelisted: number): Segment[] {
  const [chosen = []] = groupsThatFit(segments.filter(({ listed }) => !listed));
  const groups = Array.from(listsOf(segments), ([list, positions]) => {
    const members = positions.flatMap((position) => segments[position] ?? []);
    const lost = positions.length - members.length;
    const isWasteful = list.entry ? lost * SEGMENTS_PER_LOSS >= positions.length : lost > 0;
    return { members, bytes: bytesOfWords(members), isWasteful };
  }).sort((a, b) => a.bytes - b.bytes);
  let bytes = bytesOfWords(chosen);
  const most = Math.min(MOST_BYTES, bytes + mostRelisted);
  let taken = 0;
  for (const [at, group] of groups.entries()) {
    if (bytes + group.bytes > most) break;
    if (group.isWasteful || (group.bytes <= RATIO * bytes && at + chosen.length > 0)) taken = at + 1;
    bytes += group.bytes;
  }
  // A wasteful list may be too large to be made anew with the smaller ones.
  const alone = groups.filter((group) => group.isWasteful && group.bytes <= mostRelisted).slice(0, 1);
  const relisted = taken + chosen.length > 0 ? groups.slice(0, taken) : alone;
  const all = new Set([...chosen, ...relisted.flatMap(({ members }) => members)]);
  return segments.filter((segment) => all.has(segment));
}
