import { countBits } from '../../engine/bitmap.js';
import type { Matches } from '../execute/matches.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';

export class CountCollector implements Collector<number> {
  *collect(matches: Matches): Work<number> {
    return (yield* matches.all()).reduce((sum, bits) => sum + countBits(bits), 0);
  }

  present(total: number, result: SearchResult<unknown>): undefined {
    result.total = total;
  }
}
