import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hasAddon, onVariant, VARIANTS } from '../support/engines.js';
import { indexOf, seeded } from '../support/index.js';
import { segmentsOf } from '../support/segment-hashes.js';
import { mixedQuery, mixedText } from '../support/texts.js';

const documents = fc
  .array(fc.record({ title: mixedQuery, body: fc.array(mixedText, { maxLength: 2 }) }), { maxLength: 70, size: 'max' })
  .map((list) => list.map((document, id) => ({ id, ...document })));
const options = fc.record({ prefix: fc.boolean(), match: fc.constantFrom('any', 'all'), count: fc.boolean() });

it('gives the same hits and scores on every kernel, and prunes none that belongs on the page', async () => {
  const searches = fc.array(fc.tuple(mixedQuery, options), { minLength: 6, maxLength: 6 });
  const property = fc.asyncProperty(documents, searches, async (list, queries) => {
    const settings = { fields: { title: 2.5, body: 1 }, store: false };
    const indexes = await Promise.all(
      VARIANTS.map((variant) => onVariant(variant, (engine) => indexOf(list, { ...settings, engine }))),
    );
    for (const [query, options] of queries) {
      const all = indexes[0].searchSync(query, { ...options, limit: 1000 });
      for (const index of indexes) {
        expect(await index.search(query, { ...options, limit: 1000 })).toEqual(all);
        expect(index.searchSync(query, { ...options, limit: 2 }).hits).toEqual(all.hits.slice(0, 2));
      }
    }
  });
  await fc.assert(property, seeded(60));
});

it.runIf(hasAddon)('writes the same bytes on both engines', async () => {
  const property = fc.asyncProperty(documents, fc.constantFrom('text', 'paper'), async (list, profile) => {
    const expected = await segmentsOf(list, { engine: 'fallback', profile });
    expect(expected).toHaveLength(Math.min(list.length, 1));
    expect(await segmentsOf(list, { engine: 'native', profile })).toEqual(expected);
  });
  await fc.assert(property, seeded(30));
});

it.runIf(hasAddon)('analyses every code point alike on both engines', async () => {
  const list = [];
  for (let first = 0; first < 0x20400; first += 128) {
    const points = Array.from({ length: 128 }, (_, offset) => String.fromCodePoint(first + offset));
    list.push({ id: first, text: `${points.join('')} ${points.map((point) => `a${point}b`).join(' ')}` });
  }
  for (const profile of ['text', 'paper']) {
    const settings = { profile, store: false, ngrams: { 3: 1 } };
    const expected = await segmentsOf(list, { ...settings, engine: 'fallback' });
    expect(expected).toHaveLength(1);
    expect(await segmentsOf(list, { ...settings, engine: 'native' })).toEqual(expected);
  }
});
