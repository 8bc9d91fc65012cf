import type { Scored } from '../../engine/query.js';
import type { Schema } from '../../schema/settings.js';
import type { Matches } from '../execute/matches.js';
import { rerankerScores } from '../execute/reranker-scores.js';
import type { Reranking, SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import type { HitOrder } from './hit-order.js';
import type { PinnedHits } from './pinned-hits.js';
import { TopHitsCollector } from './top-hits.js';

/** With no `depth`, this many of the best hits are reranked together, whichever page asks for them. */
const FIRST_HITS = 20;

const bestFirst = (hits: Scored[]): Scored[] => hits.sort((a, b) => b.score - a.score);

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
    const addresses = hits.map(({ address }) => address);
    const scores = yield* rerankerScores(engine, this.reranking.reranker, plan.text, addresses, this.request);
    return hits.map(({ address }, at) => ({ address, score: scores[at] }));
  }
}
