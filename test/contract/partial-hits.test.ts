import { expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

const lamp = { id: 1, name: 'lamp', text: 'brass' };

it.each([{}, { fields: ['name', 'text'] }])('refuses a hit that lacks a searched field, under %j', async (options) => {
  const index = await indexOf([lamp], { ...options, store: ['id', 'name'] });
  const [{ document }] = (await index.search('brass')).hits;
  expect(document).toEqual({ id: 1, name: 'lamp' });
  await expectFailure(() => index.add(document), 'INVALID_DOCUMENT', /read without ("text"|some field)/);
  expect(await found(index, 'brass')).toEqual([1]);
  expect(await index.add(Object.assign(document, { text: 'steel' }))).toMatchObject({ replaced: 1 });
});

it.each([[true], [['id', 'name', 'text']]])('takes back a whole hit, with store %j', async (store) => {
  const index = await indexOf([lamp], { store });
  const [{ document }] = (await index.search('brass')).hits;
  expect(await index.add(document)).toMatchObject({ replaced: 1 });
});

it('refuses a selected hit as a document or a patch, if that would lose what select left out', async () => {
  const whole = { id: 1, name: 'lamp', cost: 4, reviews: [{ text: 'bright', email: 'ann@kiln.example' }] };
  const index = await indexOf([whole], { fields: ['name', 'reviews.text'] });
  const partOf = async (...select) => (await index.search('lamp', { select: ['id', ...select] })).hits[0].document;
  await expectFailure(async () => index.add(await partOf('name', 'reviews')), 'INVALID_DOCUMENT', /"cost"/);
  await expectFailure(async () => index.update(await partOf('reviews.text')), 'INVALID_DOCUMENT', /"reviews.email"/);
  await index.update(Object.assign(await partOf('name', 'reviews'), { name: 'desk lamp' }));
  expect(await index.get(1)).toEqual({ ...whole, name: 'desk lamp' });
});

it('tells a scope nothing of the fields of other documents', async () => {
  const documents = [
    { id: 1, tenant: 'a', name: 'lamp', salary: 1 },
    { id: 2, tenant: 'b', name: 'rug', salary: 2 },
    { id: 3, tenant: 'b', name: 'mat', notes: { 'ann@kiln.example': 'late' } },
  ];
  const index = await indexOf(documents, {
    filterable: { tenant: 'keyword' },
    store: ['id', 'tenant', 'name', 'salary'],
  });
  const scope = index.scope({ tenant: 'a' });
  const errorUnder = async (id) => {
    const [{ document }] = (await scope.search('lamp', { select: ['id', 'tenant', 'name'] })).hits;
    const error = await scope.add(Object.assign(document, { id })).catch((caught) => caught);
    return error.message.replace(`(id ${id})`, '');
  };
  expect(await errorUnder(2)).toBe(await errorUnder(3));
  expect(await errorUnder(4)).not.toMatch(/notes|ann/);
});
