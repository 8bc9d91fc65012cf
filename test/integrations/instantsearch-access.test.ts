// What a stranger can reach through a search handler.
import { expect, it } from 'vitest';
import { createSearchClient, createSearchHandler } from '../../src/integrations/instantsearch/index.js';
import { expectFailure, indexOf } from '../support/index.js';

const OPEN = { select: 'all', filterable: 'all' };
const DOCUMENTS = [
  { id: 1, tenant: 'a', title: 'invoice', secret: 'hunter', owner: { name: 'Ann', phone: '555' }, cost: 3 },
  { id: 2, tenant: 'b', title: 'invoce', secret: 'swordfish', cost: 9 },
];
const records = (options = {}) => indexOf(DOCUMENTS, { filterable: { tenant: 'keyword', cost: 'number' }, ...options });

async function ask(handle, params, indexName = 'records') {
  const body = JSON.stringify({ requests: [{ indexName, params }] });
  const response = await handle(new Request('http://shop.test/search', { method: 'POST', body }));
  const { results, message } = await response.json();
  return { status: response.status, message, ...results?.[0] };
}

it.each([
  [undefined, /select of the index "records"/],
  [{ filterable: [] }, /select of the index "records"/],
  [{ select: ['title'] }, /filterable of the index "records"/],
  [{ ...OPEN, select: '*' }, /select/],
  [{ ...OPEN, filterable: 'cost' }, /filterable/],
  [{ filterable: [], select: ['id'] }, /search.fields/],
  [{ filterable: [], search: { select: ['title'] } }, /select beside search/],
])('is not made from the options %j', async (options, message) => {
  const index = await records();
  await expectFailure(() => createSearchHandler({ records: index }, options), 'INVALID_OPTION', message);
});

it('takes select and filterable for all indexes or for one', async () => {
  const [index, bare, partial] = [await records(), await records({ store: false }), await records({ store: ['cost'] })];
  const handle = createSearchHandler(
    {
      records: index,
      own: { index, select: ['cost'], filterable: 'all' },
      none: { index, select: [], search: { fields: ['title'] } },
      bare,
      partial,
    },
    { select: ['title'], filterable: [] },
  );
  const keysIn = async (name) => {
    const { _highlightResult, _snippetResult, objectID, ...rest } = (await ask(handle, {}, name)).hits[0];
    return Object.keys({ ...rest, ..._highlightResult });
  };
  expect(await Promise.all(['records', 'own', 'none', 'bare', 'partial'].map(keysIn))).toEqual([
    ['title'],
    ['cost'],
    [],
    [],
    [],
  ]);
  expect((await ask(handle, { filters: 'cost > 5' })).status).toBe(400);
  expect((await ask(handle, { filters: 'cost > 5' }, 'own')).nbHits).toBe(1);
});

it.each([
  [{ attributesToRetrieve: ['*', '-secret'] }, /secret|hunter/],
  [{ attributesToRetrieve: ['*', '-owner.phone'] }, /phone|555/],
  [{ attributesToRetrieve: ['title', 'owner', '-owner'] }, /owner|Ann/],
  [{ attributesToRetrieve: ['title'] }, /secret|hunter|owner/],
  [{ attributesToRetrieve: ['title'], attributesToHighlight: ['secret'] }, /secret|hunter/],
  [{ attributesToRetrieve: ['title'], attributesToSnippet: ['*:5'] }, /secret|hunter/],
  [{ attributesToRetrieve: ['*', '-secret'], attributesToSnippet: ['secret'] }, /secret|hunter/],
])('sends nothing that %j leaves out', async (params, hidden) => {
  const { hits } = await ask(createSearchHandler({ records: await records() }, OPEN), { query: 'hunter', ...params });
  expect(hits[0].title).toBe('invoice');
  expect(JSON.stringify(hits)).not.toMatch(hidden);
});

it('sends the snippet of a named field in place of the field', async () => {
  const params = { query: 'hunter', attributesToRetrieve: [], attributesToSnippet: ['secret'] };
  const [hit] = (await ask(createSearchHandler({ records: await records() }, OPEN), params)).hits;
  expect([hit.secret, hit._snippetResult.secret.value]).toEqual([undefined, '<em>hunter</em>']);
});

it("corrects a word by the tenant's own documents", async () => {
  const index = await records();
  const where = { tenant: 'a' };
  const handlers = [
    createSearchHandler({ records: index }, { ...OPEN, where }),
    createSearchHandler({ records: index }, { ...OPEN, where: () => where }),
    createSearchHandler({ records: { index, where } }, OPEN),
    createSearchHandler({ records: index.scope(where) }, OPEN),
  ];
  for (const handle of handlers)
    expect(await ask(handle, { query: 'invoce ', facets: ['*'] })).toMatchObject({
      hits: [{ id: 1 }],
      facets: { tenant: { a: 1 } },
    });
});

it.each([{}, { and: [] }, { or: [{ tenant: 'a' }, {}] }])(
  'fails, and serves no one, under the filter %j',
  async (where) => {
    const errors = [];
    const handle = createSearchHandler(
      { records: await records() },
      { ...OPEN, where: () => where, onError: (error) => errors.push(error) },
    );
    expect(await ask(handle, {})).toEqual({ status: 500, message: 'The search failed' });
    expect(errors).toMatchObject([{ code: 'INVALID_OPTION' }]);
  },
);

it("serves every document where the owner's function says so", async () => {
  expect(
    (await ask(createSearchHandler({ records: await records() }, { ...OPEN, where: () => 'all' }), {})).nbHits,
  ).toBe(2);
});

it("keeps the owner's filter on an index that has only search", async () => {
  const index = await records();
  const own = { search: (query, options) => index.search(query, options) };
  const client = createSearchClient({ records: own }, { where: { tenant: 'b' } });
  expect((await client.search([{ indexName: 'records' }])).results[0].hits).toMatchObject([{ id: 2 }]);
});

it('refuses a long query', async () => {
  const index = await records();
  const handle = createSearchHandler({ records: index }, OPEN);
  expect((await ask(handle, { query: 'a '.repeat(256) })).status).toBe(200);
  expect(await ask(handle, { query: 'a'.repeat(513) })).toMatchObject({
    status: 400,
    message: expect.stringContaining('513 characters'),
  });
  const generous = createSearchHandler({ records: index }, { ...OPEN, maxQueryLength: 600 });
  expect((await ask(generous, { query: 'a'.repeat(513) })).status).toBe(200);
});

it('matches a stranger’s words only against fields that the owner chose to show or to search', async () => {
  const rules = { select: ['id', 'title', 'owner'], filterable: [] };
  const countsIn = (index, more) => {
    const handle = createSearchHandler({ records: index }, { ...rules, ...more });
    return Promise.all(['hunt', 'ann'].map(async (query) => (await ask(handle, { query })).nbHits));
  };
  expect(await countsIn(await records())).toEqual([0, 1]);
  expect(await countsIn(await records(), { search: { fields: ['secret'] } })).toEqual([1, 0]);
  expect(await countsIn(await records({ fields: ['title', 'secret'] }))).toEqual([1, 0]);
});
