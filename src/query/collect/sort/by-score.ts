import { setBit } from '../../../engine/bitmap.js';
import { SEGMENT_CAPACITY } from '../../../engine/format.js';
import type { Scored } from '../../../engine/query.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import { butNot, copyOf, putIn, takeOut } from '../../execute/masks.js';
import type { Matches } from '../../execute/matches.js';
import type { Work } from '../../work.js';
import { ascending, type Candidates, type SortOrder, type Splits } from './sort-order.js';

export class ByScore implements SortOrder {
  constructor(
    private readonly matches: Matches,
    private readonly descending: boolean,
  ) {}

  *split(candidates: Candidates, limit: number): Work<Splits> {
    const { snapshot } = this.matches;
    const hits = yield* this.throughTie(candidates, limit);
    const last = hits[Math.min(limit, hits.length) - 1]?.score;
    const [before, tied] = [snapshot.masksOf([]), snapshot.masksOf([])];
    yield* inSteps(0, hits.length, LIGHT_STEP, (from, to) => {
      for (const { address, score } of hits.slice(from, to)) {
        const order = this.compare(score, last);
        if (order > 0) return;
        setBit((order < 0 ? before : tied)[Math.floor(address / SEGMENT_CAPACITY)], address % SEGMENT_CAPACITY);
      }
    });
    return before.map((bits, position) => ({ before: bits, tied: tied[position] }));
  }

  *splitAt({ bitmaps }: Candidates, value: Value | undefined): Work<Splits> {
    const { snapshot } = this.matches;
    const through = yield* this.matches.before({ score: value as number, address: Number.POSITIVE_INFINITY }, bitmaps);
    const tied = putIn(
      snapshot.masksOf([]),
      through.filter(({ score }) => score === value),
    );
    const before = this.descending
      ? butNot(putIn(snapshot.masksOf([]), through), tied)
      : takeOut(copyOf(bitmaps), through);
    return before.map((bits, position) => ({ before: bits, tied: tied[position] }));
  }

  *valuesOf(hits: readonly Scored[]): Steps<number[]> {
    yield;
    return hits.map(({ score }) => score);
  }

  compare(a: Value, b: Value): number {
    return this.descending ? ascending(b, a) : ascending(a, b);
  }

  /** In sort order: at least the first `limit`, and all that tie with the last of those. */
  private *throughTie({ bitmaps }: Candidates, limit: number): Work<Scored[]> {
    const { matches } = this;
    if (!this.descending) return (yield* matches.best(matches.snapshot.size, bitmaps)).reverse();
    for (let depth = 4 * limit; ; depth *= 8) {
      const best = yield* matches.best(depth, bitmaps);
      if (best.length < depth || best[depth - 1].score < best[limit - 1].score) return best;
    }
  }
}
