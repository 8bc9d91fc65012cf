import { countCommonBits, intersect, isEmpty } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import { CACHED_RANGES } from '../../../storage/values/range-finder.js';
import { placesWithin } from '../../execute/filter.js';
import type { Bound } from '../../parse/where.js';
import { Groups } from '../groups/groups.js';

const RANGES_PER_STEP = 64;
const NO_DOCUMENTS: Bitmap = new Uint32Array();

type Ranges = readonly (readonly Bound[])[];

/** The column of a segment that has matches, and those. */
interface Column {
  readonly position: number;
  readonly values: DocValues;
  readonly matches: Bitmap;
}

/** Every page of a shop asks for the same ranges, so their bitmaps are kept, unless they would crowd each other out. */
const keepsBitmaps = (ranges: Ranges): boolean => ranges.length < CACHED_RANGES;

function* countDocuments(columns: readonly Column[], ranges: Ranges): Steps<number[]> {
  const counts = ranges.map(() => 0);
  for (const { values, matches } of columns) {
    for (let at = 0; at < ranges.length; at++) {
      const [from, to] = placesWithin(values, ranges[at]);
      counts[at] += keepsBitmaps(ranges)
        ? countCommonBits(yield* values.ranges.shared(from, to), matches)
        : yield* values.ranges.countAmong(from, to, matches);
      if (at % RANGES_PER_STEP === 0) yield;
    }
  }
  return counts;
}

function* countGroups(columns: readonly Column[], ranges: Ranges, groups: Groups): Steps<number[]> {
  const counts: number[] = [];
  for (const bounds of ranges) {
    const within = groups.bySegment.map(() => NO_DOCUMENTS);
    for (const { position, values, matches } of columns) {
      const [from, to] = placesWithin(values, bounds);
      if (from === to) continue;
      const inRange = yield* keepsBitmaps(ranges) ? values.ranges.shared(from, to) : values.ranges.find(from, to);
      within[position] = intersect(matches.slice(), inRange);
    }
    counts.push(within.every((bits) => bits === NO_DOCUMENTS) ? 0 : yield* groups.count(within));
    yield;
  }
  return counts;
}

/** How many of some documents, or of their groups by the field `distinct`, have a value in each range. */
export function* countInRanges(
  snapshot: Snapshot,
  field: number,
  documents: readonly Bitmap[],
  ranges: Ranges,
  distinct: number | undefined,
): Steps<number[]> {
  const columns: Column[] = [];
  for (const [position, matches] of documents.entries())
    if (!isEmpty(matches))
      columns.push({ position, values: yield* snapshot.segments[position].records.values(field), matches });
  if (distinct === undefined) return yield* countDocuments(columns, ranges);
  return yield* countGroups(columns, ranges, yield* Groups.of(snapshot, distinct));
}
