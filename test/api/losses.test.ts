// Input that would lose data without a word is refused, and so is input that is far larger than it looks.
import { describe, expect, it } from 'vitest';
import { createIndex, createVectorIndex } from '../../src/index.js';
import { expectFailure, found, indexOf } from '../support/index.js';

describe('a patch', () => {
  it.each([
    [Number.NaN, /NaN in "price"/],
    [Number.POSITIVE_INFINITY, /Infinity in "price"/],
    [new Date(Number.NaN), /an invalid Date in "price"/],
    [Object(Number.NaN), /"price"/],
    [{ toJSON: () => null }, /"price"/],
    [{ net: Number.NEGATIVE_INFINITY }, /-Infinity in "net"/],
    [[1, Number.NaN], /NaN/],
  ])('cannot set a field to %o', async (price, message) => {
    const index = await indexOf([{ id: 1, price: 5 }]);
    await expectFailure(
      () =>
        index.update([
          { id: 1, sold: true },
          { id: 1, price },
        ]),
      'INVALID_DOCUMENT',
      message,
    );
    expect(await index.get(1)).toEqual({ id: 1, price: 5 });
  });

  it('still removes a field by null, and takes many patches to one id in order', async () => {
    const index = await indexOf([{ id: 1, price: 5, note: 'null' }]);
    const patches = Array.from({ length: 20_000 }, (_, at) => ({ id: 1, [`key${at}`]: at, last: at }));
    expect(await index.update([...patches, { id: 1, price: null, note: undefined }])).toEqual({
      updated: 1,
      missing: [],
    });
    const document = await index.get(1);
    expect([Object.keys(document).length, document.last, document.note, 'price' in document]).toEqual([
      20_003,
      19_999,
      'null',
      false,
    ]);
  });
});

describe('a partial document', () => {
  const OPTIONS = { fields: ['title', 'body', 'notes.text'], filterable: { tags: 'keyword' }, store: ['id', 'title'] };
  const WHOLE = { id: 1, title: 'lamp', body: 'brass', notes: [{ text: 'heavy' }], tags: ['red'] };

  it('is refused until every field that it had is back, or is cleared on purpose', async () => {
    const index = await indexOf([WHOLE], OPTIONS);
    const part = await index.get(1);
    for (const [path, change] of [
      ['body', { body: 'steel' }],
      ['notes.text', { notes: null }],
      ['tags', { tags: [] }],
    ]) {
      await expectFailure(() => index.add(part), 'INVALID_DOCUMENT', new RegExp(`without "${path}"`));
      Object.assign(part, change);
    }
    await index.add(part);
    expect([await found(index, 'steel'), await found(index, 'heavy')]).toEqual([[1], []]);
  });

  it('need not be given a field that it never had, unless the index cannot know that', async () => {
    const index = await indexOf([{ id: 1, title: 'lamp', body: 'brass' }], OPTIONS);
    const part = Object.assign(await index.get(1), { body: 'brass' });
    await expectFailure(() => createIndex(OPTIONS).add(part), 'INVALID_DOCUMENT', /"notes.text"/);
    expect(await index.add(part)).toMatchObject({ replaced: 1 });
  });

  it('is refused if select left out a field that is only stored', async () => {
    const index = await indexOf([{ id: 1, title: 'lamp', stock: { count: 3 } }], { fields: ['title'] });
    const [{ document }] = (await index.search('lamp', { select: ['id', 'title'] })).hits;
    await expectFailure(() => index.add(document), 'INVALID_DOCUMENT', /"stock.count"/);
    expect(await createIndex({ fields: ['title'] }).add(document)).toMatchObject({ added: 1 });
  });
});

it('refuses a key that an index of vectors would not keep', async () => {
  const index = createVectorIndex({ dimension: 1, filterable: { 'meta.kind': 'keyword', place: 'point' } });
  const item = { id: 1, vector: [1], meta: { kind: 'a' }, place: { lat: 1, lon: 2 }, nothing: undefined };
  await expectFailure(() => index.add({ ...item, text: 'x' }), 'INVALID_DOCUMENT', /"text"/);
  await expectFailure(() => index.add({ ...item, meta: { kind: 'a', knid: 'b' } }), 'INVALID_DOCUMENT', /"meta.knid"/);
  await index.add(item);
  expect(await index.add(await index.get(1))).toMatchObject({ replaced: 1 });
});

describe('a value that is far larger written out', () => {
  // Reading an item is the slow part, so these count on being refused before any is read.
  const sparse = new Proxy(Object.assign([], { 100000000: true }), {
    get: (target, key) => (key === '0' ? expect.unreachable('An item was read') : target[key]),
  });
  const doubled = (value, times) => (times === 0 ? value : doubled([value, value], times - 1));

  it.each([
    [{}],
    [{ store: false }],
    [{ store: ['big.part'], fields: ['title'] }],
    [{ store: false, fields: ['big'] }],
    [{ store: false, fields: ['title'], filterable: { big: 'boolean' } }],
  ])('is refused unread under %j', async (options) => {
    const index = createIndex(options);
    for (const documents of [{ id: 1, big: sparse }, new Set([{ id: 1, big: { part: [sparse] } }])])
      await expectFailure(() => index.add(documents), 'LIMIT_EXCEEDED', /items/);
  });

  it('is refused however it came to be so', async () => {
    const index = await indexOf(['lamp'], { fields: ['text'] });
    for (const big of [doubled(Array(5000).fill(1), 50), new Uint8Array(2 ** 25), Array(1e4).fill('x'.repeat(1e6))]) {
      await expectFailure(() => index.add({ id: 1, big }), 'LIMIT_EXCEEDED');
      await expectFailure(() => index.update({ id: 0, big }), 'LIMIT_EXCEEDED');
    }
  });

  it('does no harm in a field that the index never reads', async () => {
    expect(await createIndex({ store: false, fields: ['title'] }).add({ id: 1, big: sparse })).toMatchObject({
      added: 1,
    });
  });
});
