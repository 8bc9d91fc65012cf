import { expect, it } from 'vitest';
import { client, emptyIndex, indexOf } from '../support/backend.js';
import { collect, expectFailure, found } from '../support/index.js';

const filterable = { price: 'number' };
const LAMP = {
  id: 1,
  title: 'desk lamp',
  price: 20,
  added: new Date(0),
  size: { width: 1, depth: 2 },
  note: 'fragile',
};

it('replaces top-level fields, removes those that are null, and skips unknown ids', async () => {
  const index = await indexOf([LAMP], { filterable });
  const patches = [
    { id: '1', price: 1 },
    { id: 1, price: 25, title: undefined, size: { width: 3 } },
    { id: 1, note: null, colour: 'green' },
    { id: '1' },
  ];
  expect(await index.update(patches)).toEqual({ updated: 1, missing: ['1'] });
  await index.commit();
  expect(await collect(index.documents())).toEqual([
    { id: 1, title: 'desk lamp', price: 25, added: new Date(0), size: { width: 3 }, colour: 'green' },
  ]);
  expect(await found(index, 'green lamp', { match: 'all', where: { price: 25 } })).toEqual([1]);
  expect(await found(index, 'fragile')).toEqual([]);
});

it('loses none of many updates that nobody awaits, and keeps them in order with other writes', async () => {
  const index = await indexOf([LAMP], { filterable });
  const keys = Array.from({ length: 20 }, (_, at) => `key${at}`);
  const results = await Promise.all([
    index.update({ id: 2, price: 1 }),
    index.add({ id: 2, price: 2 }),
    ...keys.map((key, price) => index.update({ id: 2, [key]: true, price })),
    index.remove(1),
    index.update({ id: 1, price: 1 }),
  ]);
  expect([results[0].missing, results.at(-1).missing]).toEqual([[2], [1]]);
  expect(await index.get(2)).toEqual({ id: 2, price: 19, ...Object.fromEntries(keys.map((key) => [key, true])) });
});

it.each([
  [{ id: 1, price: 'cheap' }, /patch at position 1 \(id 1\) has "cheap" in its number field "price"/],
  [{ id: 9, price: Number.NaN }, /patch at position 1 \(id 9\) has NaN/],
  [{ price: 5 }, /patch at position 1 has no id/],
  [{ id: 1, tags: new Set() }, /patch at position 1 .* cannot be stored/],
  [null, /patch at position 1 must be an object/],
])('refuses all the patches for %o', async (wrong, message) => {
  const index = await indexOf([LAMP], { filterable });
  await expectFailure(
    () => index.update([{ id: 1, note: 'new' }, wrong, { id: 1, price: 1 }]),
    'INVALID_DOCUMENT',
    message,
  );
  expect(await index.get(1)).toEqual(LAMP);
});

it.each([false, ['title']])('says that it needs whole documents, with store: %j', async (store) => {
  const index = await emptyIndex({ store });
  await expectFailure(() => index.update({ id: 1 }), 'INVALID_OPTION', /update needs whole stored documents/);
});

it('leaves the rest of the object that holds a nested id', async () => {
  const index = await indexOf([{ meta: { id: 7, owner: 'a' }, price: 1 }], { idField: 'meta.id' });
  await index.update({ meta: { id: 7 }, price: 2 });
  expect(await index.get(7)).toEqual({ meta: { id: 7, owner: 'a' }, price: 2 });
  await index.update({ meta: { id: 7, owner: 'b' } });
  expect(await index.get(7)).toEqual({ meta: { id: 7, owner: 'b' }, price: 2 });
});

it('takes a stream of thousands of patches, and applies none if that fails', async () => {
  const length = client ? 600 : 5000;
  const index = await indexOf(
    Array.from({ length }, (_, id) => ({ id, title: `an item with the number ${id}`, price: 0 })),
    { filterable },
  );
  async function* patches(price, failure) {
    for (let id = 0; id <= length; id++) yield { id, price };
    if (failure) throw failure;
  }
  expect(await index.update(patches(5))).toEqual({ updated: length, missing: [length] });
  await expect(index.update(patches(6, new Error('cut off')))).rejects.toThrow('cut off');
  await index.commit();
  expect((await index.search('item', { where: { price: 5 }, count: true })).total).toBe(length);
});

it('changes weights through alter', async () => {
  const documents = [
    { id: 1, title: 'oak', body: 'pine' },
    { id: 2, title: 'pine', body: 'oak' },
  ];
  const index = await indexOf(documents, { fields: { title: 3, body: 1 } });
  expect(await found(index, 'oak')).toEqual([1, 2]);
  await index.alter({ fields: { title: 1, body: 3 } });
  expect(await found(index, 'oak')).toEqual([2, 1]);
});

it.runIf(client).each([{ fields: ['title'] }, { filterable: {} }])(
  'refuses to alter %j on a cluster',
  async (changes) => {
    const index = await indexOf([LAMP], { filterable });
    await expectFailure(
      () => index.alter(changes),
      'INVALID_OPTION',
      /more than weights, tolerate and synonyms is not supported/,
    );
  },
);

it.each([
  [{ id: 1, 'size.width': 9 }, /has the path "size.width".* the whole of "size"/],
  [{ id: 1, 'size.width': null }, /has the path "size.width"/],
])('refuses the path in %o, which would hide the nested field', async (patch, message) => {
  const index = await indexOf([LAMP], { filterable: { 'size.width': 'number' } });
  await expectFailure(() => index.update(patch), 'INVALID_DOCUMENT', message);
  expect(await index.get(1)).toEqual(LAMP);
});

it('never moves a document to another id', async () => {
  const index = await indexOf([{ meta: { id: 7 } }, { meta: { id: 8, owner: 'a' } }], { idField: 'meta.id' });
  await expectFailure(
    () => index.update({ 'meta.id': 7, meta: { id: 8, owner: 'b' } }),
    'INVALID_DOCUMENT',
    /change its id to 8/,
  );
  expect(await index.get(8)).toEqual({ meta: { id: 8, owner: 'a' } });
});

it('copies each patch as it is read', async () => {
  const index = await indexOf([{ id: 1 }, { id: 2 }]);
  function* patches(size = { width: 0 }) {
    for (size.width = 1; size.width <= 2; size.width++) yield { id: size.width, size };
  }
  await index.update(patches());
  expect([await index.get(1), await index.get(2)].map(({ size }) => size.width)).toEqual([1, 2]);
});

it.skipIf(client).each([
  [{ fields: ['brand'] }, false],
  [{ fields: ['brand'] }, true],
  [{ filterable: { brand: 'keyword' } }, false],
  [{ filterable: { brand: 'keyword' } }, true],
])('refuses to drop what a getter gave to %j, sealed: %s', async (options, isSealed) => {
  const index = await emptyIndex(options);
  await index.add([Object.assign(Object.create({ brand: 'acme' }), { id: 1 }), { id: 2 }]);
  if (isSealed) await index.search('acme');
  await expectFailure(() => index.update({ id: 1, price: 2 }), 'INVALID_DOCUMENT', /lacks its field "brand"/);
  expect(
    (
      await index.update([
        { id: 1, brand: null },
        { id: 2, price: 2 },
      ])
    ).updated,
  ).toBe(2);
});
