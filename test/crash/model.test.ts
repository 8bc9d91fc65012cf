import { createHash } from 'node:crypto';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ENGINES } from '../support/engines.js';
import { collect, idsOf, indexOf, seeded, temporaryFolder } from '../support/index.js';
import { mixedQuery, mixedText } from '../support/texts.js';

const id = fc.oneof(fc.nat(40), fc.nat(5).map(String));
const document = fc.record({ id, title: mixedQuery, text: mixedText, price: fc.nat(3) }, { requiredKeys: ['id'] });
const patch = fc.record({ id, title: fc.option(mixedQuery), price: fc.option(fc.nat(3)) }, { requiredKeys: ['id'] });
const changes = fc.record(
  {
    fields: fc.constantFrom(['title'], ['text', 'title'], { text: 1, title: 3 }),
    filterable: fc.constantFrom({}, { price: 'number' }, { price: 'number', title: 'keyword' }),
  },
  { requiredKeys: [] },
);
const step = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constantFrom('add', 'add', 'stream'), fc.array(document)) },
  fc.tuple(fc.constant('replaceAll'), fc.array(document, { minLength: 5 })),
  { weight: 2, arbitrary: fc.tuple(fc.constant('remove'), fc.array(id)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('update'), fc.array(patch)) },
  fc.tuple(fc.constant('alter'), changes),
  { weight: 3, arbitrary: fc.tuple(fc.constant('search'), mixedQuery) },
  { weight: 4, arbitrary: fc.tuple(fc.constantFrom('commit', 'commit', 'commit', 'compact'), mixedQuery) },
  fc.tuple(fc.constant('crash'), fc.boolean()),
  fc.tuple(fc.constant('reopen'), fc.constantFrom(...ENGINES)),
);

it('behaves as a Map and as a fresh index, through any writes, crashes, reopenings and changes of engine', async () => {
  const steps = fc.array(step, { maxLength: 50, size: 'max' });
  const property = fc.asyncProperty(fc.constantFrom('text', 'text', 'paper'), steps, async (profile, list) => {
    let folder = temporaryFolder();
    const model = new Map();
    let committed = [];
    let index = await openIndex(folder, { profile });
    const options = { profile, filterable: {} };
    const ask = (asked, query) => asked.search(query, { limit: 100, facets: Object.keys(options.filterable) });
    const fresh = async (query) => ask(await indexOf([...model.values()], options), query);
    const put = (documents) => {
      for (const item of documents) {
        model.delete(item.id);
        model.set(item.id, item);
      }
    };
    const actions = {
      add: (documents) => index.add(documents).then(() => put(documents)),
      stream: (documents) => index.add(documents.values()).then(() => put(documents)),
      replaceAll: (documents) => index.add(documents, { replace: 'all' }).then(() => model.clear() ?? put(documents)),
      remove: async (ids) => expect(await index.remove(ids)).toBe(ids.filter((one) => model.delete(one)).length),
      async update(patches) {
        const ids = [...new Set(patches.map((item) => item.id))];
        const known = ids.filter((one) => model.has(one));
        const missing = ids.filter((one) => !model.has(one));
        expect(await index.update(patches)).toEqual({ updated: known.length, missing });
        const patched = (one) => Object.assign({}, model.get(one), ...patches.filter((item) => item.id === one));
        put(known.map((one) => Object.fromEntries(Object.entries(patched(one)).filter(([, value]) => value !== null))));
      },
      async alter(given) {
        await index.alter(given);
        Object.assign(options, given);
        committed = [...model.values()];
      },
      async search(query) {
        const [actual, expected] = [await ask(index, query), await fresh(query)];
        expect([new Set(idsOf(actual)), actual.facets]).toEqual([new Set(idsOf(expected)), expected.facets]);
      },
      async compact(query) {
        await index.compact();
        expect(await ask(index, query)).toEqual(await fresh(query));
      },
      async commit() {
        await index.commit();
        committed = [...model.values()];
      },
      async crash(closes) {
        const copy = join(temporaryFolder(), 'copy');
        if (closes) await index.close({ commit: false });
        cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith('.lock') });
        await index.close({ commit: false });
        model.clear();
        put(committed);
        [folder, index] = [copy, await openIndex(copy)];
      },
      async reopen(engine) {
        await index.close();
        committed = [...model.values()];
        index = await openIndex(folder, { engine });
      },
    };
    for (const [name, argument] of list) {
      await actions[name](argument);
      expect([index.size, await index.get(3)]).toEqual([model.size, model.get(3)]);
    }
    await using reader = await openIndex(folder, { readOnly: true });
    expect(await collect(reader.documents())).toEqual(committed);
    expect(await collect(index.documents())).toEqual([...model.values()]);
    await index.close();
  });
  await fc.assert(property, seeded(40, 1500));
});

const size = fc.constantFrom(1, 3, 100, 600, 1500);
const largeStep = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('add'), size) },
  fc.tuple(fc.constantFrom('remove', 'update'), fc.constantFrom(1, 3, 100), fc.nat()),
  { weight: 4, arbitrary: fc.tuple(fc.constantFrom('search', 'commit', 'compact', 'compact', 'alter', 'reopen')) },
);

it('keeps every document whole at the sizes where writes and merges take other ways', async () => {
  // It hardly compresses, so that runs are long enough for a merge to copy them.
  const noiseOf = (id) => createHash('shake256', { outputLength: 300 }).update(String(id)).digest('base64');
  const steps = fc.array(largeStep, { minLength: 8, maxLength: 14 });
  const property = fc.asyncProperty(fc.constantFrom(...ENGINES), steps, async (engine, list) => {
    const folder = temporaryFolder();
    const model = new Map();
    let [index, written] = [await openIndex(folder, { fields: ['text'], engine }), 0];
    const some = (count, place) => [...model.values()].slice(place % (model.size || 1)).slice(0, count);
    const put = (documents) => {
      for (const item of documents) model.delete(item.id);
      for (const item of documents) model.set(item.id, item);
      return documents;
    };
    const fresh = (id) => ({ id, text: `lamp n${id % 99}`, noise: noiseOf(id) });
    const actions = {
      add: (count) => index.add(put(Array.from({ length: count }, () => fresh(written++)))),
      remove: (...range) => index.remove(some(...range).flatMap(({ id }) => (model.delete(id) ? [id] : []))),
      update: (...range) => index.update(put(some(...range).map((item) => ({ ...item, price: written })))),
      search: () => index.search('lamp'),
      commit: () => index.commit(),
      compact: () => index.compact(),
      alter: () => index.alter({ filterable: written % 2 ? { price: 'number' } : {} }),
      async reopen() {
        await index.close();
        index = await openIndex(folder, { engine });
      },
    };
    for (const [name, ...details] of list) {
      await actions[name](...details);
      // Unlike a search, this leaves the open segment open.
      const sample = [...model.values()].filter((_, at) => at % 97 === 0 || at >= model.size - 4);
      for (const item of sample) expect(await index.get(item.id)).toEqual(item);
    }
    await actions.reopen();
    expect(JSON.stringify(await collect(index.documents())) === JSON.stringify([...model.values()])).toBe(true);
    await index.close();
  });
  await fc.assert(property, seeded(10, 200));
});
