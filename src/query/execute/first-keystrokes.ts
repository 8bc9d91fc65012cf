// Everyone's first few keystrokes are the same, and they match the most words. So their pages are kept until the next write.

import type { Snapshot } from '../../storage/snapshot.js';
import type { Plan } from '../expand/plan.js';
import type { SearchRequest } from '../request.js';
import type { Work } from '../work.js';
import type { Scored } from './engine-calls.js';

/** In UTF-16 units. */
const LONGEST_KEPT = 3;
/** How many hits a page, and all the pages of one snapshot, may hold. */
const [LARGEST_PAGE, MOST_HITS] = [100, 50_000];

interface Pages {
  readonly byKey: Map<string, readonly Scored[]>;
  hitCount: number;
}

const pagesBySnapshot = new WeakMap<Snapshot, Pages>();

export const isFirstKeystroke = ({ query }: Plan, { prefix }: SearchRequest, limit: number): boolean =>
  prefix && query.text.length <= LONGEST_KEPT && limit <= LARGEST_PAGE;

/** `rank` ranks every live document, and runs only if the page is not kept. */
export function* keptPage(
  snapshot: Snapshot,
  plan: Plan,
  request: SearchRequest,
  limit: number,
  rank: () => Work<Scored[]>,
): Work<Scored[]> {
  const { mode, syntax, matchAll, tolerate, fields, boosts } = request;
  const key = JSON.stringify([plan.query.text, limit, mode, syntax, matchAll, tolerate, fields, boosts]);
  let pages = pagesBySnapshot.get(snapshot);
  if (!pages || pages.hitCount > MOST_HITS * snapshot.cacheShare) {
    pages = { byKey: new Map(), hitCount: 0 };
    pagesBySnapshot.set(snapshot, pages);
  }
  let page = pages.byKey.get(key);
  if (!page) {
    page = yield* rank();
    pages.byKey.set(key, page);
    pages.hitCount += page.length + 1;
  }
  return page.slice();
}
