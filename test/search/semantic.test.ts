import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { createIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, found, idsOf, indexOf, seeded, temporaryFolder } from '../support/index.js';

const TEXTS = ['automobile engine', 'kitten purr', 'kettle cup', 'car wash token'];
const [semantic, hybrid] = [{ mode: 'semantic' }, { mode: 'hybrid' }];

it('ranks by words, by meaning, or by both', async () => {
  const index = await indexOf(TEXTS, { embedder: topicEmbedder() });
  expect(await found(index, 'car')).toEqual([3]);
  expect(await found(index, 'car', semantic)).toEqual([0, 3, 1, 2]);
  expect(await found(index, 'car', hybrid)).toEqual([3, 0, 1, 2]);
  expect(await found(index, 'car -engine', { ...semantic, syntax: true, limit: 1 })).toEqual([3]);
  expect(await index.searchMany(['cat', ''], hybrid)).toEqual([
    await index.search('cat', hybrid),
    await index.search(''),
  ]);
  expect(idsOf(index.searchSync('', { ...semantic, vector: [0, 0, 0, 1], limit: 1 }))).toEqual([2]);
  await expectFailure(() => index.searchSync('car', semantic), 'INVALID_OPTION', /use search/);
  await expectFailure(() => createIndex().search('car', hybrid), 'INVALID_OPTION', /embedder/);
});

it('keeps vectors through replace, remove, filters, merges and commits, and embeds each text once', async () => {
  const folder = temporaryFolder();
  const embedder = topicEmbedder();
  const embed = vi.spyOn(embedder, 'embed');
  const writer = await openIndex(folder, { embedder, fields: ['title', 'body'], filterable: { shelf: 'number' } });
  for (const [id, title] of TEXTS.entries()) await writer.add({ id, title, shelf: id % 2 });
  await writer.add([{ id: 2, body: 'automobile engine engine', title: 'car', shelf: 1 }, { id: 9 }]);
  await writer.remove(0);
  await writer.compact();
  await writer.close();
  expect(embed.mock.calls.flatMap(([texts]) => texts)).toEqual([...TEXTS, 'car\nautomobile engine engine']);
  await expectFailure(
    () => openIndex(folder, { embedder: topicEmbedder({ id: 'other' }) }),
    'INDEX_MISMATCH',
    /other.*topics/,
  );
  await using index = await openIndex(folder, { embedder, readOnly: true });
  expect(await index.search('car', { ...semantic, where: { shelf: 1 }, count: true })).toMatchObject({
    hits: [{ id: 2 }, { id: 3 }, { id: 1 }],
    total: 3,
  });
  await using without = await openIndex(folder);
  expect(await found(without, 'kitten')).toEqual([1]);
  await expectFailure(() => without.add({ id: 5, title: 'new' }), 'INVALID_OPTION', /"topics"/);
});

it.each([
  ['too few vectors', async () => [], /gave 0 vectors for 1 texts/],
  ['a short vector', async () => [[1]], /has 1 values, not 4/],
  ['NaN', async () => [[1, 2, 3, Number.NaN]], /NaN/],
])('adds nothing when the embedder gives %s', async (_, embed, message) => {
  const embedder = topicEmbedder();
  const index = await indexOf(TEXTS, { embedder });
  embedder.embed = embed;
  await expectFailure(() => index.add({ id: 0, text: 'lost' }, { replace: 'all' }), 'INVALID_DOCUMENT', message);
  const failure = new Error('the model is down');
  embedder.embed = () => Promise.reject(failure);
  await expect(index.add({ id: 0, text: 'lost' })).rejects.toBe(failure);
  expect([index.size, await found(index, 'lost')]).toEqual([4, []]);
});

it('takes vectors that are known already', async () => {
  const index = createIndex({ embedder: topicEmbedder() });
  await index.add(
    [
      { id: 1, text: 'x' },
      { id: 2, text: 'x' },
    ],
    {
      vectors: [
        [0, 0, 1, 0],
        [0, 1, 0, 0],
      ],
    },
  );
  expect(await found(index, 'car', semantic)).toEqual([2, 1]);
  await expectFailure(() => index.add([{ id: 1 }], { vectors: [] }), 'INVALID_OPTION', /as long as/);
});

it('pages through a hybrid search as through its whole list', async () => {
  const text = fc
    .array(fc.constantFrom('car', 'engine', 'cat', 'purr', 'tea', 'red', 'blue'), { minLength: 1, maxLength: 9 })
    .map((words) => words.join(' '));
  const property = fc.asyncProperty(fc.array(text, { minLength: 450, maxLength: 500 }), text, async (texts, query) => {
    const index = await indexOf(texts, { embedder: topicEmbedder(), store: false });
    const { hits } = await index.search(query, { ...hybrid, limit: 1000 });
    expect(hits).toHaveLength(texts.length);
    for (const offset of [0, 60, 95, 300])
      expect((await index.search(query, { ...hybrid, offset })).hits).toEqual(hits.slice(offset, offset + 10));
  });
  await fc.assert(property, seeded(8));
});

it('reranks the best hits by their stored text', async () => {
  const index = await indexOf(['tea', 'tea for two', 'tea for two and two for tea', 'coffee']);
  const reranker = { score: async (_, texts) => texts.map(({ length }) => length) };
  expect((await index.search('tea', { rerank: { reranker }, limit: 1, offset: 1 })).hits).toMatchObject([
    { id: 1, score: 11 },
  ]);
  expect(await found(index, 'tea', { rerank: { reranker, depth: 1 } })).toEqual(
    await found(index, 'tea', { limit: 1 }),
  );
  await expectFailure(
    () => index.search('tea', { rerank: { reranker: { score: () => [1] } } }),
    'BACKEND_ERROR',
    /3 finite numbers/,
  );
  await expectFailure(
    async () => (await indexOf(['a'], { store: false })).search('a', { rerank: { reranker } }),
    'INVALID_OPTION',
    /not stored/,
  );
});

it.each([[[10]], [[7]], [[30, 10]], [[5, 40, 3]]])('pages through reranked hits in pages of %j', async (sizes) => {
  const texts = Array.from({ length: 90 }, (_, at) => `tea ${'x '.repeat(at)}`);
  const index = await indexOf(texts);
  const rerank = { reranker: { score: (_, given) => given.map(({ length }) => length) } };
  const pages = [];
  for (let offset = 0; offset < texts.length; offset += pages.at(-1).length) {
    pages.push(await found(index, 'tea', { rerank, offset, limit: sizes[pages.length % sizes.length] }));
  }
  expect(pages[0]).toEqual(Array.from({ length: sizes[0] }, (_, at) => Math.max(20, sizes[0]) - 1 - at));
  expect(pages.flat().sort((a, b) => a - b)).toEqual([...texts.keys()]);
});

it.each(['text', 'paper'])('under %s, ranks by the vector whatever the words are', async (profile) => {
  const index = await indexOf(TEXTS, { embedder: topicEmbedder(), profile });
  const vector = [0, 0, 1, 0];
  for (const mode of ['semantic', 'hybrid'])
    expect(await index.search('?!', { mode, vector, limit: 1, count: true })).toMatchObject({
      hits: [{ id: 1 }],
      total: 4,
    });
  expect(await found(index, '猫 '.repeat(1100), { ...semantic, vector, limit: 1 })).toEqual([1]);
});

it.each(['semantic', 'hybrid'])('in the mode %s, narrows by just what the request asks', async (mode) => {
  const index = await indexOf(TEXTS, { embedder: topicEmbedder() });
  expect((await found(index, 'car -engine', { mode, syntax: true })).sort()).toEqual([1, 2, 3]);
  expect(await found(index, 'car', { mode, match: 'all' })).toEqual([3]);
  expect(await found(index, '?!', { mode, match: 'all', syntax: true, highlight: true })).toHaveLength(4);
});
