import type { Masks } from '../../engine/engine.js';
import type { Asker } from '../../engine/lookup.js';
import type { TextConditions } from '../../engine/query.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Collector } from '../collect/collector.js';
import type { Plan } from '../plan/plan.js';
import type { SearchRequest } from '../request.js';
import type { Executor } from '../search.js';
import type { Work } from '../work.js';
import type { EngineCalls } from './engine-calls.js';
import { masksOf } from './filter.js';
import { Matches } from './matches.js';

/** Runs queries on the segments of a snapshot. */
export class SegmentExecutor implements Executor {
  readonly schema: Snapshot;
  readonly vocabulary: Snapshot;
  private masks: Masks | null = null;

  constructor(
    private readonly engine: EngineCalls,
    private readonly request: SearchRequest,
  ) {
    this.schema = this.vocabulary = engine.snapshot;
  }

  lookUp(asker: Asker): Work<void> {
    const { fields, fieldNumbers } = this.request;
    return this.engine.lookUp(asker, { fields, isEveryField: fieldNumbers === null, masks: null });
  }

  *firstMet(query: TextConditions, cost: number, mustPassFilter: boolean): Work<number> {
    const masks = mustPassFilter ? yield* this.applyFilter() : null;
    return yield* this.engine.firstMet({ query, fields: this.request.fields }, masks, cost);
  }

  *execute(plan: Plan, vector: Uint8Array | undefined, collectors: readonly Collector[]): Work<unknown[]> {
    const masks = this.request.filter ? yield* this.applyFilter() : null;
    const matches = new Matches(this.engine, plan, vector, this.request, masks);
    const collected: unknown[] = [];
    for (let at = 0; at < collectors.length; at++) collected.push(yield* collectors[at].collect(matches));
    return collected;
  }

  /** The live documents that pass the filter, found once for all the queries of the request. */
  *applyFilter(): Work<Masks | null> {
    this.masks ??= yield* masksOf(this.request.filter, this.engine.snapshot);
    return this.masks;
  }
}
