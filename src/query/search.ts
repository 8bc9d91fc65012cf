// The one path of a query: parse, look its words up, plan, execute, collect, present.

import type { Collector } from './collect/collector.js';
import { collectorsOf } from './collect/collectors.js';
import type { Page } from './collect/page.js';
import type { Executor } from './executor.js';
import { pagingThrough } from './paging.js';
import { type QueryTree, soughtText } from './parse/query-tree.js';
import { mayHaveOperators } from './parse/search-box.js';
import { HeldWords } from './plan/corrections-report.js';
import type { Plan } from './plan/plan.js';
import { vectorOfPlan } from './plan/query-vector.js';
import { Planner } from './planner.js';
import { isPastLimit, readSyntax, shortened } from './query-reader.js';
import type { SearchRequest } from './request.js';
import type { Correction, SearchResult } from './results.js';
import type { Work } from './work.js';

/** A text as it was typed, or a tree that has been checked. */
export type CheckedQuery = string | QueryTree;

type Use<Result> = (query: CheckedQuery, request: SearchRequest) => Work<Result>;

interface Planned {
  readonly planner: Planner;
  readonly plan: Plan;
  readonly modelVector: Uint8Array | undefined;
}

/** A query with no word that a learnt model knows is searched by its words alone. */
function* planFor(query: CheckedQuery, request: SearchRequest, executor: Executor): Work<Planned> {
  const planner = new Planner(executor, request);
  const plan = yield* planner.plan(query);
  const { vocabulary } = executor;
  if (request.mode === 'lexical' || request.vector || !vocabulary.model)
    return { planner, plan, modelVector: undefined };
  const modelVector = yield* vectorOfPlan(plan, vocabulary.model, executor, request);
  return modelVector
    ? { planner, plan, modelVector }
    : yield* planFor(query, { ...request, mode: 'lexical' }, executor);
}

/** Runs any number of queries under one request. */
export class Search {
  constructor(
    private readonly executor: Executor,
    private readonly request: SearchRequest,
  ) {}

  /** `embedded` is the embedder's row for the query, where the request needs one. `name` stands for the query in a cursor. */
  run(query: CheckedQuery, embedded?: Uint8Array, name: unknown = query): Work<SearchResult<unknown>> {
    return this.reading(query, pagingThrough(name, this.request, this.executor.schema.settings), (read, request) =>
      this.runWhole(read, request, embedded),
    );
  }

  /** The plan whose matches a search would find. */
  *plan(query: CheckedQuery): Work<Plan> {
    return (yield* this.planWithVector(query)).plan;
  }

  /** The same, with the query's vector under a learnt model. */
  planWithVector(query: CheckedQuery): Work<Planned> {
    const { executor } = this;
    return this.reading(query, this.request, function* (read, request) {
      const planned = yield* planFor(read, request, executor);
      return { ...planned, plan: (yield* planned.planner.widen(planned.plan, true)) ?? planned.plan };
    });
  }

  /** What an embedder is to read of a query. */
  *modelText(query: CheckedQuery): Work<string> {
    try {
      return soughtText(this.hasSyntax(query) ? yield* readSyntax(query, this.executor, this.request) : query);
    } catch (error) {
      if (isPastLimit(error)) return soughtText(query);
      throw error;
    }
  }

  private hasSyntax(query: CheckedQuery): query is string {
    return this.request.syntax && typeof query === 'string' && mayHaveOperators(query);
  }

  /** A query that is past a limit is tried again, with its most telling words. */
  private *reading<Result>(
    query: CheckedQuery,
    request: SearchRequest,
    use: Use<Result>,
    isShort = false,
  ): Work<Result> {
    const { executor } = this;
    try {
      return yield* use(this.hasSyntax(query) ? yield* readSyntax(query, executor, request) : query, request);
    } catch (error) {
      const short = isPastLimit(error) && !isShort ? yield* shortened(query, executor, request) : undefined;
      if (short === undefined) throw error;
      return yield* this.reading(short, { ...request, prefix: false }, use, true);
    }
  }

  private *runWhole(
    query: CheckedQuery,
    request: SearchRequest,
    embedded: Uint8Array | undefined,
  ): Work<SearchResult<unknown>> {
    const { executor } = this;
    const collectors: readonly Collector[] = collectorsOf(request, executor.schema);
    let { planner, plan, modelVector } = yield* planFor(query, request, executor);
    const after = request.paging?.after;
    if (after?.isWide) plan = (yield* planner.widen(plan, false)) ?? plan;
    const vector = request.vector ?? modelVector ?? (embedded && plan.text.trim() !== '' ? embedded : undefined);
    let collected = yield* executor.execute(plan, vector, collectors);
    if (!after && (collected[0] as Page).hits.length <= request.pins.length) {
      const { filter, offset, limit, pins } = request;
      const mayHaveMatches = filter !== undefined || offset + pins.length > 0 || limit === 0;
      const wider = yield* planner.widen(plan, mayHaveMatches);
      if (wider) [plan, collected] = [wider, yield* executor.execute(wider, vector, collectors)];
    }
    const result: SearchResult<unknown> = { hits: [] };
    for (let at = 0; at < collectors.length; at++) {
      const presenting = collectors[at].present(collected[at], result, plan);
      if (presenting) yield* presenting;
    }
    // An empty list has no collector.
    if (request.facets) result.facets ??= {};
    if (request.stats) result.stats ??= {};
    if (request.corrections) result.corrections = yield* this.correctionsOf(plan);
    return result;
  }

  /** Words are corrected by the whole index, but a word that no document under `where` has must not be shown. */
  private *correctionsOf(plan: Plan): Work<Correction[]> {
    const { executor, request } = this;
    const corrections: Correction[] = [];
    for (const { typed, readings, searched } of plan.misspellings()) {
      const words = new HeldWords(readings);
      if (request.filter) yield* executor.lookUp(words, searched);
      const matching = { query: words.conditions(), fields: searched.fields };
      const first = request.filter ? yield* executor.firstMet(matching, plan.cost, true) : 0;
      if (first < readings.length) corrections.push({ word: typed, searched: readings[first] });
    }
    return corrections;
  }
}
