import { backendError, type Cluster, type Json, requireWhole, type SearchReply } from './cluster.js';
import { PRIMARY } from './statistics.js';

const PAGE = 1000;
/** How long the cluster waits for the next page to be asked for. */
const KEEP = '5m';

type Page<Hit> = SearchReply<Hit> & { _scroll_id: string };

/** Every hit of a search, in write order unless it has a sort, as they were when it began. */
export async function* scrollPages<Hit>(cluster: Cluster, index: string, search: Json): AsyncGenerator<Hit[]> {
  const action = `read from ${index}`;
  let page = (await cluster.search(
    index,
    { sort: ['written'], ...search, size: PAGE, track_total_hits: true },
    { scroll: KEEP, preference: PRIMARY },
  )) as Page<Hit>;
  try {
    for (let left = page.hits.total?.value ?? 0; ; ) {
      if (page.hits.hits.length > 0) yield page.hits.hits;
      left -= page.hits.hits.length;
      if (left <= 0) return;
      if (page.hits.hits.length === 0) throw backendError(action, `it left out ${left} documents`);
      const body = { scroll_id: page._scroll_id, scroll: KEEP };
      // A repeated request would get the page after the one that was lost.
      page = await cluster.request<Page<Hit>>(action, (client) => client.scroll({ body }, { maxRetries: 0 }));
      requireWhole(action, page);
    }
  } finally {
    // If this fails, the scroll expires by itself.
    await cluster.client.clearScroll({ body: { scroll_id: page._scroll_id } }).catch(() => undefined);
  }
}
