import { countBits, intersect, lowestBit } from '../engine/bitmap.js';
import type { Bitmap, FieldWeight, Masks } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import type { VectorSpace } from '../engine/vectors.js';
import type { Snapshot } from '../storage/snapshot.js';
import { fromStoredForm } from '../storage/stored-form.js';
import { explain } from './explain.js';
import { countFacet, type Facet } from './facets.js';
import { passing, withoutField } from './filter.js';
import { fuse, type Ranker } from './fusion.js';
import { highlightsOf, wordMatcher } from './highlight.js';
import { planPaper } from './paper-plan.js';
import { EVERYTHING, type Plan, type PlanOptions } from './plan.js';
import { type Reranking, rerank } from './rerank.js';
import type { FacetCount, Hit, SearchResult } from './results.js';
import { type Scored, type SortKey, scoredOf, sortMatches } from './sort.js';
import { planText } from './text-plan.js';
import type { Filter } from './where.js';
import { match, nearest, rank, type Work, waitFor } from './work.js';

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
  /** The live documents that pass the filter. */
  private readonly masks: Masks | null;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly request: SearchRequest,
  ) {
    this.masks = request.filter ? snapshot.slots.map((slot) => passing(request.filter, slot)) : null;
  }

  /** `row` is the query's vector, in the modes that use one. */
  *run(query: string, row = this.request.vector): Work<SearchResult<unknown>> {
    const { snapshot, request } = this;
    const words = this.plan(query);
    const byMeaning = row && (words !== EVERYTHING || request.vector) ? row : undefined;
    // Every document has some likeness to a vector, so there the words only match where they must.
    const plan = byMeaning && !words.narrows ? { ...words, condition: EVERYTHING.condition } : words;
    const reranking = plan === EVERYTHING ? undefined : request.rerank;
    const end = request.limit === 0 ? 0 : Math.min(reranking?.depth ?? request.offset + request.limit, snapshot.size);
    const needsMatches = plan.narrows || request.count || request.facets || request.sort.length > 0;
    const matches = needsMatches ? yield* this.match(plan, this.masks) : [];
    const among = plan.narrows ? matches : this.masks;
    const ranker: Ranker = byMeaning
      ? yield* this.rankerByMeaning(plan, byMeaning, among)
      : (masks, limit) => this.best(plan, masks, limit);
    let best =
      end === 0
        ? []
        : yield* request.sort.length > 0
            ? sortMatches(snapshot, matches, request.sort, end, ranker)
            : ranker(among, end);
    if (reranking) {
      const paths = request.fields.map(({ field }) => snapshot.fields[field]);
      best = (yield* waitFor(rerank(snapshot, query, best, paths, reranking))).slice(0, request.offset + request.limit);
    }
    const page = request.offset > 0 ? best.slice(request.offset) : best;
    const result: SearchResult<unknown> = { hits: yield* this.hitsOf(page, plan) };
    if (request.count) result.total = matches.reduce((sum, bits) => sum + countBits(bits), 0);
    if (request.facets) result.facets = yield* this.facetsOf(request.facets, plan, matches);
    return result;
  }

  private plan(query: string): Plan {
    if (query.trim() === '') return EVERYTHING;
    const { snapshot } = this;
    return snapshot.settings.profile.name === 'paper'
      ? planPaper(snapshot, query)
      : planText(snapshot, query, this.request);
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
    // Eight bytes of a vector cost about as much as one entry of a column.
    const cost = (snapshot.size * rows.length) / 8;
    const semantic: Ranker = function* (masks, limit) {
      return limit > 0 ? scoredOf(yield* nearest({ space, rows, limit }, masks, cost)) : [];
    };
    if (this.request.mode === 'semantic' || !plan.query) return semantic;
    return yield* fuse(snapshot, (masks, limit) => this.best(plan, masks, limit), semantic, among);
  }

  private *hitsOf(page: readonly Scored[], plan: Plan): Work<Hit<unknown>[]> {
    const { snapshot, request } = this;
    const matches = request.highlight && wordMatcher(plan.sources().flatMap(({ lookups }) => lookups));
    const hits: Hit<unknown>[] = [];
    for (const { address, score } of page) {
      const records = snapshot.recordsAt(address);
      const stored = records.stored(address % SEGMENT_CAPACITY);
      const document = stored === undefined ? undefined : fromStoredForm(stored);
      const hit: Hit<unknown> = { id: records.id(address % SEGMENT_CAPACITY), score, document };
      if (matches && request.highlight) hit.highlights = highlightsOf(document as object, request.highlight, matches);
      if (hits.push(hit) % 64 === 0 || matches) yield;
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
        among = unfiltered.map((bits, position) => intersect(bits.slice(), passing(others, snapshot.slots[position])));
      }
      counted.push([snapshot.settings.filterable[facet.field][0], yield* countFacet(snapshot, among, facet)]);
    }
    return Object.fromEntries(counted);
  }
}
