import { expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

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
