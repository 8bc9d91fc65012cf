import { expect, it } from 'vitest';
import { createIndex, createVectorIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, found, idsOf, indexOf } from '../support/index.js';
import { clusteredVectors, cosine } from '../support/vectors.js';

const VECTORS = clusteredVectors(600, 6, { centres: 5 });
const [QUERY] = clusteredVectors(1, 6, { centres: 5 });

/** Every 50th has the word `rare`. */
async function listedIndex() {
  const embedder = { id: 'listed', dimension: 6, embed: async (texts) => texts.map(() => QUERY) };
  const index = createIndex({ embedder, fields: ['text'], filterable: { even: 'boolean' } });
  const documents = VECTORS.map((_, id) => ({ id, text: id % 50 ? 'common' : 'rare', even: id % 2 === 0 }));
  await index.add(documents, { vectors: VECTORS });
  return index;
}

it.each([
  ['semantic', 0.8],
  ['semantic', -0.2],
  ['hybrid', 0.8],
  ['hybrid', 0.2],
  ['hybrid', 1],
])('in %s mode, drops just the hits that are below %d and have no word', async (mode, minSimilarity) => {
  const index = await listedIndex();
  const options = { mode, where: { even: true }, limit: 600, count: true, facets: ['even'] };
  const expected = (await index.search('rare', options)).hits
    .map((hit) => ({ ...hit, similarity: cosine(VECTORS[hit.id], QUERY) }))
    .filter(({ id, similarity }) => similarity >= minSimilarity || (mode === 'hybrid' && id % 50 === 0))
    .map((hit) => ({ ...hit, similarity: expect.closeTo(hit.similarity, 5) }));
  const result = await index.search('rare', { ...options, minSimilarity });
  expect(result).toEqual({
    hits: expected,
    total: expected.length,
    facets: { even: [{ value: true, count: expected.length }] },
  });
  const page = await index.search('rare', { mode, where: { even: true }, minSimilarity, offset: 5, limit: 10 });
  expect(page.hits).toEqual(expected.slice(5, 15));
  expect(await found(index, 'rare', { ...options, minSimilarity, sort: { even: 'asc' } })).toEqual(idsOf(result));
});

it('finds nothing for a question that is off the subject', async () => {
  const index = await indexOf(
    ['this is the engine for a car, and it is in the shed of the house', 'that kitten was with the cat'],
    { embedder: topicEmbedder() },
  );
  expect(await index.search('kettle for tea', { mode: 'hybrid', minSimilarity: 0.6, count: true })).toEqual({
    hits: [],
    total: 0,
  });
});

it.each([
  ['recipe for banana bread', {}, []],
  ['how do penguins shym?', {}, []],
  ['banana breax', { prefix: true }, []],
  ['banana shims', {}, [1]],
  ['how do I raed the fiel?', {}, [0]],
  ['brwoser shim', { match: 'all' }, [1]],
  ['logfile', {}, [0]],
])('counts the corrections of %j only if all its words match something, with %o', async (query, options, ids) => {
  const embedder = { id: 'unlike', dimension: 2, embed: async (texts) => texts.map(() => [1, 0]) };
  const index = createIndex({ embedder, fields: ['text'] });
  const documents = ['read the log file', 'a shim for the browser', 'breaking'].map((text, id) => ({ id, text }));
  await index.add(documents, { vectors: documents.map(() => [0, 1]) });
  expect(await found(index, query, options)).not.toEqual([]);
  expect(await found(index, query, { ...options, mode: 'hybrid', minSimilarity: 0.3 })).toEqual(ids);
});

it('goes from the order of the words to that of the vectors, by semanticWeight', async () => {
  const index = await listedIndex();
  const hybrid = (semanticWeight) => found(index, 'rare', { mode: 'hybrid', semanticWeight });
  expect((await hybrid(0)).map((id) => id % 50)).toEqual(new Array(10).fill(0));
  expect(await hybrid(1)).toEqual(await found(index, 'rare', { mode: 'semantic' }));
  expect(await hybrid(undefined)).toEqual(await hybrid(1 / 3));
});

it.each([0.3, 1])(
  'orders by maximal marginal relevance at a diversity of %d, and pages through every hit once',
  async (diversity) => {
    const vectors = createVectorIndex({ dimension: 6 });
    await vectors.add(VECTORS.map((vector, id) => ({ id, vector })));
    const best = idsOf(await vectors.search(QUERY, { limit: 100 }));
    const [expected, left] = [best.slice(0, 1), best.slice(1, 50)];
    const balanceOf = (id) =>
      (1 - diversity) * cosine(VECTORS[id], QUERY) -
      diversity * Math.max(...expected.map((other) => cosine(VECTORS[id], VECTORS[other])));
    while (expected.length < 10) expected.push(left.sort((a, b) => balanceOf(a) - balanceOf(b)).pop());
    expect(idsOf(await vectors.search(QUERY, { diversity }))).toEqual(expected);

    const index = await listedIndex();
    const pages = [];
    for (let offset = 0; offset < 100; offset += 20)
      pages.push(...(await found(index, 'any', { mode: 'semantic', diversity, offset, limit: 20 })));
    expect(pages.slice(0, 10)).toEqual(expected);
    expect(pages.toSorted()).toEqual(best.toSorted());
  },
);

it.each([
  [{ minSimilarity: 0.5 }, /minSimilarity needs the mode/],
  [{ mode: 'semantic', semanticWeight: 0.5 }, /semanticWeight needs the mode 'hybrid'/],
  [{ mode: 'hybrid', semanticWeight: 2 }, /semanticWeight must be a number from 0 to 1/],
  [{ mode: 'hybrid', minSimilarity: Number.NaN }, /minSimilarity must be a number from -1 to 1/],
  [{ diversity: 0.5, sort: { _score: 'asc' } }, /diversity and sort/],
])('refuses %o', async (options, message) => {
  const index = await indexOf(['tea'], { embedder: topicEmbedder() });
  await expectFailure(() => index.search('tea', options), 'INVALID_OPTION', message);
});

it.each([
  ['float32', [3, 4], new Float32Array([0.6, 0.8])],
  ['int8', [0, -2], new Float32Array([0, -1])],
  ['binary', new Uint8Array([2]), new Uint8Array([2])],
])('reads a %s vector back with its filter values, before and after a search', async (precision, given, vector) => {
  const filterable = { tags: 'keyword', added: 'date', place: 'point', unset: 'number' };
  const index = createVectorIndex({ dimension: 2, precision, filterable });
  const values = { tags: ['a', 'b'], added: '2024-05-01T00:00:00.000Z', place: { lat: 1, lon: 2 } };
  await index.add({ id: 'x', vector: given, ...values });
  expect(await index.get('x')).toEqual({ id: 'x', vector, ...values });
  await index.search(given);
  expect([await index.get('x'), await index.get('y')]).toEqual([{ id: 'x', vector, ...values }, undefined]);
});

it("reads an embedder's vector back", async () => {
  const index = await indexOf(['tea cup'], { embedder: topicEmbedder() });
  expect([await index.vectorOf(0), await index.vectorOf(1)]).toEqual([new Float32Array([0, 0, 0, 1]), undefined]);
});

it('gives an embedder as many calls at once as it asks for, and keeps each vector with its text', async () => {
  const { vectorOf } = topicEmbedder();
  let [running, most] = [0, 0];
  async function embed(texts) {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 8 - running));
    running--;
    return texts.map(vectorOf);
  }
  const texts = Array.from({ length: 300 }, (_, id) => `${id === 211 ? 'kitten' : 'tea'} `.repeat(400));
  const index = await indexOf(texts, { embedder: topicEmbedder({ embed, concurrency: 4 }) });
  expect([most, await found(index, 'cat', { mode: 'semantic', minSimilarity: 0.5 })]).toEqual([4, [211]]);
});

it('finds each vector by itself at a least similarity of 1', async () => {
  const index = createVectorIndex({ dimension: 6 });
  await index.add(VECTORS.map((vector, id) => ({ id, vector })));
  expect((await index.searchMany(VECTORS, { minSimilarity: 1 })).flatMap(idsOf)).toEqual([...VECTORS.keys()]);
});
