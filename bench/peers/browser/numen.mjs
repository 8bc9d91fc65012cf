import { createIndex, importIndex } from '../../../dist/index.js';

export async function save(documents) {
  const index = createIndex({ fields: { name: 3, text: 1 } });
  await index.add(documents);
  await index.compact();
  return index.export();
}

export async function load(bytes) {
  const index = await importIndex(bytes);
  return async (query) => (await index.search(query, { prefix: true })).hits.map(({ document }) => document);
}
