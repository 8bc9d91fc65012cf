import { emptyBitmap, setBit } from '../../../engine/bitmap.js';
import type { Scored } from '../../../engine/query.js';
import { copyOf, hasAddress, takeOut } from '../../execute/masks.js';
import type { Matches } from '../../execute/matches.js';
import type { Work } from '../../work.js';
import { NO_VALUE } from '../value-numbers.js';
import { type FirstHits, MOST_SPARE_HITS } from './distinct-hits.js';
import { Groups } from './groups.js';

export interface GroupMembers {
  readonly total: number;
  readonly members: Scored[];
}

/** For each leader, the size of its group and its first `limit` hits, itself first. Each round goes on without the full groups. */
export function* membersOf(
  matches: Matches,
  field: number,
  leaders: readonly Scored[],
  first: FirstHits,
  limit: number,
): Work<GroupMembers[]> {
  const groups = yield* Groups.of(matches.snapshot, field);
  const numbers = leaders.map(({ address }) => groups.at(address));
  const remaining = copyOf(yield* matches.counted());
  const sizes = yield* groups.keep(
    numbers.filter((group) => group !== NO_VALUE),
    remaining,
  );
  const all = leaders.map(({ address, score }, at) => ({
    total: sizes.get(numbers[at]) ?? 1,
    members: [{ address, score }],
  }));
  const byGroup = new Map(all.map(({ members }, at) => [numbers[at], members]));
  const take = (hits: readonly Scored[]): void => {
    for (const hit of hits) {
      const members = byGroup.get(groups.at(hit.address)) as Scored[];
      if (members.length < limit) members.push(hit);
    }
    takeOut(remaining, hits);
  };
  takeOut(remaining, leaders);
  const pinned = matches.pinned.filter(({ address }) => hasAddress(remaining, address));
  take(yield* matches.scoresOf(pinned));
  for (let perHit = 4; ; perHit *= 2) {
    const wanted = all.reduce((sum, { total, members }) => sum + Math.min(total, limit) - members.length, 0);
    if (wanted === 0) return all;
    const full = emptyBitmap(groups.size);
    for (const [group, { length }] of byGroup) if (length === limit) setBit(full, group);
    yield* groups.drop(full, remaining);
    const round = yield* first(Math.min(wanted * perHit, wanted + MOST_SPARE_HITS), remaining);
    if (round.length === 0) return all;
    take(round);
  }
}
