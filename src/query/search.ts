// The one path of a query: parse, expand, execute, collect, present.

import type { Steps } from '../scheduling/pacing.js';
import type { Schema } from '../schema/settings.js';
import type { Collector } from './collect/collector.js';
import { collectorsOf } from './collect/collectors.js';
import type { Plan } from './expand/plan.js';
import { planQuery } from './expand/plan-query.js';
import { mayBeRespelt, type Respelling, respellingsOf, respelt, trialOf } from './expand/respellings.js';
import type { Vocabulary } from './expand/vocabulary.js';
import { parseQuery } from './parse/parse-query.js';
import { type Clause, literalQuery, type Query, type QueryTree } from './parse/query-tree.js';
import type { SearchRequest } from './request.js';
import type { Correction, SearchResult } from './results.js';
import type { Work } from './work.js';

/** Where queries run: on the segments of a snapshot, or on a cluster. It serves one request. */
export interface Executor {
  readonly schema: Schema;
  /** Lends the words of the index to the planner. */
  expand<Planned>(plan: (vocabulary: Vocabulary) => Steps<Planned>): Work<Planned>;
  /** Whether any live document matches, whatever the request's filter. */
  matchesAny(plan: Plan): Work<boolean>;
  /** Whether any that passes the request's filter does. */
  passesAny(plan: Plan): Work<boolean>;
  /** Finds the matches, and gives what each collector makes of them. `vector` is the query's, in the modes that use one. */
  execute(plan: Plan, vector: Uint8Array | undefined, collectors: readonly Collector[]): Work<unknown[]>;
}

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
    const { executor, request, collectors } = this;
    const query = yield* parseQuery(text, request, executor.schema.settings);
    let plan = yield* this.plan(query);
    if (mayBeRespelt(query, request) && !(yield* executor.matchesAny(plan)))
      plan = (yield* this.respell(query)) ?? plan;
    const vector = request.vector ?? (query.kind === 'blank' ? undefined : embedded);
    const collected = yield* executor.execute(plan, vector, collectors);
    const result: SearchResult<unknown> = { hits: [] };
    for (let at = 0; at < collectors.length; at++) yield* collectors[at].present(collected[at], result, plan) ?? [];
    // An empty list has no collector.
    if (request.facets) result.facets ??= {};
    if (request.stats) result.stats ??= {};
    if (request.corrections) result.corrections = yield* this.correctionsOf(plan);
    return result;
  }

  private plan(query: Query): Work<Plan> {
    return this.executor.expand((vocabulary) => planQuery(query, this.request, vocabulary));
  }

  /** Words are corrected by the whole index, but a word that no document under `where` has must not be shown. */
  private *correctionsOf(plan: Plan): Work<Correction[]> {
    const shown = new Map<string, boolean>();
    const corrections: Correction[] = [];
    for (const { typed, readings } of plan.misspellings()) {
      for (const reading of readings) {
        if (!shown.has(reading)) shown.set(reading, !this.request.filter || (yield* this.isHeldUnderFilter(reading)));
        if (!shown.get(reading)) continue;
        corrections.push({ word: typed, searched: reading });
        break;
      }
    }
    return corrections;
  }

  private *isHeldUnderFilter(word: string): Work<boolean> {
    const { executor } = this;
    const request: SearchRequest = { ...this.request, mode: 'lexical' };
    return yield* executor.passesAny(
      yield* executor.expand((vocabulary) => planQuery(literalQuery(word), request, vocabulary)),
    );
  }

  /** The plan of the likeliest respelling that matches something. */
  private *respell(query: QueryTree): Work<Plan | undefined> {
    let open = yield* this.executor.expand((vocabulary) => respellingsOf(query, this.request, vocabulary));
    const promising = new Set<Clause>();
    while (open.length > 0) {
      const [first] = open;
      // One trial rules out all the respellings of most words.
      const tried = promising.has(first.clause) ? [first] : open.filter(({ clause }) => clause === first.clause);
      if (!(yield* this.matchesWith(query, tried))) open = open.filter((respelling) => !tried.includes(respelling));
      else if (tried.length === 1) return yield* this.plan(respelt(query, first));
      else promising.add(first.clause);
    }
    return undefined;
  }

  private *matchesWith(query: QueryTree, respellings: readonly Respelling[]): Work<boolean> {
    return yield* this.executor.matchesAny(yield* this.plan(trialOf(query, respellings)));
  }
}
