import { countBits, listBits, unite } from '../../engine/bitmap.js';
import type { Bitmap, Masks } from '../../engine/engine.js';
import type {
  Condition,
  Factors,
  PageStart,
  PaperQuery,
  Scored,
  TextConditions,
  TextQuery,
} from '../../engine/query.js';
import { FIRST_PAGE, isBeforeStart } from '../../engine/query.js';
import { NONE } from '../../platform/none.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { countingTo } from '../../storage/values/stored-list.js';
import type { Filter } from '../parse/where.js';
import type { Plan, Requirements } from '../plan/plan.js';
import type { Nearness, SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import { factorsOf } from './boost.js';
import type { EngineCalls } from './engine-calls.js';
import { masksOf } from './filter.js';
import type { Fusion, Ranker } from './fusion.js';
import { fuse } from './fusion.js';
import { firstInWriteOrder, mostBoosted } from './listing.js';
import { both, copyOf, hasAddress, putIn, takeOut } from './masks.js';
import { RequirementFinder } from './requirements.js';

const EVERY_VECTOR: Nearness = { least: Number.NEGATIVE_INFINITY, effort: 0 };

/** A document that `pin` names, and its position there. */
export interface Pinned {
  readonly address: number;
  readonly rank: number;
}

/** The documents of a snapshot that match one query, as collectors see them. Nothing is computed until one asks. */
export class Matches {
  private filtered: Bitmap[] | undefined;
  private withPinned: Bitmap[] | undefined;
  private unfiltered: Bitmap[] | undefined;
  /** Beside a vector: the documents that pass the filter, and the phrases and the like of the query. */
  private narrowed: Bitmap[] | undefined;
  private ranker: Ranker | undefined;
  private factors: Factors | undefined;
  private readonly countedLists: Uint16Array[] = [];
  private countedSizes: readonly number[] | undefined;
  /** What is left of the plan's condition, where its filters have gone into the masks. */
  private condition: Condition | undefined;
  /** Those that are live, and those of them that pass the request's filter. */
  private livePinned: readonly Pinned[] = NONE;
  pinned: readonly Pinned[] = NONE;

  /** Call `prepare` first, if it `needsPreparing`. */
  constructor(
    readonly engine: EngineCalls,
    readonly plan: Plan,
    private readonly vector: Uint8Array | undefined,
    private readonly request: SearchRequest,
    /** The live documents that pass the request's filter, and then the plan's too. */
    private masks: Masks | null,
  ) {}

  get needsPreparing(): boolean {
    return this.plan.hasFilters || this.request.pins.length > 0;
  }

  *prepare(): Work<void> {
    const { plan, request, masks } = this;
    const addresses = request.pins.length > 0 ? yield* this.snapshot.addressesOf(request.pins) : [];
    this.livePinned = addresses.map((address, rank) => ({ address, rank })).filter(({ address }) => address >= 0);
    this.pinned = this.pinnedUnder(masks);
    if (!plan.hasFilters) return;
    const [requirement] = (plan.matching() as Requirements).conditions;
    ({ condition: this.condition, masks: this.masks } = yield* this.requirements.masked(requirement, masks));
  }

  get snapshot(): Snapshot {
    return this.engine.snapshot;
  }

  /** If not, every match scores 0. */
  get hasScores(): boolean {
    return this.plan.scoring !== undefined || this.vector !== undefined || this.hasFactors;
  }

  /** Every match, as a bitmap for each segment. They must not be changed. */
  *all(): Work<readonly Bitmap[]> {
    this.filtered ??= yield* this.nearEnough(yield* this.matchWords(this.masks));
    return this.filtered;
  }

  /** What a total or a facet counts: the matches, and the pinned documents. */
  *counted(): Work<readonly Bitmap[]> {
    const all = (yield* this.all()) as Bitmap[];
    this.withPinned ??= this.pinned.length > 0 ? putIn(copyOf(all), this.pinned) : all;
    return this.withPinned;
  }

  /** How many documents each of some bitmaps has. Those of `counted` are counted once. */
  sizesOf(documents: readonly Bitmap[]): readonly number[] {
    if (documents !== this.withPinned) return documents.map(countBits);
    this.countedSizes ??= documents.map(countBits);
    return this.countedSizes;
  }

  /** The documents of one segment, ascending. Those of `counted` are listed once, for every facet. */
  listOf(documents: readonly Bitmap[], position: number, size: number): Uint16Array {
    if (size === this.snapshot.segments[position].count) return countingTo(size).subarray(0, size);
    if (documents !== this.withPinned) return listBits(documents[position], size);
    this.countedLists[position] ??= listBits(documents[position], size);
    return this.countedLists[position];
  }

  /** What would be counted under another filter than the request's. */
  *countedUnder(filter: Filter | undefined): Work<readonly Bitmap[]> {
    const { plan } = this;
    this.unfiltered ??= yield* this.nearEnough(
      yield* plan.hasFilters
        ? this.requirements.all((plan.matching() as Requirements).conditions[0], null)
        : this.matchWords(null),
    );
    const masks = yield* masksOf(filter, this.snapshot);
    return putIn(masks ? both(this.unfiltered, masks as Bitmap[]) : copyOf(this.unfiltered), this.pinnedUnder(masks));
  }

  /**
   * The best matches from `start` on, by score and then write order. `among` chooses some of them. Those from `shownFrom` on
   * may come with their records.
   */
  best(limit: number, among?: readonly Bitmap[], shownFrom = limit, start = FIRST_PAGE): Work<Scored[]> {
    const most = Math.min(limit, this.snapshot.size);
    if (most > 0 && this.vector) return this.byVector(this.vector, most, among, start);
    return most > 0 && this.plan.mayLackScore
      ? this.withUnscored(most, among, shownFrom, start)
      : this.scored(most, among, shownFrom, start);
  }

  /** What some documents score, whether or not they match. They keep their order. */
  *scoresOf(documents: readonly { readonly address: number }[]): Work<Scored[]> {
    const best =
      documents.length > 0 ? yield* this.best(documents.length, putIn(this.snapshot.masksOf([]), documents)) : NONE;
    const scores = new Map(best.map(({ address, score }) => [address, score]));
    return documents.map(({ address }) => ({ address, score: scores.get(address) ?? 0 }));
  }

  /** Those of some matches that rank before `start`, best first. It costs as much as they are many. */
  *before(start: PageStart, among: readonly Bitmap[]): Work<Scored[]> {
    for (let depth = 256; ; depth *= 8) {
      const best = yield* this.best(depth, among);
      if (best.length < depth || !isBeforeStart(best[depth - 1], start))
        return best.filter((hit) => isBeforeStart(hit, start));
    }
  }

  private scored(
    limit: number,
    among: readonly Bitmap[] | undefined,
    shownFrom: number,
    start: PageStart,
  ): Work<Scored[]> {
    // Unless the plan narrows, a document with a score is a match, so the matches need not be found first.
    if (limit === 0 || among || !this.plan.narrows)
      return this.byWords(among ?? this.masks, limit, false, shownFrom, start);
    return this.narrowsWhileRanking
      ? this.byWords(this.masks, limit, true, shownFrom, start)
      : this.amongAll(limit, shownFrom, start);
  }

  private *amongAll(limit: number, shownFrom: number, start: PageStart): Work<Scored[]> {
    return yield* this.byWords(yield* this.all(), limit, false, shownFrom, start);
  }

  /** A match of `label:bug OR crash` may hold none of the words. Those come last, in write order. */
  private *withUnscored(
    limit: number,
    among: readonly Bitmap[] | undefined,
    shownFrom: number,
    start: PageStart,
  ): Work<Scored[]> {
    const best = yield* this.scored(limit, among, shownFrom, start);
    if (best.length === limit) return best;
    const [matches, { size }] = [among ?? (yield* this.all()), this.snapshot];
    const scored = start === FIRST_PAGE ? best : yield* this.scored(size, matches, size, FIRST_PAGE);
    return best.concat(firstInWriteOrder(takeOut(copyOf(matches), scored), limit - best.length, start));
  }

  private *byVector(
    vector: Uint8Array,
    most: number,
    among: readonly Bitmap[] | undefined,
    start: PageStart,
  ): Work<Scored[]> {
    this.narrowed ??= this.plan.narrows ? yield* this.matchWords(this.masks) : undefined;
    const candidates = this.narrowed ?? this.masks;
    this.ranker ??= yield* this.rankerWith(vector, candidates);
    // Hybrid scores are scaled by all the candidates, so that a least similarity drops hits and changes no score.
    const masks = among ?? (this.isFused && this.hasLeastSimilarity ? yield* this.all() : candidates);
    if (start === FIRST_PAGE) return yield* this.ranker(masks, most);
    const { size } = this.snapshot;
    for (let depth = most + (this.request.paging?.after?.passed ?? 0); ; depth *= 4) {
      const best = yield* this.ranker(masks, Math.min(depth, size));
      const later = best.filter((hit) => !isBeforeStart(hit, start));
      if (later.length >= most || best.length < depth) return later.slice(0, most);
    }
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

  private get hasFactors(): boolean {
    return this.request.boosts.length + this.request.preferred.length > 0;
  }

  private get requirements(): RequirementFinder {
    const { engine, plan } = this;
    return new RequirementFinder(engine, (plan.matching() as Requirements).terms, plan.fields, plan.cost);
  }

  private get matching(): TextConditions | PaperQuery {
    const whole = this.plan.matching() as TextConditions;
    return this.condition ? { terms: whole.terms, conditions: [this.condition] } : whole;
  }

  private pinnedUnder(masks: Masks | null): readonly Pinned[] {
    return masks ? this.livePinned.filter(({ address }) => hasAddress(masks as Bitmap[], address)) : this.livePinned;
  }

  /** Those of the matches by words that `minSimilarity` leaves. */
  private *nearEnough(matches: Bitmap[]): Work<Bitmap[]> {
    if (!this.vector || !this.hasLeastSimilarity) return matches;
    const near = yield* this.engine.allNear(this.vector, this.request.nearness, matches);
    if (!this.isFused) return near;
    const evidence = this.plan.evidence ?? (this.plan.scoring as PaperQuery);
    for (const [position, bits] of (yield* this.matchWords(matches, evidence)).entries()) unite(near[position], bits);
    return near;
  }

  private matchWords(masks: Masks | null, query = this.matching): Work<Bitmap[]> {
    return this.engine.match({ query, fields: this.plan.fields }, masks, this.plan.cost);
  }

  private *byWords(
    masks: Masks | null,
    limit: number,
    narrows = false,
    shownFrom = limit,
    start = FIRST_PAGE,
  ): Work<Scored[]> {
    const { plan } = this;
    if (limit === 0) return [];
    if (this.hasFactors) this.factors ??= yield* factorsOf(this.snapshot, this.request);
    const { factors } = this;
    if (!plan.scoring) {
      const matches = masks as Bitmap[];
      return factors ? yield* mostBoosted(matches, factors, limit, start) : firstInWriteOrder(matches, limit, start);
    }
    const query = narrows ? this.narrowedScoring() : plan.scoring;
    return yield* this.engine.rank({ query, fields: plan.fields, limit, start, factors, shownFrom }, masks, plan);
  }

  private narrowedScoring(): TextQuery {
    const { terms, bonuses, names, saturation } = this.plan.scoring as TextQuery;
    return { terms, bonuses, names, saturation, condition: (this.matching as TextConditions).conditions[0] };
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
