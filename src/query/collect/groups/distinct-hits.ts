import { emptyBitmap, hasBit, setBit } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import type { Scored } from '../../../engine/query.js';
import { inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import { copyOf, takeOut } from '../../execute/masks.js';
import type { Matches } from '../../execute/matches.js';
import type { Work } from '../../work.js';
import { NO_VALUE } from '../value-numbers.js';
import { Groups } from './groups.js';

/** How many hits a round asks for, for each group that is still wanted: at most this at first, and then twice as many each time. */
const FIRST_HITS_PER_GROUP = 8;
/** A round goes no further than this beyond the groups that it wants. */
export const MOST_SPARE_HITS = 16384;

/** The first `limit` matches in some order, or of those `among` them. */
export type FirstHits = (limit: number, among?: readonly Bitmap[]) => Work<Scored[]>;

/** The first hit of each of the first `limit` groups. Each round goes on without those that have been found. It changes `among`. */
export function* firstOfGroups(
  matches: Matches,
  field: number,
  first: FirstHits,
  limit: number,
  among?: Bitmap[],
): Work<Scored[]> {
  const { snapshot } = matches;
  const groups = yield* Groups.of(snapshot, field);
  const found = emptyBitmap(groups.size);
  const hits: Scored[] = [];
  let remaining = among;
  for (let perGroup = Math.min(1 + snapshot.size / groups.size, FIRST_HITS_PER_GROUP); ; perGroup *= 2) {
    const wanted = limit - hits.length;
    const depth = Math.ceil(Math.min(wanted * perGroup, wanted + MOST_SPARE_HITS));
    const round = yield* first(depth, remaining);
    yield* inSteps(0, round.length, LIGHT_STEP, (from, to) => {
      for (let at = from; at < to && hits.length < limit; at++) {
        const group = groups.at(round[at].address);
        if (hasBit(found, group)) continue;
        if (group !== NO_VALUE) setBit(found, group);
        hits.push(round[at]);
      }
    });
    if (hits.length === limit || round.length < depth) return hits;
    remaining = takeOut(remaining ?? copyOf(yield* matches.all()), round);
    yield* groups.drop(found, remaining);
  }
}
