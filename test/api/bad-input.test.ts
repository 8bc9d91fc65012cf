import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createEncoder, createIndex, NumenError, snippet } from '../../src/index.js';
import { collect, expectFailure, found, indexOf, seeded } from '../support/index.js';
import { anyString } from '../support/texts.js';

it.each([
  [{ feilds: ['a'] }, /"feilds" is not an option.*fields/],
  [{ fields: [] }, /fields/],
  [{ fields: { a: -1 } }, /fields\.a/],
  [{ profile: 'poem' }, /profile.*'text', 'paper'/],
  [{ dimension: 512 }, /dimension/],
  [{ profile: 'paper', dimension: 1.5 }, /dimension/],
  [{ ngrams: { 0: 1 } }, /ngrams/],
  [{ threads: 0 }, /threads/],
  [{ store: 'yes' }, /store/],
  [{ engine: 'gpu' }, /engine/],
  [{ filterable: { a: 'text' } }, /filterable\.a.*'keyword'/],
])('refuses the index option %j', (options, message) =>
  expectFailure(() => createIndex(options), 'INVALID_OPTION', message),
);

it.each([{ limit: -1 }, { offset: 0.5 }, { match: 'some' }, { prefix: 1 }, { signal: {} }, { limt: 1 }])(
  'refuses the search option %j',
  (options) => expectFailure(() => createIndex().search('a', options), 'INVALID_OPTION', Object.keys(options)[0]),
);

it.each([{ match: 'all' }, { prefix: true }, { syntax: true }])('refuses %j under paper', (options) =>
  expectFailure(() => createIndex({ profile: 'paper' }).search('a', options), 'INVALID_OPTION', /paper/),
);

const cycle = { id: 9 };
cycle.self = cycle;

it.each([
  ['no id', { text: 'a' }, 'INVALID_DOCUMENT'],
  ['a fraction as id', { id: 1.5 }, 'INVALID_DOCUMENT'],
  ['an unsafe id', { id: 2 ** 53 }, 'INVALID_DOCUMENT'],
  ['null', null, 'INVALID_DOCUMENT'],
  ['a cycle', cycle, 'INVALID_DOCUMENT'],
  ['a bigint to store', { id: 9, size: 1n }, 'INVALID_DOCUMENT'],
  ['a wrong filter value', { id: 9, price: '5' }, 'INVALID_DOCUMENT'],
  ['too much text', { id: 9, text: 'a'.repeat(2 ** 25 + 1) }, 'LIMIT_EXCEEDED'],
])('names the position of a document with %s, and changes nothing', async (_, bad, code) => {
  const index = await indexOf(['kept'], { filterable: { price: 'number' } });
  for (const count of [1, 1000]) {
    const good = Array.from({ length: count }, (_, id) => ({ id, text: 'lost', other: 'field' }));
    await expectFailure(() => index.add([...good, bad]), code, `position ${count}`);
    expect(await collect(index.documents())).toEqual([{ id: 0, text: 'kept' }]);
    expect([await found(index, 'lost'), index.info().fields]).toEqual([[], ['text']]);
  }
});

it('takes a document of 16 MiB', async () => {
  const index = await indexOf([`${'filler words '.repeat(2 ** 24 / 13)}needle`], { store: false });
  expect(await found(index, 'needle')).toEqual([0]);
});

it('takes any string as a query, up to the limit', async () => {
  const index = await indexOf(['some text']);
  const options = fc.record({
    syntax: fc.boolean(),
    prefix: fc.boolean(),
    highlight: fc.boolean(),
    explain: fc.boolean(),
  });
  const query = fc
    .array(fc.oneof(anyString, fc.constantFrom('"', '-', ' ', 'text', '\\', '*')))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(query, options, (text, how) => index.searchSync(text, how).hits.length <= 1),
    seeded(500),
  );
  expect(await found(index, 'text '.repeat(1024))).toEqual([0]);
  expect(await found(index, 'text '.repeat(1025))).toEqual([0]);
  await expectFailure(() => index.suggest('text '.repeat(1025)), 'LIMIT_EXCEEDED', /1024/);
  await expectFailure(() => index.search('a'.repeat(1e7)), 'LIMIT_EXCEEDED', /4194304/);
});

it('answers any JavaScript value with a result or a NumenError', async () => {
  const keys = 'id text where limit fields sort facets store ngrams filterable replace metadata in or price'.split(' ');
  const value = fc.anything({
    key: fc.constantFrom(...keys, '__proto__', 'length'),
    maxDepth: 3,
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    withNullPrototype: true,
    withSparseArray: true,
    withBoxedValues: true,
  });
  const property = fc.asyncProperty(value, value, async (a, b) => {
    const index = await indexOf(['some text'], { filterable: { price: 'number' } });
    const methods = ['add', 'remove', 'get', 'search', 'searchMany', 'commit', 'suggest', 'didYouMean'];
    const calls = [
      ...methods.map((method) => () => index[method](a, b)),
      () => index.search('text', a),
      () => index.add({ id: 1, text: a, price: b }),
      () => createIndex(a),
      () => createEncoder(a).sparse(b),
      () => snippet(a, 'text', b),
    ];
    for (const call of calls) await (async () => call())().catch((error) => expect(error).toBeInstanceOf(NumenError));
  });
  await fc.assert(property, seeded(300));
});
