import type { Masks } from '../../engine/engine.js';
import type { Asker } from '../../engine/lookup.js';
import type { Matching } from '../../engine/query.js';
import { heldFields } from '../../storage/segment-sections.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Collector } from '../collect/collector.js';
import type { Executor } from '../executor.js';
import type { Plan, Requirements } from '../plan/plan.js';
import type { Searched, SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import type { EngineCalls } from './engine-calls.js';
import { masksOf } from './filter.js';
import { Matches } from './matches.js';
import { isWordsAlone, RequirementFinder } from './requirements.js';

/** The keys of words have no space at their start. */
const HELD_FIELDS = ' held fields';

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

  lookUp(asker: Asker, { fields, fieldNumbers }: Searched): Work<void> {
    return this.engine.lookUp(asker, { fields, isEveryField: fieldNumbers === null, masks: null });
  }

  *heldFields(fields: readonly number[]): Work<number[]> {
    const { cache, views } = this.schema;
    const held = (cache.get(HELD_FIELDS) as Set<number>) ?? cache.keep(HELD_FIELDS, yield* heldFields(views), 0);
    return fields.filter((field) => held.has(field));
  }

  *firstMet({ query, fields }: Matching<Requirements>, cost: number, mustPassFilter: boolean): Work<number> {
    const { engine } = this;
    const { terms, conditions } = query;
    const given = mustPassFilter ? yield* this.applyFilter() : null;
    if (conditions.every(isWordsAlone))
      return yield* engine.firstMet({ query: { terms, conditions }, fields }, given, cost);
    for (const [at, requirement] of conditions.entries()) {
      const { condition, masks } = yield* new RequirementFinder(engine, terms, fields, cost).masked(requirement, given);
      if ((yield* engine.firstMet({ query: { terms, conditions: [condition] }, fields }, masks, cost)) === 0) return at;
    }
    return conditions.length;
  }

  *execute(plan: Plan, vector: Uint8Array | undefined, collectors: readonly Collector[]): Work<unknown[]> {
    const matches = yield* this.matchesOf(plan, vector);
    const collected: unknown[] = [];
    for (let at = 0; at < collectors.length; at++) collected.push(yield* collectors[at].collect(matches));
    return collected;
  }

  *matchesOf(plan: Plan, vector: Uint8Array | undefined): Work<Matches> {
    const masks = this.request.filter ? yield* this.applyFilter() : null;
    const matches = new Matches(this.engine, plan, vector, this.request, masks);
    if (matches.needsPreparing) yield* matches.prepare();
    return matches;
  }

  /** The live documents that pass the filter, found once for all the queries of the request. */
  *applyFilter(): Work<Masks | null> {
    this.masks ??= yield* masksOf(this.request.filter, this.engine.snapshot);
    return this.masks;
  }
}
