import type { Bitmap } from '../../engine/engine.js';
import { fromValue, type Value } from '../../schema/values.js';
import type { Matches } from '../execute/matches.js';
import type { Summary } from '../request.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';
import { ByValue } from './sort/by-value.js';
import { SummaryCollector } from './summary.js';

export type Extremes = readonly [least: Value | undefined, greatest: Value | undefined];

export function* extremesOf(matches: Matches, bitmaps: readonly Bitmap[], field: number): Work<Extremes> {
  const candidates = { bitmaps, sizes: matches.sizesOf(bitmaps) };
  const least = yield* new ByValue(matches.snapshot, field, false).firstValue(candidates);
  return [least, yield* new ByValue(matches.snapshot, field, true).firstValue(candidates)];
}

/** The least and the greatest value of one field among the matches. */
export class StatsCollector extends SummaryCollector<Summary> implements Collector<Extremes> {
  *collect(matches: Matches): Work<Extremes> {
    return yield* extremesOf(matches, yield* this.documentsOf(matches), this.summary.field);
  }

  present(extremes: Extremes, result: SearchResult<unknown>): undefined {
    const [min, max] = extremes.map((value) => (value === undefined ? null : (fromValue(this.type, value) as Value)));
    result.stats = this.addedTo(result.stats, { min, max });
  }
}
