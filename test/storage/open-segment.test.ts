import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, it, onTestFinished } from 'vitest';
import { createIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { collect, expectFailure, idsOf, indexOf, temporaryFolder } from '../support/index.js';

const item = (id) => ({ id, text: `lamp n${id} w${id % 97} "${'shade '.repeat(id % 90)}"`, price: id % 50 });
const items = (first, count) => Array.from({ length: count }, (_, at) => item(first + at));
const OPTIONS = { filterable: { price: 'number' } };

async function addInBatches(index, documents, size) {
  for (let at = 0; at < documents.length; at += size) await index.add(documents.slice(at, at + size));
}

it.each([1, 100, 1000])('builds one segment of writes of %i, which is that of one large write', async (size) => {
  const merges = [];
  const listener = (context) => merges.push(context);
  subscribe('tracing:numen.merge:start', listener);
  onTestFinished(() => unsubscribe('tracing:numen.merge:start', listener));
  const index = createIndex(OPTIONS);
  await index.add(item(0));
  await addInBatches(index, items(1, 9000), size);
  const ask = (one) => one.search('w5 shade', { facets: ['price'], where: { price: { lt: 30 } } });
  expect(await ask(index)).toEqual(await ask(await indexOf(items(0, 9001), OPTIONS)));
  expect([index.info().segments.length, merges]).toEqual([1, []]);
});

it('reads, changes and removes documents at every stage of their way into the segment', async () => {
  const index = createIndex(OPTIONS);
  const model = new Map();
  for (let first = 0; first < 9000; first += 150) {
    // Not awaited, so that the batches wait to be compressed, are being compressed, or have been.
    const adding = index.add(items(first, 150));
    if (first % 900 === 0) await adding;
    for (const document of items(first, 150)) model.set(document.id, document);
    const [changed, removed] = [first >> 1, (first >> 2) + 1];
    const patched = model.has(changed) && { ...model.get(changed), price: 99 };
    if (patched) model.delete(changed) && model.set(changed, patched);
    model.delete(removed);
    await Promise.all([index.update({ id: changed, price: 99 }), index.remove(removed)]);
    expect([index.size, await index.get(first >> 3)]).toEqual([model.size, model.get(first >> 3)]);
  }
  expect(await collect(index.documents())).toEqual([...model.values()]);
});

it('shows a search the writes before it and no later one, whether or not it can wait', async () => {
  const index = createIndex(OPTIONS);
  await addInBatches(index, items(0, 6000), 200);
  const waiting = index.search('lamp', { count: true });
  index.add(item(6000));
  index.remove(5);
  expect(index.info().segments.map(({ documents }) => documents)).toEqual([5999, 1]);
  const now = index.searchSync('n5 n6 n5999 n6000', { tolerate: { inside: false, forms: false, typos: false } });
  expect(now.hits.map(({ document }) => document).sort((a, b) => a.id - b.id)).toEqual([6, 5999, 6000].map(item));
  expect((await waiting).total).toBe(6000);
});

it('goes on in another segment when one is full, and keeps only the last document of an id', async () => {
  const folder = temporaryFolder();
  const index = await openIndex(folder);
  const tiny = (id, text) => ({ id, text });
  await index.add(tiny(0, 'old'));
  await addInBatches(
    index,
    Array.from({ length: 64_999 }, (_, at) => tiny(at + 1, 'old')),
    5000,
  );
  expect(await index.add(Array.from({ length: 1000 }, (_, at) => tiny(64_500 + at, 'new')))).toMatchObject({
    added: 500,
    replaced: 500,
  });
  await index.close();
  await using reader = await openIndex(folder, { readOnly: true });
  const totals = await reader.searchMany(['old', 'new'], { count: true });
  expect([totals.map(({ total }) => total), reader.info().segments.length]).toEqual([[64_500, 1000], 2]);
});

it('takes nothing of a batch that has a bad document', async () => {
  const index = await indexOf(items(0, 3), OPTIONS);
  await expectFailure(() => index.add([...items(0, 5000), { id: 1, price: 'x' }]), 'INVALID_DOCUMENT', /position 5000/);
  expect(await collect(index.documents())).toEqual(items(0, 3));
});

it('keeps the vector of a document whose text an update leaves alone', async () => {
  const embedder = topicEmbedder();
  const index = createIndex({ ...OPTIONS, embedder });
  await addInBatches(index, items(0, 600), 10);
  const before = await index.vectorOf(7);
  index.info();
  embedder.embed = () => Promise.reject(new Error('It must not be asked'));
  await index.update({ id: 7, price: 1 });
  expect([await index.vectorOf(7), idsOf(await index.search('n7', { limit: 1 }))]).toEqual([before, [7]]);
});

it('counts only the fields of live documents against the limit, with no search between the writes', async () => {
  const index = createIndex();
  await index.add(items(2, 600).slice(0, 500));
  for (let field = 0; field < 600; field++) await index.add({ id: 1, [`key${field}`]: `n${field}x` });
  expect([idsOf(await index.search('n599x', { fields: ['key599'] })), index.size]).toEqual([[1], 501]);
});
