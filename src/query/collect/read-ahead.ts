// To find the hits after a cursor, every better one must be told apart from them. A caller who asks for page after page
// of one snapshot will ask again, so each time more is found than was asked for, and kept.
import type { Scored } from '../../engine/query.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Cursor, SortPlace } from '../cursor.js';
import type { Work } from '../work.js';
import type { HitOrder } from './hit-order.js';

const MOST_AHEAD = 8192;
const BYTES_PER_HIT = 48;

interface Stretch {
  /** The place that the hits follow, as JSON. */
  after: string;
  hits: Scored[];
  isLast: boolean;
}

/** `identity` is that of the search. */
export function* hitsAfter(
  order: HitOrder,
  snapshot: Snapshot,
  identity: string,
  cursor: Cursor,
  count: number,
): Work<Scored[]> {
  const last = cursor.last as SortPlace;
  const after = JSON.stringify(last);
  const key = JSON.stringify([identity, cursor.weights, cursor.required, cursor.isWide, cursor.nows]);
  const empty: Stretch = { after: '', hits: [], isLast: false };
  const stretch = snapshot.cache.keep(key, empty, 2 * key.length + MOST_AHEAD * BYTES_PER_HIT);
  const isLastShown = ({ score, address }: Scored): boolean =>
    score === last.score && snapshot.writeNumberAt(address) === last.written;
  const from = stretch.after === after ? 0 : stretch.hits.findIndex(isLastShown) + 1 || undefined;
  if (from !== undefined && (stretch.isLast || from + count <= stretch.hits.length))
    return stretch.hits.slice(from, from + count);
  const depth = from === undefined ? count : Math.max(count, Math.min(4 * stretch.hits.length, MOST_AHEAD));
  const hits = yield* order.first(depth, last);
  if (hits.length <= MOST_AHEAD) Object.assign(stretch, { after, hits, isLast: hits.length < depth });
  return hits.slice(0, count);
}
