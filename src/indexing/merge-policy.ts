// Only neighbours merge, so segments stay in write order, and an address tells which of two writes came first.
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { countLive, MAX_CHARACTERS, MAX_STORED_BYTES, type SegmentView } from '../storage/segment.js';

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

export function liveCharacters({ segment, liveCount }: SegmentView): number {
  return (segment.characters * liveCount) / segment.count;
}

function liveStoredBytes({ segment, liveCount }: SegmentView): number {
  return (segment.storedBytes * liveCount) / segment.count;
}

/** How much of one segment the live documents would fill: by number, by characters or by stored bytes. */
function fullness(view: SegmentView): number {
  return Math.max(
    view.liveCount / SEGMENT_CAPACITY,
    liveCharacters(view) / MAX_CHARACTERS,
    liveStoredBytes(view) / MAX_STORED_BYTES,
  );
}

/** Where the longest run from `start` that fits one segment ends. It holds at least one, and at most `most`. */
function endOfRun(views: readonly SegmentView[], start: number, most: number): number {
  let documents = views[start].liveCount;
  let characters = liveCharacters(views[start]);
  let storedBytes = liveStoredBytes(views[start]);
  let end = start + 1;
  for (; end < views.length && end - start < most; end++) {
    documents += views[end].liveCount;
    characters += liveCharacters(views[end]);
    storedBytes += liveStoredBytes(views[end]);
    if (documents > SEGMENT_CAPACITY || characters > MAX_CHARACTERS || storedBytes > MAX_STORED_BYTES) break;
  }
  return end;
}

/** The cheapest run that is worth merging now, if any. */
export function nextMerge(views: readonly SegmentView[]): SegmentView[] | undefined {
  let best: { start: number; end: number; cost: number } | undefined;
  for (let start = 0; start < views.length; start++) {
    const furthest = endOfRun(views, start, MOST_MERGED);
    let total = 0;
    let largest = 0;
    for (let end = start + 1; end <= furthest; end++) {
      const width = end - start;
      total += fullness(views[end - 1]);
      largest = Math.max(largest, fullness(views[end - 1]));
      const isTier = width >= TIER_WIDTH && largest <= total / 3;
      // Segments too large to form a tier merge when no later write could join them.
      const isClosed = width > 1 && end === furthest && end < views.length && largest <= total * 0.7;
      const isWasteful = width === 1 && views[start].liveCount < views[start].segment.count * (1 - DEAD_SHARE);
      // Little to rewrite, and many segments fewer afterwards.
      const cost = total / width ** 2;
      if ((isTier || isClosed || isWasteful) && (!best || cost < best.cost)) best = { start, end, cost };
    }
  }
  return best && views.slice(best.start, best.end);
}

/** Runs that leave no dead document, no old format and the fewest segments. */
export function compaction(views: readonly SegmentView[]): SegmentView[][] {
  const runs: SegmentView[][] = [];
  for (let start = 0; start < views.length; ) {
    const end = endOfRun(views, start, views.length);
    if (end - start > 1 || views[start].live !== null || views[start].segment.isOld) runs.push(views.slice(start, end));
    start = end;
  }
  return runs;
}

/** Whether small segments or dead documents have piled up so far that writes should wait for merges. */
export function isBehind(views: readonly SegmentView[]): boolean {
  const written = views.reduce((sum, { segment }) => sum + segment.count, 0);
  if (countLive(views) < written * (1 - MOST_DEAD_SHARE)) return true;
  if (views.length <= MOST_SMALL_SEGMENTS) return false;
  return views.filter((view) => fullness(view) < 1 / TIER_WIDTH).length > MOST_SMALL_SEGMENTS;
}
