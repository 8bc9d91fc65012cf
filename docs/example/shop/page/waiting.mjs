import { byId, goToResults } from './elements.mjs';

/** In milliseconds. A search that takes longer hides the earlier results, which do not answer it. */
const SLOW = 400;

function show(shown) {
  for (const id of ['waiting', 'failure', 'results']) byId(id).hidden = id !== shown;
}

const retried = () =>
  new Promise((resolve) => {
    byId('retry').onclick = () => {
      show('waiting');
      goToResults();
      resolve();
    };
  });

/**
 * A search client that shows when it is waiting or has failed. It never rejects, since InstantSearch.js would then go back
 * to the last search that worked. `connect` gives the real client.
 */
export function waitingClient(connect) {
  let [connecting, latest] = [];
  const connected = () => {
    connecting ??= connect();
    connecting.catch(() => (connecting = undefined));
    return connecting;
  };
  async function search(requests) {
    latest = requests;
    const slow = setTimeout(() => latest === requests && show('waiting'), SLOW);
    const answer = await connected()
      .then((client) => client.search(requests))
      .catch(console.error);
    clearTimeout(slow);
    // A later search has taken its place.
    if (latest !== requests) return answer ?? new Promise(() => undefined);
    show(answer ? 'results' : 'failure');
    return answer ?? retried().then(() => search(requests));
  }
  return { search, searchForFacetValues: async (requests) => (await connected()).searchForFacetValues(requests) };
}
