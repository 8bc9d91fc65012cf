import { analyserOf } from '../../analysis/analyser.js';
import type { Scored } from '../../engine/query.js';
import type { Steps } from '../../scheduling/pacing.js';
import { markPartial, selected, unstoredPaths } from '../../schema/partial-documents.js';
import type { Id, Schema } from '../../schema/settings.js';
import { fromParsedForm } from '../../schema/stored-form.js';
import type { Matches } from '../execute/matches.js';
import type { Plan } from '../plan/plan.js';
import { explain } from '../present/explain.js';
import { addHighlights } from '../present/highlight.js';
import type { SearchRequest } from '../request.js';
import type { Hit, SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';
import { diversified, poolFor } from './diversity.js';
import { type FirstHits, firstOfGroups } from './groups/distinct-hits.js';
import { ByDistance } from './sort/by-distance.js';
import { firstByKeys } from './sort/sorted-hits.js';

const HITS_PER_STEP = 64;

const isId = (id: unknown): id is Id => typeof id === 'number' || typeof id === 'string';

function* addDistances(hits: Hit<unknown>[], byDistance: ByDistance, page: Scored[]): Work<void> {
  const distances = yield* byDistance.valuesOf(page);
  for (const [at, distance] of distances.entries()) if (distance !== undefined) hits[at].distance = distance;
}

/** A page of the matches, or of their groups, with their documents. They go by the sort keys, and then by score. */
export class TopHitsCollector implements Collector<Hit<unknown>[]> {
  constructor(
    readonly request: SearchRequest,
    protected readonly schema: Schema,
  ) {}

  *collect(matches: Matches): Work<Hit<unknown>[]> {
    const { engine, snapshot } = matches;
    const { store } = snapshot.settings;
    const page = this.request.limit === 0 ? [] : yield* this.page(matches);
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

  present(hits: Hit<unknown>[], result: SearchResult<unknown>, plan: Plan): Steps<void> | undefined {
    const { highlight, select } = this.request;
    result.hits = hits;
    if (Array.isArray(this.schema.settings.store)) {
      const unstored = unstoredPaths(this.schema);
      for (const { document } of hits) if (document) markPartial(document, unstored);
    }
    return highlight || select ? this.finish(hits, plan) : undefined;
  }

  protected *page(matches: Matches): Work<Scored[]> {
    const { offset, limit, sort, distinct, diversity } = this.request;
    const isByScore = sort.length === 0 && distinct === undefined && diversity === 0;
    const first = yield* isByScore
      ? matches.best(offset + limit, undefined, offset)
      : this.first(matches, offset + limit);
    return offset > 0 ? first.slice(offset) : first;
  }

  protected first(matches: Matches, count: number): Work<Scored[]> {
    return this.request.diversity > 0 && matches.hasScores
      ? this.firstDiverse(matches, count)
      : this.firstInOrder(matches, count);
  }

  private *firstDiverse(matches: Matches, count: number): Work<Scored[]> {
    const { diversity, mode } = this.request;
    const best = yield* this.firstInOrder(matches, poolFor(count));
    return yield* diversified(matches.snapshot, best, { diversity, areCosines: mode === 'semantic' }, count);
  }

  private firstInOrder(matches: Matches, count: number): Work<Scored[]> {
    const { sort, distinct } = this.request;
    const { size } = matches.snapshot;
    const first: FirstHits = (limit, among) =>
      sort.length > 0 ? firstByKeys(matches, sort, Math.min(limit, size), among) : matches.best(limit, among);
    return distinct === undefined ? first(count) : firstOfGroups(matches, distinct, first, Math.min(count, size));
  }

  /** Highlights come first, since they may be of fields that are not selected. */
  private *finish(hits: Hit<unknown>[], plan: Plan): Steps<void> {
    const { highlight, select } = this.request;
    const { schema } = this;
    if (highlight) yield* addHighlights(hits, highlight, plan, analyserOf(schema.settings.profile));
    if (!select) return;
    const unstored = unstoredPaths(schema);
    for (const [at, hit] of hits.entries()) {
      hit.document = markPartial(selected(hit.document as object, select), unstored);
      if (at % HITS_PER_STEP === 0) yield;
    }
  }
}
