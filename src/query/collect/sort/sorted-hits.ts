import type { Bitmap } from '../../../engine/engine.js';
import type { Scored } from '../../../engine/query.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { sortedInSteps } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { Matches } from '../../execute/matches.js';
import type { SortKey } from '../../request.js';
import type { Work } from '../../work.js';
import { ByDistance } from './by-distance.js';
import { ByLocale } from './by-locale.js';
import { ByScore } from './by-score.js';
import { ByValue } from './by-value.js';
import type { SortOrder } from './sort-order.js';
import { SortSelection, SPARE_DOCUMENTS } from './sort-selection.js';

function orderOf(key: SortKey, matches: Matches): SortOrder {
  switch (key.kind) {
    case 'value':
      return new ByValue(matches.snapshot, key.field, key.descending);
    case 'locale':
      return new ByLocale(matches.snapshot, key.field, key.descending, key.locale);
    case 'distance':
      return new ByDistance(matches.snapshot, key.field, key.from);
    case 'score':
      return new ByScore(matches, key.descending);
  }
}

/** By key. A listing has no order by score. */
export const ordersOf = (keys: readonly SortKey[], matches: Matches): (SortOrder | undefined)[] =>
  keys.map((key) => (key.kind !== 'score' || matches.hasScores ? orderOf(key, matches) : undefined));

/** Hits that tie keep their order. */
function* sorted(hits: Scored[], orders: readonly SortOrder[]): Steps<Scored[]> {
  const values: (Value | undefined)[][] = [];
  for (const order of orders) values.push(yield* order.valuesOf(hits));
  return yield* sortedInSteps(hits, (a, b) => {
    for (let key = 0; key < orders.length; key++) {
      const [first, second] = [values[key][a], values[key][b]];
      if (first === second) continue;
      if (first === undefined || second === undefined) return second === undefined;
      const order = orders[key].compare(first, second);
      if (order !== 0) return order < 0;
    }
    return false;
  });
}

/**
 * The first `limit` matches by the keys, or of those `among` them. Ties go by score, so only the documents that can be on
 * the page are scored.
 */
export function* firstByKeys(
  matches: Matches,
  keys: readonly SortKey[],
  limit: number,
  among?: readonly Bitmap[],
): Work<Scored[]> {
  const orders = ordersOf(keys, matches).filter((order) => order !== undefined);
  const selection = new SortSelection(among ?? (yield* matches.all()), limit);
  for (const order of orders) if (!selection.isNarrow) yield* selection.narrowBy(order);
  if (selection.isNarrow) {
    const hits = yield* matches.best(limit + SPARE_DOCUMENTS, selection.both());
    return (yield* sorted(hits, orders)).slice(0, limit);
  }
  const certain = yield* sorted(yield* matches.best(selection.certainCount, selection.certain), orders);
  return certain.concat(yield* matches.best(limit - certain.length, selection.tied));
}
