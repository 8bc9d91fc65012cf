import fc from 'fast-check';
import { expect, it } from 'vitest';
import { topicEmbedder } from '../support/embedder.js';
import { collect, expectFailure, found, idsOf, indexOf, seeded } from '../support/index.js';
import { filters, histories, holds, replay, sortedIds } from '../support/tracker.js';

it('finds the others that share a word, within the scope and the filter', async () => {
  const property = fc.asyncProperty(histories, filters, async (history, [where, passes]) => {
    const { index, all } = await replay(history);
    for (const item of all.slice(0, 4)) {
      const words = `${item.title} ${item.body}`.split(' ').filter(Boolean);
      const expected = all.filter(
        (other) => other !== item && passes(other) && words.some((word) => holds(other, word)),
      );
      const { hits, total } = await index.similar(item.id, { where, limit: 100, count: true });
      expect([sortedIds(hits), total]).toEqual([sortedIds(expected), expected.length]);
    }
  });
  await fc.assert(property, seeded(20));
});

it('goes by the rare words, with no stored text', async () => {
  const common = Array.from({ length: 30 }, (_, at) => `the report of a problem in version ${at}`);
  const index = await indexOf(
    ['the report of a heap overflow in ghostscript', ...common, 'ghostscript overflows its heap'],
    { store: false },
  );
  expect(idsOf(await index.similar(0, { limit: 1 }))).toEqual([31]);
});

it('treats an id outside the scope as unknown', async () => {
  const index = await indexOf([{ id: 1, text: 'a', tenant: 'a' }], { filterable: { tenant: 'keyword' } });
  await expectFailure(() => index.similar(2), 'INVALID_QUERY', /no document with the id 2/);
  await expectFailure(() => index.scope({ tenant: 'b' }).similar(1), 'INVALID_QUERY', /no document with the id 1/);
  await expectFailure(() => index.similar(1, { syntax: true }), 'INVALID_OPTION', /not an option of similar/);
});

const TOPICS = ['car engine', 'cat purr', 'automobile', 'kettle tea', 'kitten', 'car cup', 'engine'];

it('goes by the vector under a mode, and asks no model', async () => {
  const embedder = topicEmbedder();
  const index = await indexOf(TOPICS, { embedder });
  embedder.embed = () => Promise.reject(new Error('It was asked'));
  expect(idsOf(await index.similar(1, { mode: 'semantic', limit: 1 }))).toEqual([4]);
  expect(idsOf(await index.similar(0, { mode: 'hybrid', minSimilarity: 0.9 })).sort()).toEqual([2, 5, 6]);
});

it('pages, pins and exports beside a vector or a reranker', async () => {
  const index = await indexOf(TOPICS, { embedder: topicEmbedder() });
  const reranker = { score: (_, texts) => texts.map(({ length }) => length) };
  for (const how of [
    { mode: 'semantic' },
    { mode: 'hybrid', pin: [3] },
    { mode: 'semantic', diversity: 0.5 },
    { rerank: { reranker }, pin: [3] },
  ]) {
    const ids = [];
    let after: string | undefined;
    do {
      const page = await index.search('car engine', { ...how, limit: 2, cursor: true, after });
      ids.push(...idsOf(page));
      after = page.cursor;
    } while (after);
    expect(ids).toEqual(await found(index, 'car engine', how));
  }
  const query = { all: ['automobile'], not: ['car'] };
  expect(await found(index, query, { mode: 'hybrid', minSimilarity: 0.9 })).toEqual([2, 6]);
  expect(idsOf({ hits: await collect(index.documents({ query, mode: 'semantic', minSimilarity: 0.9 })) })).toEqual([
    2, 6,
  ]);
  expect(await found(index, 'kitten (car OR tea) -cup', { mode: 'semantic', syntax: true })).toEqual([0, 3]);
});

it('pages by cursor under the profile paper', async () => {
  const index = await indexOf(TOPICS, { profile: 'paper', filterable: { text: 'keyword' } });
  const options = { prefer: [{ where: { text: 'car cup' }, weight: 50 }] };
  const first = await index.search('car engine', { ...options, limit: 1, cursor: true });
  expect([...idsOf(first), ...(await found(index, 'car engine', { ...options, after: first.cursor }))]).toEqual([
    5, 0, 6, 1,
  ]);
});
