import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createVectorIndex, openVectorIndex } from '../../src/index.js';
import { onVariant, VARIANTS } from '../support/engines.js';
import { seeded, temporaryFolder } from '../support/index.js';
import { clusteredVectors, dot } from '../support/vectors.js';

function randomVectors(count, dimension, seed, isBinary) {
  const noise = (at) => Math.sin(seed + at * 12.9898) * 43758.5453;
  return Array.from({ length: count }, (_, row) =>
    Array.from({ length: dimension }, (_, at) =>
      isBinary ? Number(noise(row * dimension + at) % 1 > 0.4) : Math.fround(noise(row * dimension + at) % 1),
    ),
  );
}

function packed(bits) {
  const bytes = new Uint8Array(Math.ceil(bits.length / 8));
  for (const [at, bit] of bits.entries()) bytes[at >> 3] |= bit << (at & 7);
  return bytes;
}

it('finds the vectors that a plain loop does, on every kernel', async () => {
  const shape = fc.record({
    dimension: fc.oneof(fc.integer({ min: 1, max: 130 }), fc.constantFrom(384, 1100, 2049)),
    precision: fc.constantFrom('float32', 'int8', 'binary'),
    metric: fc.constantFrom('cosine', 'dot'),
  });
  const property = fc.asyncProperty(
    shape,
    fc.integer({ min: 2, max: 150 }),
    fc.integer({ min: 1, max: 8 }),
    async (options, count, queryCount) => {
      const { dimension, precision, metric } = options;
      const given = precision === 'binary' ? packed : (values) => values;
      const [rows, queries] = [count, queryCount].map((size, seed) =>
        randomVectors(size, dimension, seed, precision === 'binary'),
      );
      const results = [];
      for (const variant of VARIANTS) {
        const index = onVariant(variant, (engine) => createVectorIndex({ ...options, engine }));
        await index.add(rows.map((row, id) => ({ id, vector: given(row) })));
        await index.remove(1);
        results.push(await index.searchMany(queries.map(given), { limit: 5 }));
        expect(await index.search(given(queries[0]), { limit: 5 })).toEqual(results.at(-1)[0]);
        if (precision !== 'float32') expect(results.at(-1)).toEqual(results[0]);
      }
      for (const [at, query] of queries.entries()) {
        const lengths = (row) => Math.sqrt(dot(row, row) * dot(query, query)) || 1;
        const scores = rows.map((row) => dot(row, query) / (metric === 'cosine' ? lengths(row) : 1));
        const best = scores
          .filter((_, id) => id !== 1)
          .sort((a, b) => b - a)
          .slice(0, 5);
        const tolerance =
          (precision === 'int8' ? 0.02 : 1e-6) * (metric === 'cosine' ? 1 : Math.max(...rows.map(lengths)));
        for (const { hits } of results.map((result) => result[at])) {
          expect(hits).toHaveLength(best.length);
          for (const [rank, { id, score }] of hits.entries()) {
            expect(Math.max(Math.abs(score - scores[id]), Math.abs(score - best[rank]))).toBeLessThan(tolerance);
          }
        }
      }
    },
  );
  await fc.assert(property, seeded(60));
});

it('gives the same hits on one thread and on several', async () => {
  const rows = randomVectors(600, 512, 1, false);
  const results = [];
  for (const threads of [1, 3]) {
    const index = createVectorIndex({ dimension: 512, threads });
    await index.add(rows.map((vector, id) => ({ id, vector })));
    results.push(await index.searchMany(rows.slice(0, 200)));
  }
  expect(results[0].map(({ hits }) => hits[0].id)).toEqual([...Array(200).keys()]);
  expect(results[1]).toEqual(results[0]);
});

const asSparse = (vector) => ({ indices: vector.map((_, at) => at * 1000 + (vector[at] > 0)), values: vector });

it.each([
  [{ dimension: 70, approximate: true }, (vector) => vector],
  [{ dimension: 70, approximate: true, precision: 'int8', metric: 'dot' }, (vector) => vector],
  [{ precision: 'sparse' }, asSparse],
])('writes the same bytes for %j on every kernel, and finds the nearest in them', async (options, given) => {
  const vectors = clusteredVectors(1100, 70).map(given);
  const files = [];
  for (const variant of VARIANTS) {
    const folder = temporaryFolder();
    const index = await onVariant(variant, (engine) => openVectorIndex(folder, { ...options, engine }));
    await index.add(vectors.map((vector, id) => ({ id, vector })));
    const search = async (exact) =>
      (await index.searchMany(vectors.slice(0, 20), { limit: 3, exact })).flatMap(({ hits }) => hits);
    const exact = new Set((await search(true)).map(({ score }) => score));
    expect((await search(false)).filter(({ score }) => exact.has(score)).length).toBeGreaterThanOrEqual(57);
    await index.close();
    files.push(
      readFileSync(
        join(
          folder,
          readdirSync(folder).find((name) => name.endsWith('.segment')),
        ),
      ),
    );
    expect(files.at(-1).equals(files[0])).toBe(true);
  }
});
