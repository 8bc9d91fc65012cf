// What only an embedded index's scopes do. test/contract has the rest.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createIndex, createVectorIndex, openIndex } from '../../src/index.js';
import { collect, expectFailure, found, indexOf, seeded, temporaryFolder } from '../support/index.js';
import * as tenants from '../support/tenants.js';

const filterable = { tenant: 'keyword' };
const ofTenants = (count) => Array.from({ length: count }, (_, id) => ({ id, tenant: `t${id % 40}`, text: 'kettle' }));

it('finds by meaning, and by the evidence of words, as an index of its own documents does', async () => {
  const vectorOf = (text) => [1 + (text.length % 5), text.length % 3, text.charCodeAt(0) % 4];
  const options = {
    ...tenants.OPTIONS,
    embedder: { id: 'x', dimension: 3, embed: async (texts) => texts.map(vectorOf) },
  };
  const modes = fc.record({
    mode: fc.constantFrom('hybrid', 'semantic'),
    minSimilarity: fc.constantFrom(undefined, 0.9, 0.999),
  });
  const searches = fc.array(fc.tuple(tenants.queries, tenants.searchOptions, modes), { minLength: 10, maxLength: 10 });
  await fc.assert(
    fc.asyncProperty(tenants.documents, tenants.scopes, searches, async (documents, [filters, passes], asked) => {
      const [index, alone] = [await indexOf(documents, options), await indexOf(documents.filter(passes), options)];
      const scope = filters.reduce((outer, filter) => outer.scope(filter), index);
      for (const { id } of documents) expect(await scope.vectorOf(id)).toEqual(await alone.vectorOf(id));
      for (const [query, chosen, mode] of asked) {
        const all = { ...chosen, ...mode, boost: undefined, limit: 50, count: true, highlight: true };
        const [actual, expected] = [await scope.search(query, all), await alone.search(query, all)];
        expect(tenants.unweighted(actual, all), query).toEqual(tenants.unweighted(expected, all));
      }
    }),
    seeded(30),
  );
});

it('goes by its own language, among many documents in another', async () => {
  const english = ['the vitamin oil', 'a bottle of vitamin e oil and a lid'].map((text, id) => ({
    id,
    text,
    tenant: 'a',
  }));
  const italian = Array.from({ length: 300 }, (_, at) => ({
    id: 10 + at,
    tenant: 'b',
    text: 'il sale e il pepe della casa di gli',
  }));
  const index = await indexOf([...english, ...italian], { filterable });
  expect(await found(index.scope({ tenant: 'a' }), 'vitamin e oil', { match: 'all' })).toEqual([1]);
});

it('follows writes, merges, alter and a refresh, with many scopes in use', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder, { filterable });
  await using reader = await openIndex(folder, { readOnly: true });
  const scopes = [index, reader].map((whole) =>
    Array.from({ length: 40 }, (_, at) => whole.scope({ tenant: `t${at}` })),
  );
  const expectTotals = async (total) => {
    await index.commit();
    await reader.refresh();
    const results = await Promise.all(
      scopes.flat().map((scope) => scope.search('ketle', { count: true, distinct: 'tenant', facets: ['tenant'] })),
    );
    expect(results.map(({ facets }) => facets.tenant.map(({ value }) => value))).toEqual(
      scopes.flat().map((_, at) => [`t${at % 40}`]),
    );
    for (const scope of scopes.flat()) expect(scope.searchSync('kettle', { count: true }).total).toBe(total);
  };
  await index.add(ofTenants(80));
  await expectTotals(2);
  await index.add(ofTenants(120));
  await index.compact();
  await expectTotals(3);
  // The new field comes before the old, which so changes its position.
  await index.alter({ filterable: { ...filterable, colour: 'keyword' } });
  await expectTotals(3);
  await expectFailure(() => scopes[0][0].add({ id: 1, tenant: 't0' }), 'INVALID_DOCUMENT');
  await index.alter({ filterable: { colour: 'keyword' } });
  await expectFailure(() => scopes[0][0].search(''), 'INVALID_QUERY', /"tenant"/);
  await expectFailure(() => scopes[0][0].remove(0), 'INVALID_QUERY', /"tenant"/);
  await expectFailure(() => scopes[1][0].remove(0), 'INDEX_READ_ONLY');
});

it('checks each write against the ones called before it', async () => {
  const index = createIndex({ filterable });
  const [a, b] = ['a', 'b'].map((tenant) => index.scope({ tenant }));
  async function* slowly() {
    yield { id: 1, tenant: 'a' };
  }
  const outcomes = await Promise.allSettled([
    a.add(slowly()),
    b.add({ id: 1, tenant: 'b' }),
    b.remove(1),
    a.remove(1),
    b.add({ id: 1, tenant: 'b' }),
  ]);
  expect(outcomes.map(({ value, reason }) => reason?.code ?? value.added ?? value)).toEqual([
    1,
    'INVALID_DOCUMENT',
    0,
    1,
    1,
  ]);
});

it('gains no field from a document that it refuses', async () => {
  const index = createIndex({ filterable });
  await expectFailure(() => index.scope({ tenant: 'a' }).add({ id: 1, tenant: 'b', note: 'x' }), 'INVALID_DOCUMENT');
  expect(index.info().fields).toEqual([]);
});

it('ends with its index', async () => {
  const index = await indexOf(ofTenants(2), { filterable });
  const scope = index.scope({ tenant: 't0' });
  await index.close();
  for (const call of [
    () => scope.search(''),
    () => scope.get(0),
    () => scope.remove(0),
    () => collect(scope.documents()),
    () => scope.scope({ tenant: 't0' }),
  ])
    await expectFailure(call, 'INDEX_CLOSED');
});

it('walls off the items of an index of vectors', async () => {
  const index = createVectorIndex({ dimension: 2, filterable });
  await index.add(['a', 'b'].map((tenant, id) => ({ id, tenant, vector: [1, id] })));
  const scope = index.scope({ tenant: 'a' });
  expect([await found(scope, [0, 1]), await scope.get(1), await scope.remove(1)]).toEqual([[0], undefined, 0]);
  await expectFailure(() => scope.add({ id: 1, tenant: 'a', vector: [1, 0] }), 'INVALID_DOCUMENT');
});

it('reranks, whatever unstored keys other documents have', async () => {
  const documents = [
    { id: 1, tenant: 'a', text: 'kettle' },
    { id: 2, tenant: 'b', text: 'kettle', notes: 'private' },
  ];
  const index = await indexOf(documents, { filterable, store: ['id', 'tenant', 'text'] });
  const reranker = { score: async (_, texts) => texts.map(() => 7) };
  const { hits } = await index.scope({ tenant: 'a' }).search('kettle', { rerank: { reranker } });
  expect(hits).toMatchObject([{ id: 1, score: 7 }]);
});

it('tests the latest small writes without making a segment of each', async () => {
  const index = createIndex({ filterable });
  const [a, b] = ['a', 'b'].map((tenant) => index.scope({ tenant }));
  for (const id of [1, 2, 1, 2]) {
    await a.add({ id, tenant: 'a' });
    expect([await a.get(id), await b.get(id), await b.remove(id)]).toEqual([{ id, tenant: 'a' }, undefined, 0]);
    await expectFailure(() => b.add({ id, tenant: 'b' }), 'INVALID_DOCUMENT', /outside the scope/);
  }
  expect(index.info().segments).toHaveLength(1);
});
