import { expect, it } from 'vitest';
import { createIndex, createVectorIndex, openVectorIndex } from '../../src/index.js';
import { expectFailure, idsOf, temporaryFolder } from '../support/index.js';
import { clusteredVectors, cosine, dot, plainNearest } from '../support/vectors.js';

const [COUNT, DIMENSION, QUERIES] = [12_000, 48, 20];
const OPTIONS = { dimension: DIMENSION, approximate: true, filterable: { draw: 'number' } };
const itemsOf = (model) => Array.from(model, ([id, vector]) => ({ id, vector, draw: id % 1000 }));

/** Every page must be full, and every score exact. */
async function recallOf(index, model, queries, options = {}, similarity = cosine) {
  let found = 0;
  for (const [at, { hits }] of (await index.searchMany(queries, options)).entries()) {
    const truth = plainNearest(model, queries[at], similarity).map(({ id }) => id);
    expect(hits).toHaveLength(truth.length);
    for (const { id, score } of hits) expect(score).toBeCloseTo(similarity(model.get(id), queries[at]), 3);
    found += hits.filter(({ id }) => truth.includes(id)).length / truth.length;
  }
  return found / queries.length;
}

it('keeps its recall under filters, and through replacements, merges and reopening', async () => {
  const vectors = clusteredVectors(1.5 * COUNT + QUERIES, DIMENSION);
  const queries = vectors.splice(-QUERIES);
  const model = new Map(vectors.slice(0, COUNT).entries());
  const folder = temporaryFolder();
  const index = await openVectorIndex(folder, OPTIONS);
  await index.add(itemsOf(model));
  for (const below of [1, 100, 900]) {
    const passing = new Map([...model].filter(([id]) => id % 1000 < below));
    expect(await recallOf(index, passing, queries, { where: { draw: { lt: below } } })).toBeGreaterThanOrEqual(0.95);
  }
  const replaced = new Map(vectors.slice(COUNT).map((vector, at) => [2 * at, vector]));
  for (const [id, vector] of replaced) model.set(id, vector);
  await index.add(itemsOf(replaced));
  expect(await recallOf(index, model, queries)).toBeGreaterThanOrEqual(0.95);
  await index.compact();
  await index.close();
  await using reopened = await openVectorIndex(folder, { readOnly: true });
  expect(reopened.info().options.approximate).toBe(true);
  expect(await recallOf(reopened, model, queries)).toBeGreaterThanOrEqual(0.95);
});

it.each([
  ['vectors with no clusters', { centres: 0 }, 'cosine'],
  ['vectors that all point one way', { offset: 3 }, 'cosine'],
  ['vectors of unequal lengths', {}, 'dot'],
])('finds the nearest of %s, and trades recall for effort', async (_, shape, metric) => {
  const lengthOf = (at) => (metric === 'dot' ? 0.2 + (at % 17) / 10 : 1);
  const vectors = clusteredVectors(COUNT + QUERIES, DIMENSION, shape).map((vector, at) =>
    vector.map((value) => value * lengthOf(at)),
  );
  const queries = vectors.splice(-QUERIES);
  const model = new Map(vectors.entries());
  const index = createVectorIndex({ ...OPTIONS, metric });
  await index.add(itemsOf(model));
  const recall = (options) => recallOf(index, model, queries, options, metric === 'dot' ? dot : cosine);
  expect(await recall({})).toBeGreaterThanOrEqual(0.95);
  expect(await recall({ effort: 0.01 })).toBeLessThan(1);
  expect(await recall({ effort: 0.01, exact: true })).toBe(1);
});

it.each(['int8', 'binary'])('agrees with its own exact scan on %s vectors', async (precision) => {
  const asBits = (vector) =>
    Uint8Array.from({ length: 16 }, (_, byte) =>
      vector.slice(8 * byte, 8 * byte + 8).reduce((bits, value) => 2 * bits + (value > 0), 0),
    );
  const vectors = clusteredVectors(3000, 128).map((vector) => (precision === 'binary' ? asBits(vector) : vector));
  const queries = vectors.splice(-QUERIES);
  const index = createVectorIndex({ dimension: 128, precision, approximate: true });
  await index.add(vectors.map((vector, id) => ({ id, vector })));
  const [found, exact] = [await index.searchMany(queries), await index.searchMany(queries, { exact: true })];
  const asGood = found.flatMap(({ hits }, at) => hits.filter(({ score }) => score >= exact[at].hits[9].score));
  expect(asGood.length).toBeGreaterThanOrEqual(0.95 * 10 * QUERIES);
});

it.each([
  ['three vectors', 3, (id) => [1, id, 0]],
  ['identical vectors', 900, () => [1, 2, 3]],
  ['zero vectors', 900, () => [0, 0, 0]],
  ['duplicates among zeros', 900, (id) => [id % 3, (id % 5) * (id % 3), 0]],
  ['huge and tiny vectors', 900, (id) => [(id % 2 ? 1e15 : 1e-30) * Math.cos(id), 1e-40, Math.sin(id)]],
])('gives the exact scores of %s', async (_, count, vectorOf) => {
  for (const metric of ['cosine', 'dot']) {
    const index = createVectorIndex({ dimension: 3, approximate: true, metric });
    await index.add(Array.from({ length: count }, (_, id) => ({ id, vector: vectorOf(id) })));
    const scores = async (query, exact) => (await index.search(query, { exact })).hits.map(({ score }) => score);
    for (const query of [
      [1, 2, 3],
      [0, 0, 0],
      [-1e15, 0, 1],
    ])
      expect(await scores(query, false)).toEqual(await scores(query, true));
  }
});

it('serves an index with an embedder, in both modes', async () => {
  const vectors = clusteredVectors(3000, 16);
  const embedder = { id: 'listed', dimension: 16, embed: async (texts) => texts.map((text) => vectors[text.slice(1)]) };
  const index = createIndex({ embedder, approximate: true });
  await index.add(vectors.map((_, id) => ({ id, text: `v${id}` })));
  for (const mode of ['semantic', 'hybrid'])
    expect(idsOf(await index.search('v77', { mode, limit: 3 }))).toEqual(
      idsOf(await index.search('v77', { mode, limit: 3, exact: true })),
    );
});

it('refuses what cannot be approximate, and a change of mind', async () => {
  await expectFailure(() => createIndex({ approximate: true }), 'INVALID_OPTION', /there is no embedder/);
  await expectFailure(() => createVectorIndex({ precision: 'sparse', approximate: true }), 'INVALID_OPTION', /dense/);
  await expectFailure(
    () => createVectorIndex({ dimension: 40_000, approximate: true }),
    'LIMIT_EXCEEDED',
    /32768 with approximate/,
  );
  await expectFailure(
    () => createVectorIndex(OPTIONS).search(new Array(DIMENSION).fill(1), { effort: 0 }),
    'INVALID_OPTION',
    /effort/,
  );
  for (const approximate of [true, false]) {
    const folder = temporaryFolder();
    await (await openVectorIndex(folder, { dimension: 2, approximate })).close();
    await expectFailure(() => openVectorIndex(folder, { approximate: !approximate }), 'INDEX_MISMATCH', /approximate/);
  }
});
