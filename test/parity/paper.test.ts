import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEncoder } from '../../src/index.js';
import { onVariant, VARIANTS } from '../support/engines.js';
import { indexOf, readCases, seeded } from '../support/index.js';
import { mixedQuery, mixedText } from '../support/texts.js';

describe.each(VARIANTS)('%s', (variant) => {
  it('is the kernel that runs', async () => {
    const { engine, kernel } = (await onVariant(variant, (engine) => indexOf([], { engine }))).info();
    expect(engine === 'native' ? kernel : engine).toBe(variant);
  });

  it("gives each of the paper's vectors", () => {
    for (const { text, dimension, indices, values } of readCases('paper-vectors')) {
      const vector = onVariant(variant, (engine) => createEncoder({ profile: 'paper', dimension, engine })).sparse(
        text,
      );
      expect([...vector.indices], text).toEqual(indices);
      for (const [at, value] of values.entries()) expect(Math.abs(vector.values[at] - value)).toBeLessThan(1e-6);
    }
  });

  it.each([
    ['crc32', 0xcbf43926],
    ['crc32c', 0xe3069283],
  ])('computes the check value of %s', (hash, check) => {
    const options = { profile: 'paper', hash, dimension: 2 ** 32, ngrams: { 9: 1 } };
    const encoder = onVariant(variant, (engine) => createEncoder({ ...options, engine }));
    expect([...encoder.sparse('123456789').indices]).toContain(check);
  });
});

it('scores as a dense dot product does, to the same bits on every kernel', async () => {
  const profiles = fc.record({
    profile: fc.constant('paper'),
    dimension: fc.constantFrom(1, 7, 512, 1000, 4096),
    hash: fc.constantFrom('crc32', 'crc32c'),
  });
  const property = fc.asyncProperty(
    profiles,
    fc.array(mixedText, { minLength: 1, maxLength: 80, size: 'max' }),
    mixedQuery.filter((query) => query.trim() !== ''),
    async (profile, texts, query) => {
      const results = [];
      for (const variant of VARIANTS) {
        const index = await onVariant(variant, (engine) => indexOf(texts, { ...profile, engine, store: false }));
        results.push((await index.search(query, { limit: 100 })).hits);
        expect(index.searchSync(query, { limit: 3 }).hits).toEqual(results[0].slice(0, 3));
      }
      for (const hits of results) expect(hits).toEqual(results[0]);
      const encoder = createEncoder(profile);
      const vector = encoder.dense(query);
      for (const [id, text] of texts.entries()) {
        const product = encoder.dense(text).reduce((sum, value, at) => sum + value * vector[at], 0);
        const hit = results[0].find((hit) => hit.id === id);
        expect(hit !== undefined).toBe(product > 0);
        expect(Math.abs((hit?.score ?? 0) - product)).toBeLessThan(2e-6);
      }
    },
  );
  await fc.assert(property, seeded(60));
});

it('counts past 65,535 without saturating', async () => {
  const text = `${'echo '.repeat(70_000)}once`;
  const expected = createEncoder({ profile: 'paper' }).similarity(text, 'once');
  for (const variant of VARIANTS) {
    const index = await onVariant(variant, (engine) => indexOf([text], { profile: 'paper', engine }));
    expect(index.searchSync('once').hits[0].score).toBeCloseTo(expected, 6);
  }
});
