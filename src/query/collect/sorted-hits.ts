import { emptyBitmap, listBits, setBit } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Scored } from '../execute/engine-calls.js';
import type { Matches } from '../execute/matches.js';
import type { SortKey } from '../request.js';
import type { Work } from '../work.js';
import type { Row } from './sort-order.js';
import { SortOrder } from './sort-order.js';
import { TopHitsCollector } from './top-hits.js';

/** The values of the last document of the first `limit`. */
function* lastRow(order: SortOrder, matches: readonly Bitmap[], limit: number): Work<Row | undefined> {
  let rows: Row[] = [];
  let last: Row | undefined;
  const prune = (): void => {
    rows = rows.sort(order.compareRows).slice(0, limit);
    last = rows.at(-1);
  };
  for (const [position, bits] of matches.entries()) {
    for (const document of listBits(bits)) {
      if (last && order.compareTo(position, document, last) >= 0) continue;
      if (rows.push(order.rowOf(position, document)) > 2 * limit + 64) prune();
    }
    yield;
  }
  prune();
  return last;
}

/** The first `limit` matches by the keys. Ties go by score, so only the documents that can be on the page are scored. */
function* firstByKeys(matches: Matches, keys: readonly SortKey[], limit: number): Work<Scored[]> {
  const { snapshot } = matches;
  const all = yield* matches.all();
  const order = new SortOrder(snapshot, keys);
  const last = yield* lastRow(order, all, limit);
  if (!last) return [];
  const [before, tied] = [0, 1].map(() => snapshot.views.map(({ segment }) => emptyBitmap(segment.count)));
  for (const [position, bits] of all.entries()) {
    for (const document of listBits(bits)) {
      const place = order.compareTo(position, document, last);
      if (place <= 0) setBit((place < 0 ? before : tied)[position], document);
    }
    yield;
  }
  const certain = (yield* matches.best(limit, before))
    .map((hit) => ({
      hit,
      row: order.rowOf(Math.floor(hit.address / SEGMENT_CAPACITY), hit.address % SEGMENT_CAPACITY),
    }))
    .sort((a, b) => order.compareRows(a.row, b.row));
  return [...certain.map(({ hit }) => hit), ...(yield* matches.best(limit - certain.length, tied))];
}

/** A page of the matches in the order of the request's sort keys. */
export class SortedHitsCollector extends TopHitsCollector {
  protected override *page(matches: Matches): Work<Scored[]> {
    const { sort, offset, limit } = this.request;
    const end = Math.min(offset + limit, matches.snapshot.size);
    return (yield* firstByKeys(matches, sort, end)).slice(offset);
  }
}
