import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { collect, expectFailure, filesIn, found, indexOf, temporaryFolder } from '../support/index.js';

const itemOf = (id, version = 0) => ({
  id,
  title: `lamp ${id}`,
  body: `shade v${version}`,
  price: id % 100,
  brand: `b${id % 7}`,
});
const itemsOf = (length) => Array.from({ length }, (_, id) => itemOf(id));
const OLD = { fields: ['title'], filterable: { price: 'number' } };
const CHANGES = {
  'a filterable field': { filterable: { brand: 'keyword', price: 'number' } },
  'a searched field': { fields: ['body', 'title'] },
  both: { fields: { body: 2 }, filterable: { brand: 'keyword' } },
};

async function prepared(length, options = OLD) {
  const folder = temporaryFolder();
  const index = await openIndex(folder, options);
  await index.add(itemsOf(length));
  await index.commit({ metadata: 'cursor' });
  return { folder, index };
}

it.each(Object.entries(CHANGES))('changes %s while searches and writes go on', async (_, changes) => {
  const { folder, index } = await prepared(20_000);
  await using reader = await openIndex(folder, { ...OLD, readOnly: true });
  const model = new Map(itemsOf(20_000).map((item) => [item.id, item]));
  let [isAltering, writes] = [true, 0];
  const altered = index.alter(changes).finally(() => {
    isAltering = false;
  });
  for (; isAltering; writes++) {
    const id = (writes * 7919) % 21_000;
    model.delete(id);
    if (writes % 3 === 0) await index.remove(id);
    else await index.add(model.set(id, itemOf(id, 1)).get(id));
    expect((await index.search('', { count: true, limit: 0 })).total).toBe(model.size);
  }
  await altered;
  expect(writes).toBeGreaterThan(1);
  await index.compact();
  await index.close();
  await reader.refresh();
  const fresh = await indexOf([...model.values()], { ...OLD, ...changes });
  const options = { facets: Object.keys(fresh.info().options.filterable), count: true, limit: 50 };
  expect([reader.metadata, reader.info().options]).toEqual(['cursor', fresh.info().options]);
  expect(await reader.search('lamp v1', options)).toEqual(await fresh.search('lamp v1', options));
  expect(JSON.stringify(await collect(reader.documents()))).toBe(JSON.stringify([...model.values()]));
});

it('rewrites no segment for weights or synonyms, even with nothing stored', async () => {
  const { folder, index } = await prepared(100, { store: false });
  await index.compact();
  await using reader = await openIndex(folder, { readOnly: true });
  const before = filesIn(folder);
  await index.alter({ fields: { title: 5, body: 1, brand: 1 }, synonyms: [['light', 'lamp']] });
  await index.close();
  expect(filesIn(folder)).toEqual(before);
  expect([await found(reader, 'light'), await reader.refresh()]).toEqual([[], true]);
  expect([(await found(reader, 'light 5'))[0], reader.metadata]).toEqual([5, 'cursor']);
});

it('refuses a change that needs text that is not stored, and makes any other', async () => {
  const index = await indexOf(itemsOf(10), { ...OLD, store: ['brand'] });
  await expectFailure(() => index.alter({ fields: ['title', 'brand'] }), 'INVALID_OPTION', /does not store: "title"/);
  await expectFailure(
    () => index.alter({ filterable: { body: 'keyword' } }),
    'INVALID_OPTION',
    /does not store: "body"/,
  );
  await index.alter({ filterable: { brand: 'keyword', id: 'number', price: 'number' } });
  expect(await found(index, 'lamp', { where: { brand: 'b1', price: { gt: 1 }, id: 8 } })).toEqual([8]);
  await index.alter({ fields: ['brand'] });
  expect([await found(index, 'lamp'), await found(index, 'b1', { where: { price: 8 } })]).toEqual([[], [8]]);
  const empty = createIndex({ store: false });
  await empty.alter(OLD);
  expect(empty.info().fields).toEqual(['title']);
});

it('refuses to lose the text of a getter, which no stored document has', async () => {
  const index = await indexOf([Object.assign(Object.create({ title: 'inherited' }), { id: 1 })], { fields: ['title'] });
  await expectFailure(() => index.alter({ fields: ['title', 'body'] }), 'INVALID_OPTION', /"title" of the document 1/);
});

it('leaves the index and its folder as they were after a wrong value or an abort', async () => {
  const { folder, index } = await prepared(20_000);
  await index.add({ ...itemOf(20_000), brand: 5 });
  await index.commit();
  await index.compact();
  const [files, info] = [filesIn(folder), index.info()];
  await expectFailure(() => index.alter(CHANGES.both), 'INVALID_DOCUMENT', /id 20000.*5 in its keyword field "brand"/);
  const controller = new AbortController();
  const aborted = index.alter(CHANGES['a searched field'], {
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  await expect(aborted).rejects.toThrow(/aborted/);
  await expectFailure(() => index.alter({ store: false }), 'INVALID_OPTION', /"store" is not an option of alter/);
  expect(index.info()).toEqual(info);
  await index.close();
  expect(filesIn(folder)).toEqual(files);
});

it('applies several in call order, and close waits for them', async () => {
  const { folder, index } = await prepared(1000);
  await Promise.all([...Object.values(CHANGES).map((changes) => index.alter(changes)), index.compact(), index.close()]);
  await using reopened = await openIndex(folder, CHANGES.both);
  expect((await reopened.search('shade', { where: { brand: 'b0' }, count: true })).total).toBe(143);
});

it('reads a filter that waited behind it by the names of its fields', async () => {
  const index = createIndex({ filterable: { price: 'number', size: 'number' } });
  const [, , removed, refused] = await Promise.allSettled([
    index.alter({ filterable: { age: 'number', price: 'number' } }),
    index.add([
      { id: 1, age: 5, price: 1 },
      { id: 2, age: 1, price: 5 },
    ]),
    index.remove({ where: { price: 5 } }),
    index.remove({ where: { size: 1 } }),
  ]);
  expect([removed.value, await found(index, '')]).toEqual([1, [1]]);
  expect(refused.reason.message).toMatch(/"size", which alter has left no longer filterable/);
});

it('does not search a field that a write brought while it ran, if that is not listed', async () => {
  const index = await indexOf(itemsOf(1000));
  const changes = { fields: ['title', 'body', 'brand'], filterable: { price: 'number' } };
  await Promise.all([index.alter(changes), index.add({ id: 'new', title: 'kettle', secret: 'hidden' })]);
  expect([await found(index, 'kettle'), await found(index, 'hidden')]).toEqual([['new'], []]);
});

it('names the option that differs, and points to alter', async () => {
  const { folder, index } = await prepared(1);
  await index.close();
  await expectFailure(
    () => openIndex(folder, CHANGES['a filterable field']),
    'INDEX_MISMATCH',
    /option filterable .*alter\(\{ filterable \}\)/,
  );
  await expectFailure(
    () => openIndex(folder, { synonyms: [['a', 'b']] }),
    'INDEX_MISMATCH',
    /option synonyms .* has none.*alter/,
  );
});

it('embeds again, in alter and in update, only where the searched text changes', async () => {
  const embedded = [];
  const { vectorOf } = topicEmbedder();
  const embed = async (texts, { as }) => {
    if (as === 'document') embedded.push(...texts);
    return texts.map(vectorOf);
  };
  const documents = [
    { id: 1, title: 'car', price: 1 },
    { id: 2, title: 'tea', body: 'cat cat' },
    { id: 3, title: 'cup' },
  ];
  const index = await indexOf(documents, { fields: ['title'], embedder: topicEmbedder({ embed }) });
  const nearest = async (query) => (await found(index, query, { mode: 'semantic' }))[0];
  await index.update([
    { id: 1, price: 2 },
    { id: 3, title: 'kettle' },
    { id: 2, title: 'tea' },
  ]);
  await index.alter({ filterable: { price: 'number' } });
  await index.alter({ fields: ['title', 'body'] });
  expect(embedded).toEqual(['car', 'tea', 'cup', 'kettle', 'tea\ncat cat']);
  expect([await nearest('automobile'), await nearest('kitten'), await nearest('tea')]).toEqual([1, 2, 3]);
});

it('is stopped by a close that drops the uncommitted writes', async () => {
  const { folder, index } = await prepared(5000);
  const altering = expectFailure(() => index.alter(CHANGES.both), 'INDEX_CLOSED');
  await index.remove({ where: { price: { lt: 80 } } });
  await index.close({ commit: false });
  await altering;
  await using reopened = await openIndex(folder, OLD);
  expect(reopened.size).toBe(5000);
});

it('gives a segment its old weight when a field is added and dropped again', async () => {
  const { folder, index } = await prepared(1000);
  const weight = () => Number(/"weight":(\d+)/.exec(readFileSync(join(folder, 'manifest.numen'), 'utf8'))[1]);
  const before = weight();
  await index.alter(CHANGES['a filterable field']);
  expect(weight()).toBe(before + 2000);
  await index.alter(OLD);
  expect(weight()).toBe(before);
  await index.close();
});

it('refuses to retype a field whose values are not in the JSON', async () => {
  const index = await indexOf([Object.assign(Object.create({ price: 5 }), { id: 1 })], OLD);
  await expectFailure(
    () => index.alter({ filterable: { price: 'date' } }),
    'INVALID_OPTION',
    /"price" of the document 1/,
  );
});
