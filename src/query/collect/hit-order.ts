// The order of the hits: by the sort keys, then by score, and then as they were written.
import { countBits, subtract, unite } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import type { PageStart, Scored } from '../../engine/query.js';
import type { Value } from '../../schema/values.js';
import type { SortPlace } from '../cursor.js';
import { butNot, copyOf, either, putIn } from '../execute/masks.js';
import type { Matches } from '../execute/matches.js';
import type { SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import { type FirstHits, firstOfGroups } from './groups/distinct-hits.js';
import { Groups } from './groups/groups.js';
import { firstByKeys, ordersOf } from './sort/sorted-hits.js';

export class HitOrder {
  constructor(
    private readonly matches: Matches,
    private readonly request: Pick<SearchRequest, 'sort' | 'distinct'>,
  ) {}

  /** Of the matches themselves, whatever their groups. */
  readonly firstMatches: FirstHits = (limit, among) => {
    const { matches } = this;
    const { sort } = this.request;
    return sort.length > 0
      ? firstByKeys(matches, sort, Math.min(limit, matches.snapshot.size), among)
      : matches.best(limit, among);
  };

  /** The first `count` hits, or those that follow a place. */
  first(count: number, after?: SortPlace): Work<Scored[]> {
    const { distinct } = this.request;
    const most = Math.min(count, this.matches.snapshot.size);
    if (after) return distinct === undefined ? this.matchesAfter(after, most) : this.groupsAfter(after, most, distinct);
    return distinct === undefined
      ? this.firstMatches(most)
      : firstOfGroups(this.matches, distinct, this.firstMatches, most);
  }

  *placeOf(hit: Scored): Work<SortPlace> {
    const values: (Value | null)[] = [];
    for (const order of ordersOf(this.request.sort, this.matches))
      values.push(order ? ((yield* order.valuesOf([hit]))[0] ?? null) : 0);
    return { values, score: hit.score, written: this.matches.snapshot.writeNumberAt(hit.address) };
  }

  private startAfter({ score, written }: SortPlace): PageStart {
    return { score, address: this.matches.snapshot.addressAfter(written) };
  }

  /** The matches that have the values of a place, and those that sort after them. */
  private *splitAt({ values }: SortPlace): Work<{ tied: readonly Bitmap[]; later: Bitmap[] }> {
    const { matches } = this;
    const nothing = matches.snapshot.masksOf([]);
    const later = copyOf(nothing);
    let tied = yield* matches.all();
    for (const [key, order] of ordersOf(this.request.sort, matches).entries()) {
      if (!order) continue;
      const splits = yield* order.splitAt({ bitmaps: tied, sizes: tied.map(countBits) }, values[key] ?? undefined);
      tied = tied.map((bits, position) => {
        const split = splits[position];
        unite(later[position], bits);
        if (split) subtract(subtract(later[position], split.before), split.tied);
        return split?.tied ?? nothing[position];
      });
    }
    return { tied, later };
  }

  private *matchesAfter(place: SortPlace, count: number): Work<Scored[]> {
    const { matches } = this;
    const start = this.startAfter(place);
    if (this.request.sort.length === 0) return yield* matches.best(count, undefined, count, start);
    const { tied, later } = yield* this.splitAt(place);
    const hits = yield* matches.best(count, tied, count, start);
    return hits.length < count ? hits.concat(yield* this.firstMatches(count - hits.length, later)) : hits;
  }

  /** A group has been shown if any of its matches comes before the place. */
  private *groupsAfter(place: SortPlace, count: number, distinct: number): Work<Scored[]> {
    const { matches } = this;
    const { tied, later } = yield* this.splitAt(place);
    const earlier = putIn(
      butNot(yield* matches.all(), either(tied, later)),
      yield* matches.before(this.startAfter(place), tied),
    );
    const remaining = butNot(yield* matches.all(), earlier);
    const groups = yield* Groups.of(matches.snapshot, distinct);
    yield* groups.drop((yield* groups.of(earlier)).marked, remaining);
    return yield* firstOfGroups(matches, distinct, this.firstMatches, count, remaining);
  }
}
