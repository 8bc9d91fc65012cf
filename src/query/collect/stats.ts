import { fromValue, type Value } from '../../schema/values.js';
import type { Matches } from '../execute/matches.js';
import type { Summary } from '../request.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';
import { ByValue } from './sort/by-value.js';
import { SummaryCollector } from './summary.js';

export type Extremes = readonly [least: Value | undefined, greatest: Value | undefined];

/** The least and the greatest value of one field among the matches. */
export class StatsCollector extends SummaryCollector<Summary> implements Collector<Extremes> {
  *collect(matches: Matches): Work<Extremes> {
    const bitmaps = yield* this.documentsOf(matches);
    const candidates = { bitmaps, sizes: matches.sizesOf(bitmaps) };
    const { field } = this.summary;
    const least = yield* new ByValue(matches.snapshot, field, false).firstValue(candidates);
    return [least, yield* new ByValue(matches.snapshot, field, true).firstValue(candidates)];
  }

  present(extremes: Extremes, result: SearchResult<unknown>): undefined {
    const [min, max] = extremes.map((value) => (value === undefined ? null : (fromValue(this.type, value) as Value)));
    result.stats = this.addedTo(result.stats, { min, max });
  }
}
