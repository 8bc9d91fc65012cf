import { countCommonBits, intersect, isEmpty } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import { CACHED_RANGES } from '../../../storage/values/range-finder.js';
import { placesWithin } from '../../execute/filter.js';
import type { Matches } from '../../execute/matches.js';
import type { RangeFacet } from '../../request.js';
import type { SearchResult } from '../../results.js';
import type { Work } from '../../work.js';
import type { Collector } from '../collector.js';
import { Groups } from '../groups/groups.js';
import { SummaryCollector } from '../summary.js';

const RANGES_PER_STEP = 64;
const NO_DOCUMENTS: Bitmap = new Uint32Array();

/** The column of a segment that has matches, and those. */
interface Column {
  readonly position: number;
  readonly values: DocValues;
  readonly matches: Bitmap;
}

/** How many matches, or groups of them, have a value in each of some ranges. */
export class RangeFacetCollector extends SummaryCollector<RangeFacet> implements Collector<number[]> {
  *collect(matches: Matches): Work<number[]> {
    const { snapshot } = matches;
    const columns: Column[] = [];
    for (const [position, bits] of (yield* this.documentsOf(matches)).entries()) {
      if (isEmpty(bits)) continue;
      const values = yield* snapshot.views[position].segment.records.values(this.summary.field);
      columns.push({ position, values, matches: bits });
    }
    if (this.distinct === undefined) return yield* this.countDocuments(columns);
    return yield* this.countGroups(columns, yield* Groups.of(snapshot, this.distinct));
  }

  present(counts: number[], result: SearchResult<unknown>): undefined {
    const facet = this.summary.ranges.map(({ name }, at) => ({ value: name, count: counts[at] }));
    result.facets = this.addedTo(result.facets, facet);
  }

  /** Every page of a shop asks for the same ranges, so their bitmaps are kept, unless they would crowd each other out. */
  private get keepsBitmaps(): boolean {
    return this.summary.ranges.length < CACHED_RANGES;
  }

  private *countDocuments(columns: readonly Column[]): Steps<number[]> {
    const { ranges } = this.summary;
    const counts = ranges.map(() => 0);
    for (const { values, matches } of columns) {
      for (let at = 0; at < ranges.length; at++) {
        const [from, to] = placesWithin(values, ranges[at].bounds);
        counts[at] += this.keepsBitmaps
          ? countCommonBits(yield* values.ranges.shared(from, to), matches)
          : yield* values.ranges.countAmong(from, to, matches);
        if (at % RANGES_PER_STEP === 0) yield;
      }
    }
    return counts;
  }

  private *countGroups(columns: readonly Column[], groups: Groups): Steps<number[]> {
    const counts: number[] = [];
    for (const { bounds } of this.summary.ranges) {
      const within = groups.bySegment.map(() => NO_DOCUMENTS);
      for (const { position, values, matches } of columns) {
        const [from, to] = placesWithin(values, bounds);
        if (from === to) continue;
        const inRange = yield* this.keepsBitmaps ? values.ranges.shared(from, to) : values.ranges.find(from, to);
        within[position] = intersect(matches.slice(), inRange);
      }
      counts.push(yield* groups.count(within));
    }
    return counts;
  }
}
