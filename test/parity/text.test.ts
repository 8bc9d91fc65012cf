import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SeededCorpus } from '../../src/cli/seeded-corpus.js';
import { openIndex } from '../../src/index.js';
import { ENGINES, hasAddon, onVariant, VARIANTS } from '../support/engines.js';
import { indexOf, seeded, temporaryFolder } from '../support/index.js';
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
    const files = [];
    for (const engine of ENGINES) {
      const folder = temporaryFolder();
      const index = await openIndex(folder, { engine, profile });
      await index.add(list);
      await index.close();
      const names = readdirSync(folder).filter((name) => name.endsWith('.segment'));
      files.push(names.map((name) => readFileSync(join(folder, name), 'hex')));
    }
    expect(files[0]).toHaveLength(Math.min(list.length, 1));
    expect(files[0]).toEqual(files[1]);
  });
  await fc.assert(property, seeded(30));
});

it.runIf(hasAddon)('analyses every code point alike on both engines', async () => {
  const texts = [];
  for (let first = 0; first < 0x20400; first += 128) {
    const points = Array.from({ length: 128 }, (_, offset) => String.fromCodePoint(first + offset));
    texts.push(`${points.join('')} ${points.map((point) => `a${point}b`).join(' ')}`);
  }
  for (const profile of ['text', 'paper']) {
    const files = [];
    for (const engine of ENGINES) {
      const folder = temporaryFolder();
      const index = await openIndex(folder, { engine, profile, store: false, ngrams: { 3: 1 } });
      await index.add(texts.map((text, id) => ({ id, text })));
      await index.close();
      files.push(
        readFileSync(
          join(
            folder,
            readdirSync(folder).find((name) => name.endsWith('.segment')),
          ),
        ),
      );
    }
    expect(files[0].equals(files[1])).toBe(true);
  }
});
