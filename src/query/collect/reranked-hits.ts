import type { Scored } from '../../engine/query.js';
import { NumenError } from '../../errors.js';
import { modelText } from '../../schema/model-text.js';
import { visitPath } from '../../schema/paths.js';
import { htmlFieldsOf, type Schema } from '../../schema/settings.js';
import { describe } from '../../schema/values.js';
import { VisibleDocument } from '../../schema/visible-document.js';
import type { Matches } from '../execute/matches.js';
import type { Reranking, SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import { waitFor } from '../work.js';
import type { HitOrder } from './hit-order.js';
import type { PinnedHits } from './pinned-hits.js';
import { TopHitsCollector } from './top-hits.js';

/** With no `depth`, this many of the best hits are reranked together, whichever page asks for them. */
const FIRST_HITS = 20;

const bestFirst = (hits: Scored[]): Scored[] => hits.sort((a, b) => b.score - a.score);

function textOf(document: object, paths: readonly string[]): string {
  return modelText(
    paths.map((path) => {
      const texts: string[] = [];
      visitPath(document, path, (value) => typeof value !== 'object' && texts.push(String(value)));
      return texts;
    }),
  );
}

function checkScores(scores: ArrayLike<number> | undefined, count: number): ArrayLike<number> {
  if (scores?.length === count && Array.from(scores).every(Number.isFinite)) return scores;
  const given = scores?.length === count ? Array.from(scores).find((score) => !Number.isFinite(score)) : scores;
  const length = scores?.length === undefined || scores.length === count ? '' : ` of ${scores.length}`;
  const message = `The reranker must give ${count} finite numbers, and gave ${describe(given)}${length}`;
  throw new NumenError('BACKEND_ERROR', message);
}

/**
 * A page of the best matches, with the reranker's scores. Ties keep their order. Past the hits that are reranked together,
 * a page holds those that it would without a reranker, so pages of any sizes neither repeat a hit nor skip one.
 */
export class RerankedHitsCollector extends TopHitsCollector {
  constructor(
    request: SearchRequest,
    schema: Schema,
    private readonly reranking: Reranking,
  ) {
    super(request, schema);
  }

  protected override *others(
    matches: Matches,
    order: HitOrder,
    pinned: PinnedHits,
    from: number,
    to: number,
    looksAhead: boolean,
  ): Work<Scored[]> {
    if (matches.plan.text.trim() === '') return yield* super.others(matches, order, pinned, from, to, looksAhead);
    const passed = this.request.paging?.after?.passed ?? 0;
    const [start, end] = [passed + from, passed + to];
    const depth = this.reranking.depth ?? FIRST_HITS;
    const best = yield* this.first(
      matches,
      order,
      pinned,
      this.reranking.depth ?? Math.max(depth, end + Number(looksAhead)),
    );
    const together = start < depth ? best.slice(0, depth) : [];
    const scored = yield* this.rescore(matches, [...together, ...best.slice(Math.max(start, depth), end)]);
    const rest = scored.splice(together.length);
    return bestFirst([...bestFirst(scored).slice(start, end), ...rest]).concat(
      best.slice(end, end + Number(looksAhead)),
    );
  }

  private *rescore({ engine, plan }: Matches, hits: readonly Scored[]): Work<Scored[]> {
    if (hits.length === 0) return [];
    const { fields, signal } = this.request;
    const paths = fields.map(({ field }) => this.schema.fields[field]);
    const htmlFields = htmlFieldsOf(this.schema.settings);
    const texts: string[] = [];
    for (const { address } of hits)
      texts.push(textOf(new VisibleDocument(yield* engine.storedAt(address), htmlFields).document, paths));
    const given = yield* waitFor(() => this.reranking.reranker.score(plan.text, texts, { signal }));
    const scores = checkScores(given, hits.length);
    return hits.map(({ address }, at) => ({ address, score: scores[at] }));
  }
}
