import { expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

const lamp = { id: 1, name: 'lamp', text: 'brass' };

it.each([{}, { fields: ['name', 'text'] }])('refuses a hit that lacks a searched field, under %j', async (options) => {
  const index = await indexOf([lamp], { ...options, store: ['id', 'name'] });
  const [{ document }] = (await index.search('brass')).hits;
  expect(document).toEqual({ id: 1, name: 'lamp' });
  await expectFailure(() => index.add(document), 'INVALID_DOCUMENT', /read without "text"/);
  expect(await found(index, 'brass')).toEqual([1]);
  expect(await index.add(Object.assign(document, { text: 'steel' }))).toMatchObject({ replaced: 1 });
});

it.each([[true], [['id', 'name', 'text']]])('takes back a whole hit, with store %j', async (store) => {
  const index = await indexOf([lamp], { store });
  const [{ document }] = (await index.search('brass')).hits;
  expect(await index.add(document)).toMatchObject({ replaced: 1 });
});
