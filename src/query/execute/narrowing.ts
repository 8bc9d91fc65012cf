import type { Steps } from '../../scheduling/pacing.js';
import { type SegmentView, viewOf } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Filter } from '../parse/where.js';
import { passing } from './filter.js';

/**
 * The snapshot of a scope: only the documents that pass are live in it. To everything that reads it, the others are as if
 * removed. The caller holds `whole` meanwhile, and must release the result.
 */
export function* narrowed(whole: Snapshot, filter: Filter): Steps<Snapshot> {
  const key = JSON.stringify(filter);
  const known = whole.partNamed(key);
  if (known) return known;
  const views: SegmentView[] = [];
  for (const view of whole.views) {
    const inside = viewOf(view.segment, yield* passing(filter, view));
    if (inside.liveCount > 0) views.push(inside);
    yield;
  }
  return whole.partNamed(key) ?? whole.addPart(key, views);
}
