import { countBits, intersect, lowestBit } from '../engine/bitmap.js';
import type { Bitmap, FieldWeight, Masks } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import type { VectorSpace } from '../engine/vectors.js';
import { fromStoredForm } from '../schema/stored-form.js';
import type { Snapshot } from '../storage/snapshot.js';
import { countFacet, type Facet } from './collect/facet.js';
import { hitsNeeded, type Reranking, rerankPage } from './collect/reranked-hits.js';
import { type Scored, type SortKey, scoredOf, sortMatches } from './collect/sorted-hits.js';
import { masksOf, passing, withoutField } from './execute/filter.js';
import { fuse, type Ranker } from './execute/fusion.js';
import { planPaper } from './expand/paper-plan.js';
import { EVERYTHING, NOTHING, type Plan, type PlanOptions, UNCONDITIONAL } from './expand/plan.js';
import { planText } from './expand/text-plan.js';
import type { Filter } from './parse/where.js';
import { explain } from './present/explain.js';
import { Highlighter } from './present/highlight.js';
import type { FacetCount, Hit, SearchResult } from './results.js';
import { match, nearest, rank, readStored, type Work } from './work.js';

/** Search options, checked against one snapshot. */
export interface SearchRequest extends PlanOptions {
  readonly limit: number;
  readonly offset: number;
  readonly fields: readonly FieldWeight[];
  readonly filter: Filter | undefined;
  readonly sort: readonly SortKey[];
  readonly count: boolean;
  readonly facets: readonly Facet[] | undefined;
  /** The paths to highlight. */
  readonly highlight: readonly string[] | undefined;
  readonly explain: boolean;
  readonly mode: 'lexical' | 'semantic' | 'hybrid';
  /** The query's row, if the caller gave its vector. */
  readonly vector: Uint8Array | undefined;
  readonly rerank: Reranking | undefined;
}

function firstInWriteOrder(matches: readonly Bitmap[], limit: number): Scored[] {
  const first: Scored[] = [];
  for (const [position, bits] of matches.entries()) {
    for (let i = 0; i < bits.length && first.length < limit; i++) {
      for (let word = bits[i] | 0; word !== 0 && first.length < limit; word &= word - 1) {
        first.push({ address: position * SEGMENT_CAPACITY + i * 32 + lowestBit(word), score: 0 });
      }
    }
  }
  return first;
}

/** Runs any number of queries under one request. */
export class Search {
  private constructor(
    private readonly snapshot: Snapshot,
    private readonly request: SearchRequest,
    /** The live documents that pass the filter. */
    private readonly masks: Masks | null,
  ) {}

  static *prepare(snapshot: Snapshot, request: SearchRequest): Work<Search> {
    return new Search(snapshot, request, yield* masksOf(request.filter, snapshot));
  }

  static *runOne(
    snapshot: Snapshot,
    request: SearchRequest,
    query: string,
    row?: Uint8Array,
  ): Work<SearchResult<unknown>> {
    return yield* (yield* Search.prepare(snapshot, request)).run(query, row);
  }

  /** `row` is the query's vector, in the modes that use one. */
  *run(query: string, row = this.request.vector): Work<SearchResult<unknown>> {
    const { snapshot, request } = this;
    const isBlank = query.trim() === '';
    const byMeaning = !isBlank || request.vector ? row : undefined;
    const plan = isBlank ? EVERYTHING : yield* byMeaning ? this.planBesideVector(query) : this.plan(query, request);
    const reranking = isBlank ? undefined : request.rerank;
    const end = request.limit === 0 ? 0 : Math.min(hitsNeeded(request, reranking), snapshot.size);
    const needsMatches = plan.narrows || request.count || request.facets || request.sort.length > 0;
    const matches = needsMatches ? yield* this.match(plan, this.masks) : [];
    const among = plan.narrows ? matches : this.masks;
    const ranker: Ranker = byMeaning
      ? yield* this.rankerByMeaning(plan, byMeaning, among)
      : (masks, limit) => this.best(plan, masks, limit);
    const best =
      end === 0
        ? []
        : yield* request.sort.length > 0
            ? sortMatches(snapshot, matches, request.sort, end, ranker)
            : ranker(among, end);
    const page = reranking
      ? yield* rerankPage(snapshot, query, best, request, reranking)
      : request.offset > 0
        ? best.slice(request.offset)
        : best;
    const result: SearchResult<unknown> = { hits: yield* this.hitsOf(page, plan) };
    if (request.count) result.total = matches.reduce((sum, bits) => sum + countBits(bits), 0);
    if (request.facets) result.facets = yield* this.facetsOf(request.facets, plan, matches);
    return result;
  }

  private *plan(query: string, options: PlanOptions): Work<Plan> {
    const { snapshot } = this;
    if (snapshot.settings.profile.name === 'paper') return planPaper(snapshot, query);
    return yield* planText(snapshot, query, options);
  }

  /** Every document has some likeness to a vector, so the words narrow the hits only where the request says so. */
  private *planBesideVector(query: string): Work<Plan> {
    const { mode, matchAll, syntax, highlight } = this.request;
    if (mode === 'semantic' && !matchAll && !syntax && !highlight) return UNCONDITIONAL;
    const plan = yield* this.plan(query, { ...this.request, wordsAreOptional: true });
    if (plan === NOTHING) return UNCONDITIONAL;
    return plan.narrows ? plan : { ...plan, condition: EVERYTHING.condition };
  }

  private match(plan: Plan, masks: Masks | null): Work<Bitmap[]> {
    return match({ condition: plan.condition(), fields: this.request.fields }, masks, plan.cost);
  }

  private *best({ query, cost }: Plan, masks: Masks | null, limit: number): Work<Scored[]> {
    if (limit === 0) return [];
    if (!query) return firstInWriteOrder(masks as Bitmap[], limit);
    return scoredOf(yield* rank({ query, fields: this.request.fields, limit }, masks, cost + limit * 200));
  }

  private *rankerByMeaning(plan: Plan, rows: Uint8Array, among: Masks | null): Work<Ranker> {
    const { snapshot } = this;
    const space = snapshot.settings.vectors as VectorSpace;
    const semantic: Ranker = function* (masks, limit) {
      return limit > 0 ? scoredOf((yield* nearest({ space, rows, limit }, masks, snapshot.size))[0]) : [];
    };
    if (this.request.mode === 'semantic' || !plan.query) return semantic;
    return yield* fuse(snapshot, (masks, limit) => this.best(plan, masks, limit), semantic, among);
  }

  private *hitsOf(page: readonly Scored[], plan: Plan): Work<Hit<unknown>[]> {
    const { snapshot, request } = this;
    const highlighter = request.highlight && new Highlighter(plan.sources().flatMap(({ lookups }) => lookups));
    const hits: Hit<unknown>[] = [];
    for (const { address, score } of page) {
      const records = snapshot.recordsAt(address);
      const stored = snapshot.settings.store ? yield* readStored(records, address % SEGMENT_CAPACITY) : undefined;
      const document = stored === undefined ? undefined : fromStoredForm(stored);
      const hit: Hit<unknown> = { id: records.id(address % SEGMENT_CAPACITY), score, document };
      if (highlighter && request.highlight)
        hit.highlights = yield* highlighter.highlightsOf(document as object, request.highlight);
      if (hits.push(hit) % 64 === 0) yield;
    }
    if (request.explain) {
      const explanations = yield* explain(
        snapshot,
        plan,
        request.fields,
        page.map(({ address }) => address),
      );
      for (const [i, hit] of hits.entries()) hit.explanation = explanations[i];
    }
    return hits;
  }

  private *facetsOf(facets: readonly Facet[], plan: Plan, matches: Bitmap[]): Work<Record<string, FacetCount[]>> {
    const { snapshot } = this;
    const { filter } = this.request;
    const counted: [string, FacetCount[]][] = [];
    let unfiltered: Bitmap[] | undefined;
    for (const facet of facets) {
      let among = matches;
      if (facet.excludeOwnFilter && filter) {
        const others = withoutField(filter, facet.field);
        unfiltered ??= yield* this.match(plan, null);
        among = unfiltered.map((bits, position) => intersect(bits.slice(), passing(others, snapshot.views[position])));
      }
      counted.push([snapshot.settings.filterable[facet.field][0], yield* countFacet(snapshot, among, facet)]);
    }
    return Object.fromEntries(counted);
  }
}
