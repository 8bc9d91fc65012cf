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
  let [connecting, latest, slow] = [];
  const connected = () => {
    connecting ??= connect();
    connecting.catch(() => (connecting = undefined));
    return connecting;
  };
  async function search(requests) {
    latest = requests;
    // Typing on does not start the wait again.
    slow ??= setTimeout(() => show('waiting'), SLOW);
    const answer = await connected()
      .then((client) => client.search(requests))
      .catch(console.error);
    // A later search has taken its place.
    if (latest !== requests) return answer ?? new Promise(() => undefined);
    slow = void clearTimeout(slow);
    show(answer ? 'results' : 'failure');
    return answer ?? retried().then(() => search(requests));
  }
  const searchForFacetValues = (requests) =>
    connected()
      .then((client) => client.searchForFacetValues(requests))
      .catch(() => requests.map(() => ({ facetHits: [] })));
  return { search, searchForFacetValues };
}
