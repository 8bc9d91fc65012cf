import type { Scored } from '../../engine/query.js';
import type { Steps } from '../../scheduling/pacing.js';
import { markPartial, selected, unstoredPaths } from '../../schema/partial-documents.js';
import { htmlFieldsOf, isId, type Schema } from '../../schema/settings.js';
import { fromParsedForm } from '../../schema/stored-form.js';
import { markHtmlFields } from '../../schema/visible-document.js';
import { encodeCursor, hashOfSearch, type Paging } from '../cursor.js';
import type { Matches } from '../execute/matches.js';
import type { Plan } from '../plan/plan.js';
import { explain } from '../present/explain.js';
import { addHighlights } from '../present/highlight.js';
import type { SearchRequest } from '../request.js';
import type { Hit, SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';
import { diversified, poolFor } from './diversity.js';
import { membersOf } from './groups/group-members.js';
import { HitOrder } from './hit-order.js';
import { type Page, pageOf } from './page.js';
import { PinnedHits } from './pinned-hits.js';
import { hitsAfter } from './read-ahead.js';
import { ByDistance } from './sort/by-distance.js';

const HITS_PER_STEP = 64;

function* addDistances(hits: Hit<unknown>[], byDistance: ByDistance, page: Scored[]): Work<void> {
  const distances = yield* byDistance.valuesOf(page);
  for (const [at, distance] of distances.entries()) if (distance !== undefined) hits[at].distance = distance;
}

/** A page of the matches, or of their groups, with their documents. */
export class TopHitsCollector implements Collector<Page> {
  constructor(
    readonly request: SearchRequest,
    protected readonly schema: Schema,
  ) {}

  *collect(matches: Matches): Work<Page> {
    const { offset, limit, sort, distinct, diversity, rerank, pins, paging, groupLimit } = this.request;
    if (sort.length + pins.length + diversity === 0 && distinct === undefined && !rerank && !paging) {
      const best = limit === 0 ? [] : yield* matches.best(offset + limit, undefined, offset);
      return { hits: yield* this.hitsOf(matches, offset > 0 ? best.slice(offset) : best) };
    }
    const order = new HitOrder(matches, this.request);
    const pinned = yield* PinnedHits.of(matches, distinct);
    const { hits: page, end } = yield* pageOf<Scored>(this.request, {
      pinRanks: pinned.shown.map(({ rank }) => rank),
      pinned: (from, to) => matches.scoresOf(pinned.shown.slice(from, to)),
      others: (from, to, looksAhead) => this.others(matches, order, pinned, from, to, looksAhead),
      placeOf: (hit) => order.placeOf(hit),
    });
    const hits = yield* this.hitsOf(matches, page);
    if (groupLimit === undefined || page.length === 0) return { hits, end };
    const groups = yield* membersOf(matches, distinct as number, page, order.firstMatches, groupLimit);
    for (const [at, { total, members }] of groups.entries())
      hits[at].group = { total, hits: yield* this.hitsOf(matches, members) };
    return { hits, end };
  }

  present({ hits, end }: Page, result: SearchResult<unknown>, plan: Plan): Steps<void> | undefined {
    const { highlight, select, groupLimit, paging, boosts } = this.request;
    const { settings } = this.schema;
    result.hits = hits;
    if (end) {
      const nows = boosts.map(({ decay }) => decay?.now ?? 0);
      result.cursor = encodeCursor({
        search: hashOfSearch((paging as Paging).identity),
        ...end,
        ...plan.memory(),
        nows,
      });
    }
    const all = groupLimit === undefined ? hits : hits.flatMap((hit) => [hit, ...(hit.group?.hits ?? [])]);
    if (Array.isArray(settings.store)) {
      const unstored = unstoredPaths(this.schema);
      for (const { document } of all) if (document) markPartial(document, unstored);
    }
    const htmlFields = htmlFieldsOf(settings);
    if (htmlFields.length > 0) for (const hit of all) markHtmlFields(hit, htmlFields);
    return highlight || select ? this.finish(all, plan) : undefined;
  }

  /** The hits that are not pinned, by their positions after the request's cursor. */
  protected *others(
    matches: Matches,
    order: HitOrder,
    pinned: PinnedHits,
    from: number,
    to: number,
    looksAhead: boolean,
  ): Work<Scored[]> {
    const { paging, diversity } = this.request;
    const end = to + Number(looksAhead);
    if (paging?.after?.last && diversity === 0) {
      const hits = yield* hitsAfter(order, matches.snapshot, paging.identity, paging.after, end + pinned.shown.length);
      return pinned.without(hits).slice(from, end);
    }
    const passed = paging?.after?.passed ?? 0;
    return (yield* this.first(matches, order, pinned, passed + end)).slice(passed + from);
  }

  /** The first of the hits that are not pinned. */
  protected *first(matches: Matches, order: HitOrder, pinned: PinnedHits, count: number): Work<Scored[]> {
    const { diversity, mode } = this.request;
    const isDiverse = diversity > 0 && matches.hasScores;
    const depth = isDiverse ? poolFor(count) : count;
    const best = pinned.without(yield* order.first(depth + pinned.shown.length)).slice(0, depth);
    return isDiverse
      ? yield* diversified(matches.snapshot, best, { diversity, areCosines: mode === 'semantic' }, count)
      : best;
  }

  private *hitsOf(matches: Matches, page: Scored[]): Work<Hit<unknown>[]> {
    const { engine, snapshot } = matches;
    const { store } = snapshot.settings;
    const hits: Hit<unknown>[] = [];
    for (let at = 0; at < page.length; at++) {
      const { address, score, id, stored } = page[at];
      const document = stored ? fromParsedForm(stored) : store ? yield* engine.storedAt(address) : undefined;
      if (hits.push({ id: isId(id) ? id : snapshot.idAt(address), score, document }) % HITS_PER_STEP === 0) yield;
    }
    const { sort, mode, explain } = this.request;
    if (sort.length > 0 || mode !== 'lexical' || explain) yield* this.addDetails(matches, hits, page);
    return hits;
  }

  private *addDetails(matches: Matches, hits: Hit<unknown>[], page: Scored[]): Work<void> {
    const { engine, snapshot, plan } = matches;
    const near = this.request.sort.find((key) => key.kind === 'distance');
    if (near) yield* addDistances(hits, new ByDistance(snapshot, near.field, near.from), page);
    const similarities = yield* matches.similaritiesOf(page);
    if (similarities) for (let at = 0; at < page.length; at++) hits[at].similarity = similarities.get(page[at].address);
    if (!this.request.explain) return;
    const explanations = yield* explain(engine, plan, this.request, page);
    for (let at = 0; at < hits.length; at++) hits[at].explanation = explanations[at];
  }

  /** Highlights come first, since they may be of fields that are not selected. */
  private *finish(hits: Hit<unknown>[], plan: Plan): Steps<void> {
    const { highlight, select } = this.request;
    const { schema } = this;
    if (highlight) yield* addHighlights(hits, highlight, plan, schema);
    if (!select) return;
    const unstored = unstoredPaths(schema);
    for (const [at, hit] of hits.entries()) {
      hit.document = markPartial(selected(hit.document as object, select), unstored);
      if (at % HITS_PER_STEP === 0) yield;
    }
  }
}
