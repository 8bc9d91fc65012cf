import type { Matches } from '../../execute/matches.js';
import type { RangeFacet } from '../../request.js';
import type { SearchResult } from '../../results.js';
import type { Work } from '../../work.js';
import type { Collector } from '../collector.js';
import { SummaryCollector } from '../summary.js';
import { countInRanges } from './range-counts.js';

/** How many matches, or groups of them, have a value in each of some ranges. */
export class RangeFacetCollector extends SummaryCollector<RangeFacet> implements Collector<number[]> {
  *collect(matches: Matches): Work<number[]> {
    const { field, ranges } = this.summary;
    const documents = yield* this.documentsOf(matches);
    return yield* countInRanges(
      matches.snapshot,
      field,
      documents,
      ranges.map(({ bounds }) => bounds),
      this.distinct,
    );
  }

  present(counts: number[], result: SearchResult<unknown>): undefined {
    const facet = this.summary.ranges.map(({ name }, at) => ({ value: name, count: counts[at] }));
    result.facets = this.addedTo(result.facets, facet);
  }
}
