// The filters `some`, `startsWith` and by id, and the forms of a point.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { client, contractRuns, emptyIndex, indexOf } from '../support/backend.js';
import { collect, expectFailure, found } from '../support/index.js';
import { passes } from '../support/plain-filters.js';
import { sortedIds } from '../support/tracker.js';

const filterable = { path: 'keyword', 'items.sku': 'keyword', 'items.qty': 'number' };
const sku = fc.constantFrom('a', 'b', 'c');
const path = fc
  .array(fc.constantFrom('a', 'b', '/', '\uffff', '😀', '\ud83d'), { maxLength: 3 })
  .map((units) => units.join(''));
const id = fc.oneof(fc.nat(20), fc.nat(20).map(String));
const item = fc.record(
  { sku: fc.oneof(sku, fc.array(sku, { maxLength: 2 })), qty: fc.option(fc.nat(3)) },
  { requiredKeys: [] },
);
const order = fc.record(
  {
    id,
    path: fc.oneof(path, fc.array(path, { maxLength: 2 })),
    items: fc.oneof(fc.array(item, { maxLength: 3 }), item),
  },
  { requiredKeys: ['id'] },
);

const nesting = (condition) =>
  fc.letrec((tie) => ({
    where: fc.oneof(
      { maxDepth: 2 },
      { arbitrary: condition, weight: 2 },
      fc.record({ and: fc.array(tie('where'), { minLength: 1, maxLength: 3 }) }),
      fc.record({ or: fc.array(tie('where'), { maxLength: 2 }) }),
      fc.record({ not: tie('where') }),
    ),
  })).where;
const ofItem = nesting(fc.oneof(fc.record({ sku: fc.option(sku) }), fc.record({ qty: fc.record({ gte: fc.nat(3) }) })));
const where = nesting(
  fc.oneof(
    { arbitrary: fc.record({ items: fc.record({ some: ofItem }) }), weight: 3 },
    fc.record({ path: fc.record({ startsWith: path }) }),
    fc.record({ id: fc.oneof(id, fc.record({ in: fc.array(id, { maxLength: 12 }) })) }),
  ),
);

function meets(document, filter) {
  const [[name, wanted]] = Object.entries(filter);
  if (name === 'and' || name === 'or')
    return wanted[name === 'and' ? 'every' : 'some']((inner) => meets(document, inner));
  if (name === 'not') return !meets(document, wanted);
  if (name === 'id') return (wanted.in ?? [wanted]).includes(document.id);
  const values = [document[name] ?? []].flat();
  return values.some((value) => (name === 'items' ? passes(value, wanted.some) : value.startsWith(wanted.startsWith)));
}

const keysOf = (items) => items.map((one) => JSON.stringify(one.id)).sort();

it('filters, scopes and removes as plain JavaScript does', async () => {
  const batches = fc.array(fc.array(order, { minLength: 8, maxLength: 30 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(
    batches,
    fc.array(where, { minLength: 8, maxLength: 8 }),
    fc.boolean(),
    async (lists, filters, merges) => {
      const index = await emptyIndex({ fields: ['text'], filterable });
      const model = new Map(lists.flat().map((one) => [one.id, one]));
      for (const list of lists) {
        await index.add(list);
        await index.commit();
        await index.search('');
      }
      if (merges && !client) await index.compact();
      const passing = (...all) =>
        keysOf([...model.values()].filter((one) => all.every((filter) => meets(one, filter))));
      for (const [at, filter] of filters.entries()) {
        const label = JSON.stringify(filter);
        expect(keysOf((await index.search('', { where: filter, limit: 100 })).hits), label).toEqual(passing(filter));
        const wall = { and: [{ not: { id: 'none' } }, filters[(at + 1) % filters.length]] };
        expect(keysOf(await collect(index.scope(wall).documents({ where: filter }))), label).toEqual(
          passing(wall, filter),
        );
        const { id: one } = lists[0][at];
        expect((await index.scope(wall).get(one)) !== undefined).toBe(meets(model.get(one), wall));
      }
      expect(await index.remove({ where: filters[0] })).toBe(passing(filters[0]).length);
    },
  );
  await fc.assert(property, contractRuns(25));
});

it('keeps writes inside a scope by item or by id', async () => {
  const index = await emptyIndex({ filterable });
  const scope = index.scope({ items: { some: { sku: 'a', qty: { gte: 2 } } }, id: { in: [1, 2] } });
  const items = [
    { sku: 'a', qty: 2 },
    { sku: 'b', qty: 1 },
  ];
  await scope.add([
    { id: 1, items },
    { id: 1, items },
  ]);
  await expectFailure(() => scope.add({ id: 3, items }), 'INVALID_DOCUMENT');
  await expectFailure(
    () =>
      scope.add({
        id: 2,
        items: [
          { sku: 'a', qty: 1 },
          { sku: 'b', qty: 2 },
        ],
      }),
    'INVALID_DOCUMENT',
  );
  await index.commit();
  expect(await found(index, '')).toEqual([1]);
  await expectFailure(() => index.scope({ path: { startsWith: '' } }), 'INVALID_QUERY', /Every document would pass/);
});

it.skipIf(client)('finds an item within an item, and follows an alter', async () => {
  const boxes = (...colours) => colours.map((colour, size) => ({ colour, size }));
  const documents = [
    {
      id: 1,
      shelves: [
        { name: 'top', boxes: boxes('red', 'blue') },
        { name: 'low', boxes: boxes('blue', 'red') },
      ],
    },
    { id: 2, shelves: [{ name: 'top', boxes: boxes('blue', 'red') }] },
  ];
  const filterable = { 'shelves.name': 'keyword', 'shelves.boxes.colour': 'keyword', 'shelves.boxes.size': 'number' };
  const index = await indexOf(documents, { filterable });
  const scope = index.scope({ shelves: { some: { name: 'top', boxes: { some: { colour: 'red', size: 1 } } } } });
  expect(await found(scope, '')).toEqual([2]);
  await index.alter({ filterable: { aisle: 'number', ...filterable } });
  expect(await found(scope, '')).toEqual([2]);
});

it.skipIf(client).each([
  [{ items: { some: { colour: 'red' } } }, /names "items.colour", which is not a filterable field/],
  [{ items: { some: [] } }, /where.items.some must be an object/],
  [{ items: { some: { sku: 'a' }, gte: 1 } }, /the unknown operator "gte"/],
  [{ path: { some: {} } }, /no field below it is filterable/],
  [{ 'items.qty': { startsWith: '1' } }, /startsWith, which is for keywords/],
  [{ path: { startsWith: undefined } }, /startsWith must be a string/],
  [{ id: { gt: 1 } }, /The operators are in/],
  [{ id: undefined }, /where.id must be an id/],
])('refuses the filter %j', async (where, message) => {
  const index = await emptyIndex({ filterable });
  await expectFailure(() => index.search('', { where }), 'INVALID_QUERY', message);
});

it('says that some needs the items stored', async () => {
  const index = await emptyIndex({ filterable, store: ['path'] });
  await expectFailure(
    () => index.search('', { where: { items: { some: { sku: 'a' } } } }),
    'INVALID_QUERY',
    /"items" is not stored/,
  );
});

it('takes a point as GeoJSON or in numeric strings, and does not search its coordinates', async () => {
  const paris = { type: 'Point', coordinates: [2.35, 48.86, 35] };
  const places = [paris, { lat: '48.86', lon: '2.35' }, { lat: 2.35, lon: 48.86, type: 'cafe' }];
  const index = await indexOf(
    places.map((place, id) => ({ id, place })),
    { filterable: { place: 'point' } },
  );
  for (const centre of [paris, places[1]]) {
    expect(
      sortedIds((await index.search('', { where: { place: { within: { ...centre, meters: 5 } } } })).hits),
    ).toEqual([0, 1]);
    expect((await found(index, '', { sort: { place: { near: centre } } })).at(-1)).toBe(2);
  }
  expect((await index.get(0)).place).toEqual(paris);
  expect(await found(index, 'point 48.86 cafe')).toEqual([2]);
  for (const place of [
    { lat: '', lon: '' },
    { lat: '0x10', lon: '1' },
    { type: 'Polygon', coordinates: [[1, 2]] },
    { type: 'Point', coordinates: [48, 120] },
  ])
    await expectFailure(() => index.add({ id: 9, place }), 'INVALID_DOCUMENT', /point field "place"/);
});

it('gives the id and the position of a bad document or patch', async () => {
  const index = await indexOf([{ id: 'a' }], { filterable });
  await expect(index.add([{ id: 1 }, { id: 'b', path: 5 }])).rejects.toMatchObject({
    code: 'INVALID_DOCUMENT',
    id: 'b',
    position: 1,
  });
  await expect(index.update([{ id: 'a', path: 5 }])).rejects.toMatchObject({ id: 'a', position: 0 });
  await expect(index.scope({ path: 'x' }).add([{ id: 1, path: 'x' }, { id: 2 }])).rejects.toMatchObject({
    id: 2,
    position: 1,
  });
  const error = await index.add([{ id: 1 }, { id: 2 }, {}]).catch((failure) => failure);
  expect([error.position, 'id' in error]).toEqual([2, false]);
});

it('finds a keyword in any case, as a regular expression does', async () => {
  const letters = fc.constantFrom(...'aAéÉσςΣ𐐀𐐨.(\\1');
  const keyword = fc.array(letters, { maxLength: 2 }).map((all) => all.join(''));
  const keywords = fc.sample(keyword, { seed: 1, numRuns: 150 });
  const index = await indexOf(
    keywords.map((one, at) => ({ id: at, path: one })),
    { filterable },
  );
  for (const anyCase of keywords.slice(0, 25)) {
    const pattern = new RegExp(`^${anyCase.replace(/[.(\\]/g, '\\$&')}$`, 'iu');
    const expected = keywords.flatMap((one, at) => (pattern.test(one) ? at : []));
    expect(await found(index, '', { where: { path: { anyCase } }, limit: 150 })).toEqual(expected);
  }
});
