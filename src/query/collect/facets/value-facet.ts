import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import { fromValue } from '../../../schema/values.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import type { Matches } from '../../execute/matches.js';
import type { ValueFacet } from '../../request.js';
import type { SearchResult } from '../../results.js';
import type { Work } from '../../work.js';
import type { Collector } from '../collector.js';
import { GroupCounter } from '../groups/group-counter.js';
import { SummaryCollector } from '../summary.js';
import { ValueNumbers } from '../value-numbers.js';
import { mostFrequent, type NumberedTally, type ValueCount } from './most-frequent.js';
import { type Tally, tallyOf, tallyOfCounts } from './tally.js';
import { WordStart } from './word-start.js';

function* startingWith(start: WordStart, { dictionary }: DocValues, { ordinals, counts }: Tally): Steps<Tally> {
  let size = 0;
  yield* inSteps(0, ordinals.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      if (!start.isIn(dictionary.at(ordinals[at]) as string)) continue;
      ordinals[size] = ordinals[at];
      counts[size++] = counts[at];
    }
  });
  return { ordinals: ordinals.subarray(0, size), counts };
}

/** The most frequent values of one field among the matches. Equal counts go to the lesser value. */
export class ValueFacetCollector extends SummaryCollector<ValueFacet> implements Collector<ValueCount[]> {
  *collect(matches: Matches): Work<ValueCount[]> {
    const { field, limit, startsWith } = this.summary;
    const { snapshot } = matches;
    const documents = yield* this.documentsOf(matches);
    const sizes = matches.sizesOf(documents);
    const byGroups =
      this.distinct === undefined ? undefined : yield* GroupCounter.of(snapshot, field, this.distinct, sizes);
    const start = startsWith === undefined ? undefined : new WordStart(startsWith);
    const numbering = yield* ValueNumbers.of(snapshot, field);
    const tallies: NumberedTally[] = [];
    for (const [position, { segment }] of snapshot.views.entries()) {
      if (sizes[position] === 0) continue;
      const values = yield* segment.records.values(field);
      const listed = matches.listOf(documents, position, sizes[position]);
      const tally = byGroups
        ? yield* tallyOfCounts(yield* byGroups.count(position, listed))
        : yield* tallyOf(values, listed);
      const { ordinals, counts } = start ? yield* startingWith(start, values, tally) : tally;
      tallies.push({ ordinals, counts, numbers: yield* numbering.byOrdinal(segment) });
      yield;
    }
    return yield* mostFrequent(tallies, numbering, limit);
  }

  present(counts: ValueCount[], result: SearchResult<unknown>): undefined {
    const facet = counts.map(([value, count]) => ({ value: fromValue(this.type, value), count }));
    result.facets = this.addedTo(result.facets, facet);
  }
}
