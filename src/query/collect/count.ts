import type { Matches } from '../execute/matches.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';
import { Groups } from './groups/groups.js';

/** The number of matches, or of their groups. */
export class CountCollector implements Collector<number> {
  constructor(readonly distinct: number | undefined) {}

  *collect(matches: Matches): Work<number> {
    const documents = yield* matches.counted();
    if (this.distinct === undefined) return matches.sizesOf(documents).reduce((sum, size) => sum + size, 0);
    return yield* (yield* Groups.of(matches.snapshot, this.distinct)).count(documents);
  }

  present(total: number, result: SearchResult<unknown>): undefined {
    result.total = total;
  }
}
