import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SeededCorpus } from '../../src/cli/seeded-corpus.js';
import { openIndex } from '../../src/index.js';
import { hasAddon, onVariant, VARIANTS } from '../support/engines.js';
import { indexOf, seeded, temporaryFolder } from '../support/index.js';
import { mixedQuery, mixedText } from '../support/texts.js';

const documents = fc
  .array(fc.record({ title: mixedQuery, body: fc.array(mixedText, { maxLength: 2 }) }), { maxLength: 70, size: 'max' })
  .map((list) => list.map((document, id) => ({ id, ...document })));
const options = fc.record({ prefix: fc.boolean(), match: fc.constantFrom('any', 'all'), count: fc.boolean() });

async function segmentsOf(list, settings) {
  const folder = temporaryFolder();
  const index = await openIndex(folder, settings);
  await index.add(list);
  await index.close();
  const names = readdirSync(folder).filter((name) => name.endsWith('.segment'));
  return names.map((name) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex'),
  );
}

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

it('finds the exact top hits across large segments with removals', async () => {
  const corpus = new SeededCorpus(5);
  const texts = Array.from({ length: 70_000 }, (_, id) => corpus.text().slice(0, id % 10 === 0 ? 900 : 60));
  const queries = Array.from({ length: 40 }, (_, at) =>
    at % 2 ? corpus.query() : corpus.text().slice(0, 10 + at * 3),
  );
  let expected = null;
  for (const variant of VARIANTS) {
    const index = await onVariant(variant, (engine) => indexOf(texts, { engine, store: false }));
    await index.remove(Array.from({ length: 9000 }, (_, at) => at * 7));
    // With no limit, the threshold never rises, so every match is scored.
    expected ??= queries.map((query) => index.searchSync(query, { limit: Infinity }).hits.slice(0, 10));
    expect((await index.searchMany(queries)).map(({ hits }) => hits)).toEqual(expected);
    await index.close();
  }
});

it.runIf(hasAddon)('writes the same bytes on both engines', async () => {
  const property = fc.asyncProperty(documents, fc.constantFrom('text', 'paper'), async (list, profile) => {
    const expected = await segmentsOf(list, { engine: 'fallback', profile });
    expect(expected).toHaveLength(Math.min(list.length, 1));
    expect(await segmentsOf(list, { engine: 'native', profile })).toEqual(expected);
  });
  await fc.assert(property, seeded(30));
});

it.runIf(hasAddon)('writes the same bytes on any number of threads', async () => {
  const corpus = new SeededCorpus(7);
  const unspaced = (text) => text.replace(/../g, (pair) => String.fromCharCode(0x4e00 + pair.charCodeAt(1)));
  // Several batches, more words than have short tokens, and then text that is slow enough to get every thread.
  const list = Array.from({ length: 30_000 }, (_, id) => {
    const text = `${corpus.text().slice(0, 100)} code-${id} x${id}y`;
    return { id, text: id < 14_000 ? text : unspaced(text) + text.slice(-20) };
  });
  const expected = await segmentsOf(list, { engine: 'fallback', store: false });
  expect(expected).toHaveLength(1);
  for (const threads of [1, 2, 3, 8])
    expect(await segmentsOf(list, { engine: 'native', store: false, threads })).toEqual(expected);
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
