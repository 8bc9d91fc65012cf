import type { Steps } from '../../scheduling/pacing.js';
import type { Matches } from '../execute/matches.js';
import type { Plan } from '../plan/plan.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';

/** Makes one part of a result, such as the hits or a facet. It keeps no state, so the queries of a request share it. */
export interface Collector<Collected = unknown> {
  /** Reads the matches of an embedded index. A cluster computes the same itself; see opensearch/collecting. */
  collect(matches: Matches): Work<Collected>;
  /** Puts what was collected into the result. */
  present(collected: Collected, result: SearchResult<unknown>, plan: Plan): Steps<void> | undefined;
}
