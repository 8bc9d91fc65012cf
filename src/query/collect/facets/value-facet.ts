import { countBits } from '../../../engine/bitmap.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import { fromValue } from '../../../schema/values.js';
import type { Matches } from '../../execute/matches.js';
import type { ValueFacet } from '../../request.js';
import type { SearchResult } from '../../results.js';
import type { Work } from '../../work.js';
import type { Collector } from '../collector.js';
import { GroupCounter } from '../groups/group-counter.js';
import { SummaryCollector } from '../summary.js';
import type { Tally } from './facet-bounds.js';
import { mostFrequent, type ValueCount } from './most-frequent.js';
import { WordStart } from './word-start.js';

function keepStarting({ dictionary, counts }: Tally, start: WordStart): Steps<void> {
  return inSteps(0, counts.length, HEAVY_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++)
      if (counts[ordinal] > 0 && !start.isIn(dictionary.at(ordinal) as string)) counts[ordinal] = 0;
  });
}

/** The most frequent values of one field among the matches. Equal counts go to the lesser value. */
export class ValueFacetCollector extends SummaryCollector<ValueFacet> implements Collector<ValueCount[]> {
  *collect(matches: Matches): Work<ValueCount[]> {
    const { field, limit, startsWith } = this.summary;
    const { snapshot } = matches;
    const documents = yield* this.documentsOf(matches);
    const sizes = documents.map(countBits);
    const byGroups =
      this.distinct === undefined ? undefined : yield* GroupCounter.of(snapshot, field, this.distinct, sizes);
    const start = startsWith === undefined ? undefined : new WordStart(startsWith);
    const tallies: Tally[] = [];
    for (const [position, { segment }] of snapshot.views.entries()) {
      const size = sizes[position];
      if (size === 0) continue;
      const values = yield* segment.records.values(field);
      const counts = yield* byGroups?.count(position, documents[position]) ?? values.count(documents[position], size);
      const mostValues = values.isSingleValued ? Math.min(size, counts.length) : counts.length;
      const tally = { dictionary: values.dictionary, counts, bounds: counts, mostValues };
      if (start) yield* keepStarting(tally, start);
      tallies.push(tally);
      yield;
    }
    return yield* mostFrequent(tallies, limit);
  }

  present(counts: ValueCount[], result: SearchResult<unknown>): undefined {
    const facet = counts.map(([value, count]) => ({ value: fromValue(this.type, value), count }));
    result.facets = this.addedTo(result.facets, facet);
  }
}
