import { listBits } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Scored } from '../../engine/query.js';
import type { Steps } from '../../scheduling/pacing.js';

/** The best matches of a query with no words to rank by. Each scores its boost's factor, and ties keep write order. */
export function* mostBoosted(
  matches: readonly Bitmap[],
  factors: readonly Float32Array[],
  limit: number,
): Steps<Scored[]> {
  let best: Scored[] = [];
  let threshold = 0;
  const prune = (): void => {
    best = best.sort((a, b) => b.score - a.score).slice(0, limit);
    threshold = best[limit - 1]?.score ?? 0;
  };
  for (const [position, bits] of matches.entries()) {
    for (const document of listBits(bits)) {
      const score = factors[position][document];
      if (score <= threshold) continue;
      if (best.push({ address: position * SEGMENT_CAPACITY + document, score }) > 2 * limit + 64) prune();
    }
    yield;
  }
  prune();
  return best;
}
