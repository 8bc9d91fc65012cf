import { expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { collect, expectFailure, found } from '../support/index.js';

const BOOKS = [
  { id: 1, title: 'river', blurb: 'mountain', year: 1999, reviews: [{ text: 'gripping', by: 'ann' }, { text: null }] },
  { id: 2, title: 'mountain', blurb: 'river', year: null, reviews: [] },
];

it('weighs fields at index time and at query time', async () => {
  const index = await indexOf(BOOKS, { fields: { title: 3, blurb: 1 } });
  expect(await found(index, 'mountain')).toEqual([2, 1]);
  expect(await found(index, 'mountain', { fields: { title: 1, blurb: 5 } })).toEqual([1, 2]);
  expect(await index.search('mountain', { fields: ['blurb'], count: true })).toMatchObject({
    hits: [{ id: 1 }],
    total: 1,
  });
  await expectFailure(() => index.search('a', { fields: ['titel'] }), 'INVALID_QUERY', /"titel".*blurb, title/);
});

it('ranks two words of a query above one word in two fields', async () => {
  const index = await indexOf([
    { id: 1, title: 'the wide river', blurb: 'along the river and over the hill' },
    { id: 2, title: 'the wide plain', blurb: 'along the river and over the ridge' },
    { id: 3, title: 'the wide plain', blurb: 'along the road and over the ridge' },
  ]);
  expect((await found(index, 'ridge river'))[0]).toBe(2);
});

it('reads dotted paths, arrays of objects, nulls and numbers', async () => {
  const index = await indexOf(BOOKS, { fields: ['reviews.text', 'year', 'absent.path'] });
  expect([await found(index, 'gripping'), await found(index, '1999'), await found(index, 'ann')]).toEqual([
    [1],
    [1],
    [],
  ]);
});

it('searches every string but the id by default', async () => {
  const index = await indexOf([...BOOKS, { id: 'river' }]);
  expect(await found(index, 'ann gripping', { fields: ['reviews.by'] })).toEqual([1]);
  await expectFailure(() => index.search('river', { fields: ['id'] }), 'INVALID_QUERY', /not searchable/);
  expect([await found(index, 'ann'), (await found(index, 'river')).sort()]).toEqual([[1], [1, 2]]);
});

it('finds nothing in a field that no document has had yet', async () => {
  const index = await indexOf([{ id: 1, body: 'lamp' }]);
  const options = { fields: ['title'], highlight: ['title'], count: true };
  expect(await index.search('lamp', options)).toEqual({ hits: [], total: 0 });
  expect(await found(index, 'lamp', { fields: ['title', 'body'] })).toEqual([1]);
});

it.each([
  // A field that the index found is named only if the document is known to have had it.
  [{ store: false }, /without ("title"|some field)/],
  [{ store: ['id', 'title'], fields: ['title', 'blurb'] }, /"blurb"/],
  [{ store: ['id', 'title'], fields: ['title'], filterable: { year: 'number' } }, /"year"/],
])('refuses a copy from an index with %j, and loses nothing', async (options, message) => {
  const index = await indexOf(BOOKS, options);
  const next = await indexOf([], { ...options, store: true });
  for (const target of [index, next]) {
    await expectFailure(() => target.add(index.documents()), 'INVALID_DOCUMENT', message);
    await expectFailure(async () => target.add(await collect(index.documents())), 'INVALID_DOCUMENT', message);
    await expectFailure(async () => target.add(await index.get(1)), 'INVALID_DOCUMENT', message);
  }
  expect([await found(index, 'river', { fields: ['title'] }), await found(next, '')]).toEqual([[1], []]);
  expect(await index.add(Object.assign(await index.get(1), BOOKS[0]))).toMatchObject({ replaced: 1 });
});

it('copies an index that stores just what it searches, ids included', async () => {
  const index = await indexOf(BOOKS, { store: ['title'], fields: ['title'] });
  const titles = BOOKS.map(({ id, title }) => ({ id, title }));
  expect(await collect(index.documents())).toEqual(titles);
  expect(await index.add(index.documents())).toEqual({ added: 0, replaced: 2, removed: 0 });
  const wider = await indexOf(BOOKS, { store: ['title'] });
  expect(await index.add(wider.documents())).toMatchObject({ replaced: 2 });
});

it('stores all, some or none of a document', async () => {
  const stored = async (store) => (await (await indexOf(BOOKS, { store })).search('gripping')).hits[0].document;
  expect(await stored(true)).toEqual(BOOKS[0]);
  expect(await stored(['title', 'reviews.by'])).toEqual({ title: 'river', reviews: [{ by: 'ann' }, {}] });
  expect(await stored(false)).toBeUndefined();
});

it.each([
  ['fields', { a: 'dog', b: 'food' }, { a: 'food', b: 'dog' }],
  ['array items', { a: ['dog', 'food'] }, { a: ['food', 'dog'] }],
  ['objects in an array', { a: [{ t: 'dog' }, { t: 'food' }] }, { a: [{ t: 'food' }, { t: 'dog' }] }],
])('forms no pair and no phrase across two %s', async (_, inOrder, reversed) => {
  const index = await indexOf([
    { id: 1, ...inOrder },
    { id: 2, ...reversed },
  ]);
  const { hits } = await index.search('dog food');
  expect(hits[0].score).toBe(hits[1].score);
  expect(await found(index, '"dog food"', { syntax: true })).toEqual([]);
});

it('forms no pair of characters across two array items', async () => {
  const { hits } = await (
    await indexOf([
      { id: 1, a: ['東', '京'] },
      { id: 2, a: ['京', '東'] },
    ])
  ).search('東京');
  expect(hits[0].score).toBe(hits[1].score);
});
