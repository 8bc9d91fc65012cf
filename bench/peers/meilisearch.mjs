import { startServer } from './meilisearch-server.mjs';

/** The default settings, with the documents as one batch. Starting and stopping the server are not timed. */
export async function build(documents, folder, { fields = { text: 1 } }) {
  const { change, stop } = await startServer(folder);
  await change('PATCH', '/settings', { searchableAttributes: Object.keys(fields) });
  const start = performance.now();
  await change('POST', '/documents?primaryKey=id', documents);
  const seconds = (performance.now() - start) / 1000;
  await stop();
  return { seconds };
}

export async function open(folder) {
  const { call, stop } = await startServer(folder);
  return { search: async (q) => (await call('POST', '/search', { q, limit: 10 })).hits, close: stop };
}
