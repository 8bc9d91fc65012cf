import { backendError, type Cluster, type Json, requireWhole, type SearchReply } from './cluster.js';
import type { Source } from './layout.js';
import { PRIMARY } from './statistics.js';

const PAGE = 1000;
/** How long the cluster waits for the next page to be asked for. */
const KEEP = '5m';

type Page = SearchReply<{ _source: Source }> & { _scroll_id: string };

/** Every document that matches, in write order, as they were when it began. */
export async function* scroll(cluster: Cluster, index: string, query: Json): AsyncGenerator<Source> {
  const action = `read from ${index}`;
  let page = (await cluster.search(
    index,
    { query, size: PAGE, sort: ['written'], track_total_hits: true },
    { scroll: KEEP, preference: PRIMARY },
  )) as Page;
  try {
    for (let left = page.hits.total?.value ?? 0; ; ) {
      for (const { _source } of page.hits.hits) yield _source;
      left -= page.hits.hits.length;
      if (left <= 0) return;
      if (page.hits.hits.length === 0) throw backendError(action, `it left out ${left} documents`);
      const body = { scroll_id: page._scroll_id, scroll: KEEP };
      // A repeated request would get the page after the one that was lost.
      page = await cluster.request<Page>(action, (client) => client.scroll({ body }, { maxRetries: 0 }));
      requireWhole(action, page);
    }
  } finally {
    // If this fails, the scroll expires by itself.
    await cluster.client.clearScroll({ body: { scroll_id: page._scroll_id } }).catch(() => undefined);
  }
}
