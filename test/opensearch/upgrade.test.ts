import { expect, it } from 'vitest';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { client, clientThatAwaits, emptyIndex, temporaryName } from '../support/backend.js';
import { emptyLayout1, layoutFixture, replay } from '../support/cluster-fixtures.js';
import { collect, found } from '../support/index.js';

const TITLES = { fields: [['title', 1]] };

async function layoutOf(name) {
  const { body } = await client.indices.getMapping({ index: name });
  return JSON.parse(body[name].mappings._meta.numen).layout;
}

it('creates layout 3, which earlier releases refuse', async () => {
  const name = temporaryName();
  const index = await openOpenSearchIndex({ client, index: name, replicas: 0 });
  expect(await layoutOf(name)).toBe(3);
  expect(await index.upgrade()).toEqual({ analyser: 3 });
});

it('puts a whole name first on layout 1, and then a name that starts so', async () => {
  const { index } = await emptyLayout1(TITLES);
  const titles = ['old desk lamp desk lamp', 'desk lamp with a long brass arm', 'desk lamp'];
  await index.add(titles.map((title, id) => ({ id, title })));
  await index.commit();
  expect(await found(index, 'desk lamp')).toEqual([2, 1, 0]);
});

it.each([1, 2])('makes of the frozen index of layout %i what a new one would be', async (layout) => {
  const name = temporaryName();
  const { requests, options, searches } = layoutFixture(layout, name);
  await replay(requests);
  const index = await openOpenSearchIndex({ client, index: name });
  await index.commit();
  const documents = await collect(index.documents());
  const reports = [];
  expect(await index.upgrade({ onProgress: (progress) => reports.push(progress) })).toEqual({ analyser: 3 });
  expect([await layoutOf(name), reports.at(-1).documents]).toEqual([3, documents.length]);
  expect(await collect(index.documents())).toEqual(documents);

  const fresh = await emptyIndex(options);
  await fresh.add(documents);
  await fresh.commit();
  const withoutScores = ({ hits, ...rest }) => ({ ...rest, hits: hits.map(({ score: _score, ...hit }) => hit) });
  for (const { query, options } of searches)
    expect(withoutScores(await index.search(query, options))).toEqual(
      withoutScores(await fresh.search(query, options)),
    );
});

it('keeps filterable values that are not stored', async () => {
  const { index } = await emptyLayout1({ ...TITLES, store: ['title'] });
  await index.add([
    { id: 1, title: 'disk 512GB', price: 5 },
    { id: 2, title: 'disk 512GB', price: 9 },
  ]);
  expect(await index.upgrade()).toEqual({ analyser: 3 });
  expect(await found(index, '"512"', { syntax: true, where: { price: 9 } })).toEqual([2]);
});

it.each([
  ['a field is not stored', { store: false }, { id: 1, title: 'kettle' }, /"title"\./],
  ['its JSON lacks the text', {}, { id: 1, title: 'kettle', toJSON: () => ({ id: 1 }) }, /"title" of the document 1/],
])('stays on layout 1 where %s', async (_, settings, document, reason) => {
  const { name, index } = await emptyLayout1({ ...TITLES, ...settings });
  await index.add(document);
  expect(await index.upgrade()).toEqual({ analyser: 1, reason: expect.stringMatching(reason) });
  expect([await layoutOf(name), await found(index, 'kettle')]).toEqual([1, [1]]);
});

it('loses no write that another writer makes meanwhile', async () => {
  const { name, index: other } = await emptyLayout1(TITLES);
  await other.add([1, 2, 3].map((id) => ({ id, title: 'kettle' })));
  let isFirst = true;
  const overtaken = clientThatAwaits('bulk', async () => {
    if (!isFirst) return;
    isFirst = false;
    await other.add([1, 4].map((id) => ({ id, title: 'lamp' })));
    await other.remove(2);
  });
  const index = await openOpenSearchIndex({ client: overtaken, index: name });
  await index.upgrade();
  expect([await found(index, 'kettle'), await found(index, 'lamp')]).toEqual([[3], [1, 4]]);
  expect((await client.count({ index: name, body: { query: { term: { layout: 3 } } } })).body.count).toBe(3);
});

it('goes on where an aborted upgrade stopped', async () => {
  const { index } = await emptyLayout1(TITLES);
  await index.add(Array.from({ length: 1200 }, (_, id) => ({ id, title: 'disk 512GB' })));
  const controller = new AbortController();
  await expect(index.upgrade({ signal: controller.signal, onProgress: () => controller.abort() })).rejects.toThrow(
    /abort/,
  );
  await index.commit();
  const totalOf = async (query) => (await index.search(query, { syntax: true, count: true })).total;
  expect([await totalOf('disk'), await totalOf('"512"')]).toEqual([1200, 1000]);
  await index.upgrade();
  expect(await totalOf('"512"')).toBe(1200);
});

it('removes by a filter again after a conflict, but not what was written since', async () => {
  const { name, index: other } = await emptyLayout1(TITLES);
  await other.add([1, 2].map((id) => ({ id, title: 'kettle', price: 5 })));
  let isFirst = true;
  async function overtaken() {
    isFirst = false;
    await other.upgrade();
    await other.add({ id: 2, title: 'lamp', price: 5 });
    await other.commit();
    return { body: { deleted: 0, version_conflicts: 2, timed_out: false, failures: [] } };
  }
  const deleteByQuery = (...given) => (isFirst ? overtaken() : client.deleteByQuery(...given));
  const racing = new Proxy(client, { get: (target, key) => (key === 'deleteByQuery' ? deleteByQuery : target[key]) });
  const index = await openOpenSearchIndex({ client: racing, index: name });
  expect(await index.remove({ where: { price: 5 } })).toBe(1);
  await index.commit();
  expect(await found(index, '')).toEqual([2]);
});
