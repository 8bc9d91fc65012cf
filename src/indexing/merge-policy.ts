// Only neighbours merge, so segments stay in write order, and an address tells which of two writes came first.
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { countLive, MAX_WEIGHT, type Slot } from '../storage/segment.js';

/** This many segments of a size merge into one of the next size, so a document is rewritten about once per tier. */
const TIER_WIDTH = 8;
/** The most segments in one background merge. It keeps the search for the best one linear in their number. */
const MOST_MERGED = 8 * TIER_WIDTH;
/** A segment is rewritten once this share of it is dead. */
const DEAD_SHARE = 0.15;
/** Writes wait while this share of the index is dead, which holds it to 1.25 times its fresh size, plus one merge. */
const MOST_DEAD_SHARE = 0.2;
/** Writes also wait while there are more small segments than this. */
const MOST_SMALL_SEGMENTS = 5 * TIER_WIDTH;

export function liveWeight({ part, liveCount }: Slot): number {
  return (part.weight * liveCount) / part.count;
}

/** How much of one segment the live documents would fill, by number or by weight. */
function fullness(slot: Slot): number {
  return Math.max(slot.liveCount / SEGMENT_CAPACITY, liveWeight(slot) / MAX_WEIGHT);
}

/** Where the longest run from `start` that fits one segment ends. It holds at least one, and at most `most`. */
function endOfRun(slots: readonly Slot[], start: number, most: number): number {
  let documents = slots[start].liveCount;
  let weight = liveWeight(slots[start]);
  let end = start + 1;
  for (; end < slots.length && end - start < most; end++) {
    documents += slots[end].liveCount;
    weight += liveWeight(slots[end]);
    if (documents > SEGMENT_CAPACITY || weight > MAX_WEIGHT) break;
  }
  return end;
}

/** The cheapest run that is worth merging now, if any. */
export function nextMerge(slots: readonly Slot[]): Slot[] | undefined {
  let best: { start: number; end: number; cost: number } | undefined;
  for (let start = 0; start < slots.length; start++) {
    const furthest = endOfRun(slots, start, MOST_MERGED);
    let total = 0;
    let largest = 0;
    for (let end = start + 1; end <= furthest; end++) {
      const width = end - start;
      total += fullness(slots[end - 1]);
      largest = Math.max(largest, fullness(slots[end - 1]));
      const isTier = width >= TIER_WIDTH && largest <= total / 3;
      // Segments too large to form a tier merge when no later write could join them.
      const isClosed = width > 1 && end === furthest && end < slots.length && largest <= total * 0.7;
      const isWasteful = width === 1 && slots[start].liveCount < slots[start].part.count * (1 - DEAD_SHARE);
      // Little to rewrite, and many segments fewer afterwards.
      const cost = total / width ** 2;
      if ((isTier || isClosed || isWasteful) && (!best || cost < best.cost)) best = { start, end, cost };
    }
  }
  return best && slots.slice(best.start, best.end);
}

/** Runs that leave no dead document and the fewest segments. */
export function compaction(slots: readonly Slot[]): Slot[][] {
  const runs: Slot[][] = [];
  for (let start = 0; start < slots.length; ) {
    const end = endOfRun(slots, start, slots.length);
    if (end - start > 1 || slots[start].live !== null) runs.push(slots.slice(start, end));
    start = end;
  }
  return runs;
}

/** Whether small segments or dead documents have piled up so far that writes should wait for merges. */
export function isBehind(slots: readonly Slot[]): boolean {
  const written = slots.reduce((sum, { part }) => sum + part.count, 0);
  if (countLive(slots) < written * (1 - MOST_DEAD_SHARE)) return true;
  if (slots.length <= MOST_SMALL_SEGMENTS) return false;
  return slots.filter((slot) => fullness(slot) < 1 / TIER_WIDTH).length > MOST_SMALL_SEGMENTS;
}
