import { isEmpty } from '../../engine/bitmap.js';
import type { Masks } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Schema } from '../../schema/settings.js';
import type { Collector } from '../collect/collector.js';
import type { Plan } from '../expand/plan.js';
import type { Vocabulary } from '../expand/vocabulary.js';
import type { SearchRequest } from '../request.js';
import type { Executor } from '../search.js';
import type { Work } from '../work.js';
import type { EngineCalls } from './engine-calls.js';
import { masksOf } from './filter.js';
import { Matches } from './matches.js';

/** Runs queries on the segments of a snapshot. */
export class SegmentExecutor implements Executor {
  private masks: Masks | null | undefined;
  /** What `passesAny` found, so that executing the plan need not find it again. */
  private readonly probed = new WeakMap<Plan, Matches>();

  constructor(
    private readonly engine: EngineCalls,
    private readonly request: SearchRequest,
  ) {}

  get schema(): Schema {
    return this.engine.snapshot;
  }

  expand<Planned>(plan: (vocabulary: Vocabulary) => Steps<Planned>): Work<Planned> {
    return plan(this.engine.snapshot);
  }

  *passesAny(plan: Plan): Work<boolean> {
    const matches = new Matches(this.engine, plan, undefined, this.request, yield* this.applyFilter());
    this.probed.set(plan, matches);
    return !(yield* matches.all()).every(isEmpty);
  }

  *matchesAny(plan: Plan): Work<boolean> {
    if (yield* this.passesAny(plan)) return true;
    const matches = this.probed.get(plan) as Matches;
    return this.request.filter !== undefined && !(yield* matches.allUnder(undefined)).every(isEmpty);
  }

  *execute(plan: Plan, vector: Uint8Array | undefined, collectors: readonly Collector[]): Work<unknown[]> {
    const matches =
      this.probed.get(plan) ?? new Matches(this.engine, plan, vector, this.request, yield* this.applyFilter());
    const collected: unknown[] = [];
    for (const collector of collectors) collected.push(yield* collector.collect(matches));
    return collected;
  }

  /** The live documents that pass the filter, found once for all the queries of the request. */
  *applyFilter(): Work<Masks | null> {
    this.masks ??= yield* masksOf(this.request.filter, this.engine.snapshot);
    return this.masks;
  }
}
