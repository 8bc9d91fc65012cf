import type { Masks } from '../../engine/engine.js';
import type { Scored } from '../../engine/query.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Work } from '../work.js';

/** The semantic score at this rank counts as 0. A cosine has no natural zero: each model has a range of its own. */
const BACKGROUND_RANK = 100;
/** At 0, all the documents without the query's words would tie, and every one would have to be looked at. */
const LEAST_WEIGHT = 1e-9;

/** The best `limit` of the documents under the masks, by one kind of score. */
export type Ranker = (masks: Masks | null, limit: number) => Work<Scored[]>;

export interface Fusion {
  readonly lexical: Ranker;
  readonly semantic: Ranker;
  /** As `semantic`, but exact even on an approximate index. */
  readonly scoreEach: Ranker;
  readonly semanticWeight: number;
}

/**
 * A ranker by the weighted sum of both scores, each scaled by its best among `matches`. The scales are fixed for the
 * search and the top k is exact, so a score does not depend on the page that was asked for.
 */
export function* fuse(snapshot: Snapshot, fusion: Fusion, matches: Masks | null): Work<Ranker> {
  const { lexical, semantic, scoreEach } = fusion;
  const semanticWeight = Math.max(fusion.semanticWeight, LEAST_WEIGHT);
  const rankers = [lexical, scoreEach];
  const first = [yield* lexical(matches, BACKGROUND_RANK), yield* semantic(matches, BACKGROUND_RANK)];
  // The range of a learnt model's cosines is known, so a weak best match stays weak.
  const background = snapshot.model ? 0 : (first[1].at(-1)?.score ?? 0);
  const spread = snapshot.model ? 1 : (first[1][0]?.score ?? 0) - background || 1;
  const scaled = [
    (score: number): number => ((1 - semanticWeight) * score) / (first[0][0]?.score ?? 1),
    (score: number): number => (semanticWeight * (score - background)) / spread,
  ];

  return function* (masks, limit) {
    for (let depth = BACKGROUND_RANK; ; depth = Math.max(limit, depth * 4)) {
      const isKnown = masks === matches && depth === BACKGROUND_RANK;
      const tops = isKnown ? first : [yield* lexical(masks, depth), yield* semantic(masks, depth)];
      const sums = new Map(tops.flat().map(({ address }) => [address, 0]));
      const candidates = snapshot.masksOf(sums.keys());
      for (const [side, ranker] of rankers.entries()) {
        for (const { address, score } of yield* ranker(candidates, sums.size)) {
          sums.set(address, (sums.get(address) as number) + scaled[side](score));
        }
      }
      const fused = Array.from(sums, ([address, score]) => ({ address, score }))
        .sort((a, b) => b.score - a.score || a.address - b.address)
        .slice(0, limit);
      // A document on neither list scores no more than the last of each together.
      const [lexicalRest, semanticRest] = tops.map((top, side) => scaled[side](top[depth - 1]?.score ?? 0));
      if (tops[1].length < depth || fused[limit - 1]?.score > lexicalRest + semanticRest) return fused;
    }
  };
}
