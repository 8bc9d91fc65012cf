import { countBits, intersect, listBits, lowestBit, unite } from '../../engine/bitmap.js';
import type { Bitmap, Masks } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { PaperQuery, Scored, TextConditions, TextQuery } from '../../engine/query.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { countingTo } from '../../storage/values/stored-list.js';
import type { Filter } from '../parse/where.js';
import type { Plan } from '../plan/plan.js';
import type { Nearness, SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import { boostFactors } from './boost.js';
import { mostBoosted } from './boosted-listing.js';
import type { EngineCalls } from './engine-calls.js';
import { masksOf } from './filter.js';
import type { Fusion, Ranker } from './fusion.js';
import { fuse } from './fusion.js';

const EVERY_VECTOR: Nearness = { least: Number.NEGATIVE_INFINITY, effort: 0 };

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

function narrowedScoring(plan: Plan): TextQuery {
  const { terms, bonuses, names, saturation } = plan.scoring as TextQuery;
  return { terms, bonuses, names, saturation, condition: (plan.matching() as TextConditions).conditions[0] };
}

/** The documents of a snapshot that match one query, as collectors see them. Nothing is computed until one asks. */
export class Matches {
  private filtered: Bitmap[] | undefined;
  private unfiltered: Bitmap[] | undefined;
  /** Beside a vector: the documents that pass the filter, and the phrases and the like of the query. */
  private narrowed: Bitmap[] | undefined;
  private ranker: Ranker | undefined;
  private readonly filteredLists: Uint16Array[] = [];
  private filteredSizes: readonly number[] | undefined;

  constructor(
    readonly engine: EngineCalls,
    readonly plan: Plan,
    private readonly vector: Uint8Array | undefined,
    private readonly request: SearchRequest,
    /** The live documents that pass the request's filter. */
    private readonly masks: Masks | null,
  ) {}

  get snapshot(): Snapshot {
    return this.engine.snapshot;
  }

  /** If not, every match scores 0. */
  get hasScores(): boolean {
    return this.plan.scoring !== undefined || this.vector !== undefined || this.request.boosts.length > 0;
  }

  /** Every match, as a bitmap for each segment. They must not be changed. */
  *all(): Work<readonly Bitmap[]> {
    this.filtered ??= yield* this.match(this.masks);
    return this.filtered;
  }

  /** How many documents each of some bitmaps has. Those of `all` are counted once. */
  sizesOf(documents: readonly Bitmap[]): readonly number[] {
    if (documents !== this.filtered) return documents.map(countBits);
    this.filteredSizes ??= documents.map(countBits);
    return this.filteredSizes;
  }

  /** The documents of one segment, ascending. Those of `all` are listed once, for every facet. */
  listOf(documents: readonly Bitmap[], position: number, size: number): Uint16Array {
    if (size === this.snapshot.segments[position].count) return countingTo(size).subarray(0, size);
    if (documents !== this.filtered) return listBits(documents[position], size);
    this.filteredLists[position] ??= listBits(documents[position], size);
    return this.filteredLists[position];
  }

  /** What would match under another filter than the request's. */
  *allUnder(filter: Filter | undefined): Work<readonly Bitmap[]> {
    this.unfiltered ??= yield* this.match(null);
    const masks = yield* masksOf(filter, this.snapshot);
    return masks ? this.unfiltered.map((bits, at) => intersect(bits.slice(), masks[at] as Bitmap)) : this.unfiltered;
  }

  /**
   * The best matches, by score and then write order. `among` chooses some of them. Those from `shownFrom` on may come with
   * their records.
   */
  best(limit: number, among?: readonly Bitmap[], shownFrom = limit): Work<Scored[]> {
    const most = Math.min(limit, this.snapshot.size);
    // Unless the plan narrows, a document with a score is a match, so the matches need not be found first.
    if (most === 0 || (!this.vector && (among || !this.plan.narrows)))
      return this.byWords(among ?? this.masks, most, false, shownFrom);
    if (this.vector) return this.byVector(this.vector, most, among);
    return this.narrowsWhileRanking ? this.byWords(this.masks, most, true, shownFrom) : this.amongAll(most, shownFrom);
  }

  private *amongAll(limit: number, shownFrom: number): Work<Scored[]> {
    return yield* this.byWords(yield* this.all(), limit, false, shownFrom);
  }

  private *byVector(vector: Uint8Array, most: number, among: readonly Bitmap[] | undefined): Work<Scored[]> {
    this.narrowed ??= this.plan.narrows ? yield* this.matchWords(this.masks) : undefined;
    const candidates = this.narrowed ?? this.masks;
    this.ranker ??= yield* this.rankerWith(vector, candidates);
    // Hybrid scores are scaled by all the candidates, so that a least similarity drops hits and changes no score.
    return yield* this.ranker(
      among ?? (this.isFused && this.hasLeastSimilarity ? yield* this.all() : candidates),
      most,
    );
  }

  /** By address, the cosines of some hits, if the request sets a least one. */
  *similaritiesOf(hits: readonly Scored[]): Work<Map<number, number> | undefined> {
    if (!this.vector || !this.hasLeastSimilarity || hits.length === 0) return undefined;
    const masks = this.snapshot.masksOf(hits.map(({ address }) => address));
    const scored = yield* this.byMeaning(this.vector, EVERY_VECTOR)(masks, hits.length);
    return new Map(scored.map(({ address, score }) => [address, score]));
  }

  private get hasLeastSimilarity(): boolean {
    return this.request.nearness.least > Number.NEGATIVE_INFINITY;
  }

  private get isFused(): boolean {
    return this.request.mode === 'hybrid' && this.plan.scoring !== undefined;
  }

  /** Whether nothing needs every match, so that the engine need only check the documents that could be on the page. */
  private get narrowsWhileRanking(): boolean {
    const { plan, request } = this;
    const needsAll = this.filtered || this.vector || request.count || request.facets || request.stats;
    return plan.narrows && plan.scoring !== undefined && !needsAll;
  }

  private *match(masks: Masks | null): Work<Bitmap[]> {
    const matches = yield* this.matchWords(masks);
    if (!this.vector || !this.hasLeastSimilarity) return matches;
    const near = yield* this.engine.allNear(this.vector, this.request.nearness, matches);
    if (!this.isFused) return near;
    const evidence = this.plan.evidence ?? (this.plan.scoring as PaperQuery);
    for (const [position, bits] of (yield* this.matchWords(matches, evidence)).entries()) unite(near[position], bits);
    return near;
  }

  private matchWords(masks: Masks | null, query = this.plan.matching()): Work<Bitmap[]> {
    return this.engine.match({ query, fields: this.request.fields }, masks, this.plan.cost);
  }

  private *byWords(masks: Masks | null, limit: number, narrows = false, shownFrom = limit): Work<Scored[]> {
    const { plan } = this;
    if (limit === 0) return [];
    const { fields, boosts } = this.request;
    const factors = boosts.length > 0 ? yield* boostFactors(this.snapshot, boosts) : undefined;
    if (!plan.scoring) {
      const matches = masks as Bitmap[];
      return factors ? yield* mostBoosted(matches, factors, limit) : firstInWriteOrder(matches, limit);
    }
    const query = narrows ? narrowedScoring(plan) : plan.scoring;
    return yield* this.engine.rank({ query, fields, limit, factors, shownFrom }, masks, plan);
  }

  private byMeaning(vector: Uint8Array, nearness: Nearness): Ranker {
    const { engine } = this;
    return function* (masks, limit) {
      return limit > 0 ? (yield* engine.nearest({ ...nearness, rows: [vector], limit }, masks))[0] : [];
    };
  }

  private *rankerWith(vector: Uint8Array, candidates: Masks | null): Work<Ranker> {
    const { nearness, semanticWeight } = this.request;
    if (!this.isFused) return this.byMeaning(vector, nearness);
    const fusion: Fusion = {
      lexical: (masks, limit) => this.byWords(masks, limit),
      semantic: this.byMeaning(vector, { ...EVERY_VECTOR, effort: nearness.effort }),
      scoreEach: this.byMeaning(vector, EVERY_VECTOR),
      semanticWeight,
    };
    return yield* fuse(this.snapshot, fusion, candidates);
  }
}
