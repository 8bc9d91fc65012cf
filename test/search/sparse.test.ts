import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createEncoder, createIndex, createVectorIndex, openVectorIndex } from '../../src/index.js';
import { expectFailure, seeded, temporaryFolder } from '../support/index.js';

const anyIndex = fc.oneof(fc.nat(12), fc.constantFrom(70_000, 2 ** 31, 2 ** 32 - 1));
const anyVector = fc
  .array(fc.tuple(anyIndex, fc.integer({ min: -8, max: 8 })), { maxLength: 8 })
  .map((entries) => new Map(entries));
const sparseOf = (map) => {
  const indices = [...map.keys()].sort((a, b) => a - b);
  return { indices, values: indices.map((index) => map.get(index)) };
};

it('gives the dot products that a plain loop does, through writes, merges and reopening', async () => {
  const batches = fc.array(fc.array(fc.tuple(fc.nat(30), anyVector), { maxLength: 20 }), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.asyncProperty(batches, anyVector, fc.boolean(), async (lists, query, compacts) => {
    const folder = temporaryFolder();
    const writer = await openVectorIndex(folder, { precision: 'sparse', filterable: { odd: 'boolean' } });
    const model = new Map();
    for (const list of lists) {
      await writer.add(list.map(([id, vector]) => ({ id, vector: sparseOf(vector), odd: id % 2 === 1 })));
      for (const [id, vector] of list) {
        model.delete(id);
        model.set(id, vector);
      }
      await writer.search(sparseOf(query));
    }
    if (compacts) await writer.compact();
    await writer.close();
    await using index = await openVectorIndex(folder);
    const scoreOf = (vector) => [...vector].reduce((sum, [at, value]) => sum + value * (query.get(at) ?? 0), 0);
    const expected = Array.from(model, ([id, vector]) => ({ id, score: scoreOf(vector) })).sort(
      (a, b) => b.score - a.score,
    );
    expect((await index.search(sparseOf(query))).hits).toEqual(expected.slice(0, 10));
    expect((await index.search(sparseOf(query), { where: { odd: true } })).hits).toEqual(
      expected.filter(({ id }) => id % 2).slice(0, 10),
    );
    for (const [id, vector] of model) {
      const { indices, values } = (await index.get(id)).vector;
      expect({ indices: [...indices], values: [...values] }).toEqual(sparseOf(vector));
    }
  });
  await fc.assert(property, seeded(15));
});

it("ranks the paper's vectors as the paper profile does", async () => {
  const texts = ['Ann likes apples and kites', 'Bob likes kites', 'Cy likes pineapples', 'apples, apples, apples'];
  const [encoder, sparse, paper] = [
    createEncoder({ profile: 'paper' }),
    createVectorIndex({ precision: 'sparse' }),
    createIndex({ profile: 'paper' }),
  ];
  await sparse.add(texts.map((text, id) => ({ id, vector: encoder.sparse(text) })));
  await paper.add(texts.map((text, id) => ({ id, text })));
  const expected = (await paper.search('who likes apples')).hits.map(({ id, score }) => ({
    id,
    score: expect.closeTo(score, 4),
  }));
  expect((await sparse.search(encoder.sparse('who likes apples'))).hits).toEqual(expected);
});

it('gives cosines when asked', async () => {
  const index = createVectorIndex({ precision: 'sparse', metric: 'cosine' });
  await index.add({ id: 1, vector: { indices: [1, 5], values: [3, 4] } });
  expect((await index.search({ indices: [5], values: [9] })).hits[0].score).toBeCloseTo(0.8);
});

it.each([
  [{ indices: [4, 2], values: [1, 1] }, /index 2 at position 1, after 4/],
  [{ indices: [4, 4], values: [1, 1] }, /index 4 at position 1, after 4/],
  [{ indices: [1, 2], values: [1, Number.NaN] }, /NaN at position 1/],
  [{ indices: [1.5], values: [1] }, /index 1.5 at position 0/],
  [{ indices: [100], values: [1] }, /index 100 at position 0: .* from 0 to 99/],
  [{ indices: [1], values: [] }, /1 indices and 0 values/],
  [[1, 2], /not \{ indices, values \}/],
])('refuses the vector %o', async (vector, message) => {
  const index = createVectorIndex({ precision: 'sparse', dimension: 100 });
  await expectFailure(
    () =>
      index.add([
        { id: 1, vector: { indices: [], values: [] } },
        { id: 2, vector },
      ]),
    'INVALID_DOCUMENT',
    message,
  );
  await expectFailure(() => index.search(vector), 'INVALID_QUERY', message);
  expect(index.size).toBe(0);
});
