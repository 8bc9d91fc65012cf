// Only neighbours merge, so segments stay in write order, and an address tells which of two writes came first.
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { countLive, MAX_WEIGHT, type Slot } from './part.js';

/** This many segments of a size merge into one of the next size, so a document is rewritten about once per tier. */
const TIER_WIDTH = 8;
/** A segment is rewritten once this share of it is dead. */
const DEAD_SHARE = 0.15;
/** Writes wait while this share of the index is dead, which holds it to 1.25 times its fresh size, plus one merge. */
const MOST_DEAD_SHARE = 0.2;

/** How much of one segment the live documents would fill, by number or by weight. */
function fullness({ part, liveCount }: Slot): number {
  return Math.max(liveCount / SEGMENT_CAPACITY, (part.weight * liveCount) / part.count / MAX_WEIGHT);
}

function fitsOneSegment(run: readonly Slot[]): boolean {
  const weight = run.reduce((sum, { part, liveCount }) => sum + (part.weight * liveCount) / part.count, 0);
  return countLive(run) <= SEGMENT_CAPACITY && weight <= MAX_WEIGHT;
}

/** The longest run from `start` that fits one segment. */
function runFrom(slots: readonly Slot[], start: number): Slot[] {
  let end = start + 1;
  while (end < slots.length && fitsOneSegment(slots.slice(start, end + 1))) end++;
  return slots.slice(start, end);
}

/** The cheapest run that is worth merging now, if any. */
export function nextMerge(slots: readonly Slot[]): Slot[] | undefined {
  let best: { run: Slot[]; cost: number } | undefined;
  for (let start = 0; start < slots.length; start++) {
    const longest = runFrom(slots, start);
    let total = 0;
    let largest = 0;
    for (const [last, slot] of longest.entries()) {
      total += fullness(slot);
      largest = Math.max(largest, fullness(slot));
      const isTier = last + 1 >= TIER_WIDTH && largest <= total / 3;
      // Segments too large to form a tier merge when no later write could join them.
      const isClosed =
        last > 0 && last + 1 === longest.length && start + last + 1 < slots.length && largest <= total * 0.7;
      const isWasteful = last === 0 && slot.liveCount < slot.part.count * (1 - DEAD_SHARE);
      const cost = total / (last + 1) ** 2;
      if ((isTier || isClosed || isWasteful) && (!best || cost < best.cost))
        best = { run: longest.slice(0, last + 1), cost };
    }
  }
  return best?.run;
}

/** Runs that leave no dead document and the fewest segments. */
export function compaction(slots: readonly Slot[]): Slot[][] {
  const runs: Slot[][] = [];
  for (let start = 0; start < slots.length; start += runs[runs.length - 1].length) runs.push(runFrom(slots, start));
  return runs.filter((run) => run.length > 1 || run[0].live !== null);
}

/** Whether small segments or dead documents have piled up so far that writes should wait for merges. */
export function isBehind(slots: readonly Slot[]): boolean {
  const written = slots.reduce((sum, { part }) => sum + part.count, 0);
  if (countLive(slots) < written * (1 - MOST_DEAD_SHARE)) return true;
  return (
    slots.length > 5 * TIER_WIDTH && slots.filter((slot) => fullness(slot) < 1 / TIER_WIDTH).length > 5 * TIER_WIDTH
  );
}
