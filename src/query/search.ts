// The one path of a query: parse, look its words up, plan, execute, collect, present.

import type { Asker } from '../engine/lookup.js';
import type { TextConditions } from '../engine/query.js';
import { NumenError } from '../errors.js';
import type { Schema } from '../schema/settings.js';
import type { Collector } from './collect/collector.js';
import { collectorsOf } from './collect/collectors.js';
import { needsPreparing, parseQuery, prepare } from './parse/parse-query.js';
import type { Code, Query, QueryTree } from './parse/query-tree.js';
import { codeCondition } from './plan/conditions.js';
import { HeldWords } from './plan/corrections-report.js';
import { evidenceOf, trustsCorrections } from './plan/evidence.js';
import { planPaper } from './plan/paper-plan.js';
import { listing, type Plan, wordless } from './plan/plan.js';
import { QueryWords } from './plan/query-words.js';
import { asInitials, mayBeRespelt, Respellings } from './plan/respellings.js';
import { TellingWords } from './plan/telling-words.js';
import { TextPlan } from './plan/text-plan.js';
import type { Vocabulary } from './plan/vocabulary.js';
import { needsEvidence } from './plan/word-graph.js';
import type { SearchRequest } from './request.js';
import type { Correction, Hit, SearchResult } from './results.js';
import type { Work } from './work.js';

/** Where queries run: on the segments of a snapshot, or on a cluster. It serves one request. */
export interface Executor {
  readonly schema: Schema;
  readonly vocabulary: Vocabulary;
  /** Answers questions about the words of the searched fields, until there are no more. */
  lookUp(asker: Asker): Work<void>;
  /** The position of the first condition that a live document meets, or their number. `cost` is as a plan's. */
  firstMet(conditions: TextConditions, cost: number, mustPassFilter: boolean): Work<number>;
  /** Finds the matches, and gives what each collector makes of them. `vector` is the query's, in the modes that use one. */
  execute(plan: Plan, vector: Uint8Array | undefined, collectors: readonly Collector[]): Work<unknown[]>;
}

const hasWords = (query: Query): query is QueryTree =>
  query.kind === 'words' && query.clauses.length + query.edges.length + query.excluded.length > 0;

const withoutTypos = (request: SearchRequest): SearchRequest => ({
  ...request,
  tolerate: { ...request.tolerate, typos: false },
});

/** Runs any number of queries under one request. */
export class Search {
  private readonly collectors: readonly Collector[];

  constructor(
    private readonly executor: Executor,
    private readonly request: SearchRequest,
  ) {
    this.collectors = collectorsOf(request, executor.schema);
  }

  /** `embedded` is the embedder's row for the text, where the request needs one. */
  *run(text: string, embedded?: Uint8Array): Work<SearchResult<unknown>> {
    try {
      return yield* this.runWhole(text, this.request, embedded);
    } catch (error) {
      const { executor, request } = this;
      const isTooLong = error instanceof NumenError && error.code === 'LIMIT_EXCEEDED';
      if (!isTooLong || executor.schema.settings.profile.name !== 'text') throw error;
      const words = yield* TellingWords.of(text, executor.schema.settings, request.syntax);
      if (!words.isPasted) throw error;
      yield* executor.lookUp(words);
      return yield* this.runWhole(words.query, { ...request, prefix: false }, embedded);
    }
  }

  private *runWhole(
    text: string,
    request: SearchRequest,
    embedded: Uint8Array | undefined,
  ): Work<SearchResult<unknown>> {
    const { executor, collectors } = this;
    const { settings } = executor.schema;
    const prepared = needsPreparing(text, settings) ? yield* prepare(text, settings) : undefined;
    const query = parseQuery(text, request, settings, prepared);
    let plan = hasWords(query) ? yield* this.plan(query, request) : this.planWithoutWords(query);
    const vector = request.vector ?? (query.kind === 'blank' ? undefined : embedded);
    let collected = yield* executor.execute(plan, vector, collectors);
    if ((collected[0] as Hit[]).length === 0 && plan instanceof TextPlan) {
      const wider = yield* this.widen(plan, request);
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

  *plan(query: QueryTree, request: SearchRequest): Work<TextPlan> {
    const { vocabulary } = this.executor;
    const words = new QueryWords(query, request, vocabulary);
    yield* this.executor.lookUp(words);
    let plan = new TextPlan(words.graph(query.codes), request, vocabulary);
    const codes = query.codes.length > 0 ? yield* this.heldCodes(plan) : query.codes;
    if (codes.length < query.codes.length) plan = new TextPlan(words.graph(codes), request, vocabulary);
    if (!needsEvidence(request)) return plan;
    const isTrusted = !request.tolerate.typos || trustsCorrections(plan.graph);
    plan.evidence = isTrusted ? evidenceOf(plan) : (yield* this.plan(query, withoutTypos(request))).evidence;
    return plan;
  }

  /** Those of the query, less the doubtful ones that no document has. */
  private *heldCodes({ query, graph, cost }: TextPlan): Work<Code[]> {
    const held: Code[] = [];
    for (const code of query.codes)
      if (code.kind !== 'doubtful' || (yield* this.executor.firstMet(codeCondition(graph, code), cost, false)) === 0)
        held.push(code);
    return held;
  }

  private planWithoutWords(query: Query): Plan {
    if (query.kind === 'grams') return planPaper(query, this.request, this.executor.vocabulary);
    return query.kind === 'blank' ? listing(query) : wordless(query, this.request);
  }

  /** Words are corrected by the whole index, but a word that no document under `where` has must not be shown. */
  private *correctionsOf(plan: Plan): Work<Correction[]> {
    const { executor, request } = this;
    const corrections: Correction[] = [];
    for (const { typed, readings } of plan.misspellings()) {
      const words = new HeldWords(readings);
      if (request.filter) yield* executor.lookUp(words);
      const first = request.filter ? yield* executor.firstMet(words.conditions(), plan.cost, true) : 0;
      if (first < readings.length) corrections.push({ word: typed, searched: readings[first] });
    }
    return corrections;
  }

  private *hasMatches(plan: TextPlan): Work<boolean> {
    return (yield* this.executor.firstMet(plan.matching(), plan.cost, false)) === 0;
  }

  /** Where nothing matches, even before `where`: the plan of the likeliest other reading that matches something. */
  private *widen(plan: TextPlan, request: SearchRequest): Work<Plan | undefined> {
    const [initials, respells] = [asInitials(plan.graph, request), mayBeRespelt(plan.query, request)];
    const mayHaveMatches = request.filter !== undefined || request.offset > 0 || request.limit === 0;
    if (!(initials || respells) || (mayHaveMatches && (yield* this.hasMatches(plan)))) return undefined;
    const unfinished = initials && (yield* this.plan(initials, withoutTypos(request)));
    if (unfinished && (yield* this.hasMatches(unfinished))) return unfinished;
    return respells ? yield* this.respell(plan, request) : undefined;
  }

  private *respell(plan: TextPlan, request: SearchRequest): Work<Plan | undefined> {
    const { executor } = this;
    const respellings = new Respellings(plan.graph, request, executor.vocabulary);
    yield* executor.lookUp(respellings);
    const trials = respellings.trials();
    const { length } = trials.conditions;
    const first = length > 0 ? yield* executor.firstMet(trials, plan.cost * length, false) : 0;
    return first < length ? yield* this.plan(respellings.respelt(first), request) : undefined;
  }
}
