import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ENGINES } from '../support/engines.js';
import { collect, idsOf, indexOf, seeded, temporaryFolder } from '../support/index.js';
import { mixedQuery, mixedText } from '../support/texts.js';

const id = fc.oneof(fc.nat(40), fc.nat(5).map(String));
const document = fc.record({ id, title: mixedQuery, text: mixedText }, { requiredKeys: ['id'] });
const step = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constantFrom('add', 'add', 'stream'), fc.array(document)) },
  fc.tuple(fc.constant('replaceAll'), fc.array(document, { minLength: 5 })),
  { weight: 2, arbitrary: fc.tuple(fc.constant('remove'), fc.array(id)) },
  { weight: 3, arbitrary: fc.tuple(fc.constant('search'), mixedQuery) },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom('commit', 'compact'), mixedQuery) },
  fc.tuple(fc.constant('reopen'), fc.constantFrom(...ENGINES)),
);

it('behaves as a Map and as a fresh index, through any writes, reopenings and changes of engine', async () => {
  const steps = fc.array(step, { maxLength: 50, size: 'max' });
  const property = fc.asyncProperty(fc.constantFrom('text', 'text', 'paper'), steps, async (profile, list) => {
    const folder = temporaryFolder();
    const model = new Map();
    let committed = [];
    let index = await openIndex(folder, { profile });
    const fresh = async (query) => (await indexOf([...model.values()], { profile })).search(query, { limit: 100 });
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
      async search(query) {
        expect(new Set(idsOf(await index.search(query, { limit: 100 })))).toEqual(new Set(idsOf(await fresh(query))));
      },
      async compact(query) {
        await index.compact();
        expect(await index.search(query, { limit: 100 })).toEqual(await fresh(query));
      },
      async commit() {
        await index.commit();
        committed = [...model.values()];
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
