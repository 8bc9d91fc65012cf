import type { Scored } from '../../engine/query.js';
import type { Matches, Pinned } from '../execute/matches.js';
import type { Work } from '../work.js';
import { Groups } from './groups/groups.js';
import { NO_VALUE } from './value-numbers.js';

/** The documents that `pin` puts first. Under `distinct`, the first of a group stands for it. */
export class PinnedHits {
  readonly shown: Pinned[] = [];
  private readonly keys = new Set<number>();

  private constructor(
    pinned: readonly Pinned[],
    private readonly groups: Groups | undefined,
  ) {
    for (const one of pinned) {
      if (!this.keys.has(this.keyOf(one.address))) this.shown.push(one);
      this.keys.add(this.keyOf(one.address));
    }
  }

  static *of({ pinned, snapshot }: Matches, distinct: number | undefined): Work<PinnedHits> {
    const isGrouped = distinct !== undefined && pinned.length > 0;
    return new PinnedHits(pinned, isGrouped ? yield* Groups.of(snapshot, distinct) : undefined);
  }

  /** It drops at most one hit for each that is shown. */
  without(hits: Scored[]): Scored[] {
    return this.keys.size > 0 ? hits.filter(({ address }) => !this.keys.has(this.keyOf(address))) : hits;
  }

  private keyOf(address: number): number {
    const group = this.groups?.at(address) ?? NO_VALUE;
    return group === NO_VALUE ? address : -group;
  }
}
