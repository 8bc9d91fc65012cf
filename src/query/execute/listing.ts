// Orders matches that have no words to rank by.
import { listBits, lowestBit } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { factorOf } from '../../engine/factors.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import { type Factors, isBeforeStart, type PageStart, type Scored } from '../../engine/query.js';
import type { Steps } from '../../scheduling/pacing.js';

/** Each scores 0. */
export function firstInWriteOrder(matches: readonly Bitmap[], limit: number, start: PageStart): Scored[] {
  const first: Scored[] = [];
  const from = start.score > 0 ? 0 : start.address;
  for (let position = Math.floor(from / SEGMENT_CAPACITY); position < matches.length; position++) {
    const [bits, base] = [matches[position], position * SEGMENT_CAPACITY];
    for (let i = Math.max(0, from - base) >>> 5; i < bits.length && first.length < limit; i++) {
      for (let word = bits[i] | 0; word !== 0 && first.length < limit; word &= word - 1) {
        const address = base + i * 32 + lowestBit(word);
        if (address >= from) first.push({ address, score: 0 });
      }
    }
  }
  return first;
}

/** Each scores its factor, and ties keep write order. */
export function* mostBoosted(
  matches: readonly Bitmap[],
  factors: Factors,
  limit: number,
  start: PageStart,
): Steps<Scored[]> {
  let best: Scored[] = [];
  let threshold = 0;
  const prune = (): void => {
    best = best.sort((a, b) => b.score - a.score).slice(0, limit);
    threshold = best[limit - 1]?.score ?? 0;
  };
  for (const [position, bits] of matches.entries()) {
    for (const document of listBits(bits)) {
      const score = factorOf(factors, position, document);
      if (score <= threshold) continue;
      const hit = { address: position * SEGMENT_CAPACITY + document, score };
      if (!isBeforeStart(hit, start) && best.push(hit) > 2 * limit + 64) prune();
    }
    yield;
  }
  prune();
  return best;
}
