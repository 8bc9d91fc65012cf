import { subtract } from '../engine/bitmap.js';
import { passing } from '../query/execute/filter.js';
import type { Filter } from '../query/parse/where.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import { type IdSource, idSourceOf } from '../storage/records/id-table.js';
import { isLive, liveBits, type Segment, type SegmentView, viewOf, without } from '../storage/segment.js';

/** How many ids are looked up between two chances to pause. */
export const IDS_PER_STEP = 16384;

/** The live documents of a view whose ids the source has too. Their `positions` in the source go into that list. */
export function replacedIn(view: SegmentView, source: IdSource, positions?: number[]): number[] {
  const hashes = source.idHashes();
  const table = view.segment.ids;
  const replaced: number[] = [];
  for (let document = 0; document < hashes.length; document++) {
    const found = table.find(hashes[document], source, document);
    if (found < 0 || !isLive(view, found)) continue;
    replaced.push(found);
    positions?.push(document);
  }
  return replaced;
}

/** One segment at a time, so that its table stays in the cache. */
function* removeFrom(views: SegmentView[], source: IdSource): Steps<void> {
  for (const [position, view] of views.entries()) {
    if (view.liveCount > 0 && view.segment.unreadIds > 0) yield void view.segment.ids;
    if (view.liveCount > 0) views[position] = without(view, replacedIn(view, source));
    yield;
  }
}

export function* withoutIds(views: readonly SegmentView[], ids: readonly Id[]): Steps<SegmentView[]> {
  const result = [...views];
  for (let first = 0; first < ids.length; first += IDS_PER_STEP)
    yield* removeFrom(result, idSourceOf(ids.slice(first, first + IDS_PER_STEP)));
  return result;
}

/** The views without the documents whose ids are in any of the parts. */
export function* withoutReplaced(
  views: readonly SegmentView[],
  parts: readonly { readonly records: IdSource }[],
): Steps<SegmentView[]> {
  const result = [...views];
  for (const { records } of parts) yield* removeFrom(result, records);
  return result;
}

/** Views of new segments, in which only the last document of each id is live. */
export function* lastOfEachId(segments: readonly Segment[]): Steps<SegmentView[]> {
  const result: SegmentView[] = [];
  for (const segment of segments) {
    yield* removeFrom(result, segment.records);
    result.push(without(viewOf(segment), segment.ids.superseded));
    yield;
  }
  return result;
}

export function* withoutPassing(views: readonly SegmentView[], filter: Filter): Steps<SegmentView[]> {
  const result: SegmentView[] = [];
  for (const view of views) {
    if (result.length > 0) yield;
    const remaining = viewOf(view.segment, subtract(liveBits(view), yield* passing(filter, view)));
    result.push(remaining.liveCount === view.liveCount ? view : remaining);
  }
  return result;
}
