import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createIndex } from '../../src/index.js';
import { client, contractRuns, emptyIndex, indexOf } from '../support/backend.js';
import { collect, expectFailure, found } from '../support/index.js';
import * as tenants from '../support/tenants.js';

const filterable = { tenant: 'keyword', level: 'number' };
const TWO_TENANTS = [
  { id: 1, tenant: 'a', level: 1, text: 'invoice' },
  { id: 2, tenant: 'a', level: 5, text: 'kettle' },
  { id: 3, tenant: 'b', level: 9, text: 'invoce Zyntrexa' },
];
const twoTenants = (options = {}) => indexOf(TWO_TENANTS, { filterable, ...options });
const everything = (index) => collect(index.documents());

it('answers as an index of only its own documents does, whatever the options', async () => {
  const searches = fc.array(fc.tuple(tenants.queries, tenants.searchOptions), { minLength: 12, maxLength: 12 });
  const seen = { hits: 0, corrections: 0 };
  await fc.assert(
    fc.asyncProperty(tenants.documents, tenants.scopes, searches, async (documents, [filters, passes], asked) => {
      const [index, alone] = [await emptyIndex(tenants.OPTIONS), createIndex(tenants.OPTIONS)];
      for (const part of [documents.slice(0, 7), documents.slice(7)]) {
        await index.add(part);
        await index.commit();
      }
      await alone.add(documents.filter(passes));
      const scope = filters.reduce((outer, filter) => outer.scope(filter), index);
      expect(await everything(scope)).toEqual(await everything(alone));
      for (const { id } of documents.slice(0, 3)) expect(await scope.get(id)).toEqual(await alone.get(id));
      for (const [query, chosen] of asked) {
        const options = { ...chosen, limit: 50, count: true, corrections: true, highlight: true, explain: !client };
        const [actual, expected] = [await scope.search(query, options), await alone.search(query, options)];
        expect(tenants.unweighted(actual, options), query).toEqual(tenants.unweighted(expected, options));
        seen.hits += expected.hits.length;
        seen.corrections += expected.corrections.length;
        if (client) continue;
        expect([scope.searchSync(query, options), ...(await scope.searchMany([query], options))]).toEqual([
          actual,
          actual,
        ]);
        for (const call of ['suggest', 'didYouMean'])
          expect(await scope[call](query, { where: chosen.where })).toEqual(
            await alone[call](query, { where: chosen.where }),
          );
      }
    }),
    contractRuns(client ? 80 : 40),
  );
  expect(Math.min(seen.hits, seen.corrections)).toBeGreaterThan(10);
});

describe('reading', () => {
  it("corrects a word that only another tenant has, and never to another tenant's word", async () => {
    const scope = (await twoTenants()).scope({ tenant: 'a' });
    expect(await scope.search('invoce zintreksa', { corrections: true })).toMatchObject({
      hits: [{ id: 1 }],
      corrections: [{ word: 'invoce', searched: 'invoice' }],
    });
  });

  it('keeps an access rule on a field whose own filter is excluded', async () => {
    const scope = (await twoTenants()).scope({ level: { lte: 5 } });
    const own = { level: { excludeOwnFilter: true } };
    const { facets, stats } = await scope.search('', { where: { level: 1 }, facets: own, stats: own });
    expect([facets.level.map(({ value }) => value), stats.level]).toEqual([[1, 5], { min: 1, max: 5 }]);
  });

  it('tells a word that starts only words outside from one that starts its own', async () => {
    const outside = Array.from({ length: 300 }, (_, at) => ({
      id: at,
      tenant: 'b',
      text: `kettel${at} kettel${at + 1}`,
    }));
    const index = await indexOf([...outside, { id: 'own', tenant: 'a', text: 'kettle' }], { filterable });
    expect(await found(index.scope({ tenant: 'a' }), 'kettel', { prefix: true })).toEqual(['own']);
  });

  it.each([
    {},
    { and: [] },
    { or: [{ tenant: 'a' }, {}] },
    { not: { tenant: { in: [] } } },
    { tenant: undefined },
    undefined,
    'a',
  ])('refuses the filter %j', async (where) => {
    const index = await twoTenants();
    for (const outer of [index, index.scope({ tenant: 'a' })])
      await expectFailure(() => outer.scope(where), 'INVALID_QUERY');
  });

  it('has no member that reaches the whole index', async () => {
    const scope = (await twoTenants()).scope({ tenant: 'a' });
    for (const name of [
      'commit',
      'close',
      'alter',
      'upgrade',
      'compact',
      'export',
      'backup',
      'info',
      'size',
      'metadata',
    ])
      expect(name in scope, name).toBe(false);
  });

  it("names none of another tenant's keys in an error", async () => {
    const documents = [TWO_TENANTS[0], { id: 9, tenant: 'b', notes: { 'alice@example.com': 'x' } }];
    const index = await indexOf(documents, { filterable, store: ['text'] });
    const where = { tenant: 'a' };
    for (const search of [
      (options) => index.scope(where).search('invoice', options),
      (options) => index.search('invoice', { where, ...options }),
    ]) {
      await expectFailure(() => search({ fields: ['id'] }), 'INVALID_QUERY', /^(?!.*alice)/);
      expect(Object.keys((await search({ highlight: true })).hits[0].highlights)).toEqual(['text']);
    }
  });
});

describe('writing', () => {
  const others = (count) => Array.from({ length: count }, (_, at) => ({ id: 100 + at, tenant: 'a', text: 'filler' }));

  it.each([
    ['one that would not pass', { id: 7, tenant: 'b' }, /\(id 7\) does not pass/],
    ['one with no tenant', { id: 7 }, /\(id 7\) does not pass/],
    ['the id of one outside', { id: 3, tenant: 'a' }, /\(id 3\) has the id of a document outside the scope/],
  ])('refuses %s, and adds nothing', async (_, document, message) => {
    const index = await twoTenants();
    const scope = index.scope({ tenant: 'a' });
    for (const count of [0, 2, 9000]) {
      const position = new RegExp(`position ${count} ${message.source}`);
      await expectFailure(() => scope.add([...others(count), document]), 'INVALID_DOCUMENT', position);
    }
    async function* stream() {
      yield document;
    }
    await expectFailure(() => scope.add(stream()), 'INVALID_DOCUMENT', message);
    expect(await everything(index)).toEqual(TWO_TENANTS);
  });

  it('guards a document that has only just been written', async () => {
    const index = await emptyIndex({ filterable });
    const [a, b] = ['a', 'b'].map((tenant) => index.scope({ tenant }));
    expect(await a.add({ id: 1, tenant: 'a' })).toEqual({ added: 1, replaced: 0, removed: 0 });
    await expectFailure(() => b.add({ id: 1, tenant: 'b' }), 'INVALID_DOCUMENT');
    expect(await a.add({ id: 1, tenant: 'a', level: 2 })).toEqual({ added: 0, replaced: 1, removed: 0 });
    expect([await b.get(1), await b.remove(1), await a.get(1)]).toEqual([
      undefined,
      0,
      { id: 1, tenant: 'a', level: 2 },
    ]);
  });

  it('replaces and removes only its own', async () => {
    const index = await twoTenants();
    const scope = index.scope({ tenant: 'a' });
    expect(await scope.add({ id: 4, tenant: 'a' }, { replace: { level: { gt: 2 } } })).toMatchObject({ removed: 1 });
    expect(await scope.add([{ id: 5, tenant: 'a' }, ...others(2)], { replace: 'all' })).toEqual({
      added: 3,
      replaced: 0,
      removed: 2,
    });
    expect([await scope.remove([3, 5, 99]), await scope.remove({ where: {} })]).toEqual([1, 2]);
    expect(await everything(index)).toEqual([TWO_TENANTS[2]]);
  });

  it('patches only its own, and lets none leave', async () => {
    const index = await twoTenants();
    const scope = index.scope({ tenant: 'a' });
    const first = { id: 2, level: 6 };
    await expectFailure(
      () => scope.update([first, { id: 3, tenant: 'a' }]),
      'INVALID_DOCUMENT',
      /patch at position 1 \(id 3\)/,
    );
    for (const tenant of ['b', null])
      await expectFailure(
        () => scope.update([first, { id: 1, tenant }]),
        'INVALID_DOCUMENT',
        /position 1 \(id 1\) does not pass/,
      );
    expect(await everything(index)).toEqual(TWO_TENANTS);
    expect(await scope.update([first, { id: 8, level: 1 }])).toEqual({ updated: 1, missing: [8] });
    expect(await scope.get(2)).toEqual({ ...TWO_TENANTS[1], level: 6 });
  });
});

describe('where, with no scope', () => {
  it('reports only corrections that a document under it has', async () => {
    const documents = [
      ...TWO_TENANTS,
      { id: 4, tenant: 'b', text: 'kettle settle settle' },
      { id: 5, tenant: 'b', text: 'settle stainless steel' },
      { id: 6, tenant: 'b', text: 'settle steal' },
    ];
    const index = await indexOf(documents, { filterable });
    const reported = async (query, tenant, options = {}) =>
      (await index.search(query, { where: { tenant }, corrections: true, ...options })).corrections.map(
        ({ searched }) => searched,
      );
    for (const [query, options, inA, inB] of [
      ['zintreksa', {}, [], ['zyntrexa']],
      ['zymtre', { prefix: true }, [], ['zyntrexa']],
      ['stainless steal', { match: 'all' }, [], ['steel']],
      ['vettle', {}, ['kettle'], ['settle']],
    ])
      expect([await reported(query, 'a', options), await reported(query, 'b', options)], query).toEqual([inA, inB]);
  });

  it.skipIf(client)('explains a hit by nothing that only other documents have', async () => {
    const index = await indexOf(
      [
        { id: 1, tenant: 'a', text: 'ice cream' },
        { id: 2, tenant: 'b', text: 'icecream' },
      ],
      { filterable },
    );
    const [hit] = (await index.search('ice cream', { where: { tenant: 'a' }, explain: true })).hits;
    expect(hit.explanation.map(({ word }) => word)).toEqual(['ice', 'cream']);
  });

  it('refuses, under replace, to overwrite a document outside the filter', async () => {
    const index = await twoTenants();
    const replace = { tenant: 'b' };
    await expectFailure(
      () =>
        index.add(
          [
            { id: 4, tenant: 'b' },
            { id: 1, tenant: 'b' },
          ],
          { replace },
        ),
      'INVALID_DOCUMENT',
      /position 1 \(id 1\).*outside the filter of replace/,
    );
    expect(await everything(index)).toEqual(TWO_TENANTS);
    // A write may overwrite its own documents, wherever they lie.
    const twice = Array.from({ length: 8200 }, (_, at) => ({ id: 10 + (at % 8195), tenant: 'c' }));
    expect(await index.add(twice, { replace })).toEqual({ added: 8195, replaced: 5, removed: 1 });
    expect(await index.add({ id: 1, tenant: 'b' }, { replace: 'all' })).toMatchObject({ replaced: 1 });
  });
});
