import { describe, expect, it } from 'vitest';
import { createSearchClient, createSearchHandler } from '../../src/integrations/instantsearch/index.js';
import { expectFailure, indexOf } from '../support/index.js';

const DOCUMENTS = Array.from({ length: 300 }, (_, id) => ({
  id,
  title: `${['brass lamp', 'oak table', 'steel kettle'][id % 3]} <b>${id}</b>`,
  tenant: id % 2 === 0 ? 'even' : 'odd',
  brand: ['Acme', 'Bolt: Sons', '-Minus', 'Émile', '__proto__'][id % 5],
  price: id % 40,
  inStock: id % 7 > 0,
  cost: id,
}));
const filterable = { tenant: 'keyword', brand: 'keyword', price: 'number', inStock: 'boolean', cost: 'number' };
const shop = () => indexOf(DOCUMENTS, { fields: ['title'], filterable });

const URL = 'http://shop.test/search';
const through = (handle, headers) =>
  createSearchClient(URL, { headers, fetch: (url, init) => handle(new Request(url, init)) });
const OPEN = { select: 'all', filterable: 'all' };
const ask = async (client, params, indexName = 'products') => (await client.search([{ indexName, params }])).results[0];

describe.each([
  ['in the same program', (products, options) => createSearchClient({ products }, options)],
  ['through a handler', (products, options) => through(createSearchHandler({ products }, { ...OPEN, ...options }))],
])('a search client %s', (_, clientOf) => {
  it.each([
    [
      { facetFilters: [['brand:Acme', 'brand:Bolt: Sons'], 'inStock:true'] },
      ({ brand, inStock }) => /^[AB]/.test(brand) && inStock,
    ],
    [{ facetFilters: ['brand:-Acme', 'price:3'] }, ({ brand, price }) => brand !== 'Acme' && price === 3],
    [{ facetFilters: ['brand:\\-Minus'] }, ({ brand }) => brand === '-Minus'],
    [{ facetFilters: ['price:cheap'] }, () => false],
    [{ facetFilters: [['brand:aCME', 'brand:émile', 'brand:bolt']] }, ({ brand }) => /^[AÉ]/.test(brand)],
    [{ filters: 'objectID:7 OR objectID:"12" OR objectID:013', facetFilters: ['objectID:-12'] }, ({ id }) => id === 7],
    [
      { numericFilters: ['price>=5', 'price<8', ['cost=5', 'cost>200']] },
      ({ price, cost }) => price >= 5 && price < 8 && (cost === 5 || cost > 200),
    ],
    [
      { filters: 'price:1 TO 2 AND (NOT inStock:true OR brand:"Bolt: Sons")' },
      ({ price, inStock, brand }) => [1, 2].includes(price) && (!inStock || brand === 'Bolt: Sons'),
    ],
    [{ query: 'ketle st', filters: 'price != 0' }, ({ title, price }) => title.includes('kettle') && price !== 0],
  ])('filters and counts by %j', async (params, passes) => {
    const expected = DOCUMENTS.filter(passes);
    const result = await ask(clientOf(await shop(), { maxHitsPerPage: 300 }), {
      ...params,
      hitsPerPage: 300,
      facets: ['brand'],
    });
    expect(result.hits.map(({ objectID }) => objectID).sort()).toEqual(expected.map(({ id }) => String(id)).sort());
    const brands = [...new Set(expected.map(({ brand }) => brand))];
    const counts = brands.map((name) => [name, expected.filter(({ brand }) => brand === name).length]);
    expect(Object.entries(result.facets.brand ?? {}).sort()).toEqual(counts.sort());
  });

  it('sorts, pages and gives the range of a number', async () => {
    const result = await ask(
      clientOf(await shop()),
      { page: 2, hitsPerPage: 7, facets: ['price'] },
      'products:cost:desc',
    );
    expect(result).toMatchObject({ nbHits: 300, nbPages: 43, page: 2, facets_stats: { price: { min: 0, max: 39 } } });
    expect(result.hits.map(({ cost }) => cost)).toEqual([285, 284, 283, 282, 281, 280, 279]);
  });

  it('escapes the text of a highlight, unless InstantSearch.js is going to', async () => {
    const client = clientOf(await shop());
    const titleOf = async (params) =>
      (await ask(client, { query: 'lmap', filters: 'cost=3', ...params })).hits[0]._highlightResult.title.value;
    expect(await titleOf({})).toBe('brass <em>lamp</em> &lt;b&gt;3&lt;/b&gt;');
    const tags = { highlightPreTag: '__ais-highlight__', highlightPostTag: '__/ais-highlight__' };
    expect(await titleOf(tags)).toBe('brass __ais-highlight__lamp__/ais-highlight__ <b>3</b>');
  });

  it('searches around a place or inside boxes, where the client may filter by the point', async () => {
    const places = [
      { id: 'paris', _geoloc: { lat: 48.86, lng: 2.35 } },
      { id: 'london', _geoloc: { lat: 51.51, lng: -0.13 } },
      { id: 'fiji', _geoloc: { lat: -17, lng: -179 } },
      { id: 'nowhere' },
    ];
    const index = await indexOf(places, { filterable: { _geoloc: 'point', depot: 'point' } });
    for (const [params, ids] of [
      [{ aroundLatLng: '51, 0' }, ['london', 'paris', 'fiji']],
      [{ aroundLatLng: '51,0', aroundRadius: 100_000 }, ['london']],
      [{ aroundLatLng: '51,0', insideBoundingBox: '50,3,48,1' }, ['paris']],
      [
        {
          insideBoundingBox: [
            [48, 1, 50, 3],
            [0, 190, -20, 170],
          ],
        },
        ['paris', 'fiji'],
      ],
      [{ insideBoundingBox: '-10,-170,-20,175' }, ['fiji']],
      [{ insideBoundingBox: [[]], aroundLatLng: '' }, ['paris', 'london', 'fiji', 'nowhere']],
    ])
      expect((await ask(clientOf(index), params)).hits.map(({ objectID }) => objectID)).toEqual(ids);
    for (const [params, options] of [
      [{ aroundLatLng: '51,' }],
      [{ aroundLatLng: '91,0' }],
      [{ insideBoundingBox: '1,2,3' }],
      [{ insideBoundingBox: Array(9).fill([1, 2, 3, 4]) }],
      [{ aroundLatLng: '51,0' }, { filterable: [] }],
    ])
      await expectFailure(() => ask(clientOf(index, options), params), 'INVALID_QUERY');
  });

  it("gives a map the point that the client may read, and escapes a group's highlights", async () => {
    const index = await indexOf([{ id: 1, title: '<i>lamp', at: { lat: 1, lon: 2 } }], {
      filterable: { at: 'point', title: 'keyword' },
    });
    const search = { distinct: { field: 'title', limit: 1 } };
    const hitUnder = async (select) =>
      (await ask(clientOf(index, { select, search }), { query: 'lamp', highlightPreTag: '__ais-highlight__' })).hits[0];
    expect((await hitUnder('all'))._geoloc).toEqual({ lat: 1, lng: 2 });
    const hit = await hitUnder(['title']);
    expect([hit._geoloc, hit._group.hits[0]._highlightResult.title.value]).toEqual([
      undefined,
      '&lt;i&gt;<mark>lamp</mark>',
    ]);
  });

  it('searches the values of a facet', async () => {
    const params = { facetName: 'brand', facetQuery: 'em', query: 'lamp' };
    const [{ facetHits }] = await clientOf(await shop()).searchForFacetValues([{ indexName: 'products', params }]);
    expect(facetHits).toEqual([{ value: 'Émile', count: 20, highlighted: '<em>Ém</em>ile' }]);
  });

  it('lets no parameter widen where, or reach a hidden field', async () => {
    const client = clientOf(await shop(), {
      where: { tenant: 'even' },
      filterable: ['tenant', 'brand'],
      select: ['title'],
    });
    for (const params of [
      { filters: 'tenant:odd OR tenant:even' },
      { facetFilters: [['tenant:odd', 'tenant:even']] },
      {
        where: {},
        attributesToRetrieve: ['cost', '*'],
        attributesToHighlight: ['cost'],
        attributesToSnippet: ['cost'],
      },
    ]) {
      const result = await ask(client, { ...params, facets: ['*'] });
      expect([result.nbHits, result.facets.tenant]).toEqual([150, { even: 150 }]);
      expect(JSON.stringify(result)).not.toMatch(/cost|price/);
    }
    for (const params of [{ filters: 'cost>5' }, { facets: ['cost'] }, { facetName: 'cost' }])
      await expectFailure(() => ask(client, params), 'INVALID_QUERY', /cost/);
    await expectFailure(() => ask(client, {}, 'products:cost:asc'), 'INVALID_QUERY', /cost/);
  });

  it('bounds the size of a page, its depth, and the number of queries', async () => {
    const client = clientOf(await shop(), { maxHitsPerPage: 10, maxHits: 25, maxQueries: 2 });
    expect(await ask(client, { hitsPerPage: 1e6, page: 2 })).toMatchObject({ hits: { length: 5 }, nbPages: 3 });
    expect((await ask(client, { offset: 1e9, length: 1e9 })).hits).toEqual([]);
    await expect(client.search(Array(3).fill({ indexName: 'products' }))).rejects.toThrow(/limit is 2/);
  });

  it.each([
    { filters: 'brand:"Acme' },
    { filters: `${'('.repeat(5000)}price>1` },
    { filters: "\\'".repeat(20_000) },
    { attributesToRetrieve: ['a.'.repeat(100)] },
    { attributesToHighlight: Array.from({ length: 129 }, (_, at) => `a${at}`) },
    { facets: ['brand'], maxValuesPerFacet: 0 },
    { facetName: 'brand', maxFacetHits: 0 },
    { page: -1 },
    { query: 5 },
    { facetFilters: [[[]]] },
    { tagFilters: ['a'] },
  ])('refuses bad parameters %#', async (params) =>
    expectFailure(async () => ask(clientOf(await shop()), params), 'INVALID_QUERY'),
  );
});

describe('a search handler', () => {
  const post = (body) => new Request(URL, { method: 'POST', body });

  it.each([undefined, null])('chooses where for each request, and never searches with %s in it', async (gap) => {
    const errors = [];
    const where = ({ headers }) => {
      if (headers.get('x-tenant') === 'banned') throw new Response(null, { status: 403 });
      return { tenant: headers.get('x-tenant') ?? gap };
    };
    const handle = createSearchHandler(
      { products: await shop() },
      { ...OPEN, where, onError: (error) => errors.push(error) },
    );
    expect((await ask(through(handle, { 'x-tenant': 'odd' }), { facets: ['tenant'] })).facets).toEqual({
      tenant: { odd: 150 },
    });
    await expectFailure(() => ask(through(handle, { 'x-tenant': 'banned' }), {}), 'BACKEND_ERROR', /403/);
    await expectFailure(() => ask(through(handle), {}), 'BACKEND_ERROR', /500: The search failed$/);
    expect(errors).toEqual([expect.any(TypeError)]);
  });

  it.each([{ tenants: 'odd' }, { cost: 'secret' }])(
    'tells the owner alone of a mistake in where: %o',
    async (where) => {
      const errors = [];
      const handle = createSearchHandler(
        { products: await shop() },
        { ...OPEN, where, onError: (error) => errors.push(error) },
      );
      await expectFailure(() => ask(through(handle), { query: 'lamp' }), 'BACKEND_ERROR', /500: The search failed$/);
      expect(errors).toMatchObject([
        { code: 'INVALID_OPTION', message: expect.stringContaining(Object.keys(where)[0]) },
      ]);
    },
  );

  it('refuses a misspelt field in filterable at once', async () => {
    const products = await shop();
    await expectFailure(
      () => createSearchHandler({ products }, { ...OPEN, filterable: ['prise'] }),
      'INVALID_OPTION',
      /prise/,
    );
  });

  it('reads exclusions under advancedSyntax', async () => {
    const client = createSearchClient({ products: await shop() });
    expect((await ask(client, { query: 'lamp -3', advancedSyntax: true })).nbHits).toBe(99);
  });

  it('counts dates in epoch milliseconds, as it filters by them', async () => {
    const products = await indexOf([{ id: 1, added: new Date(5000) }], { filterable: { added: 'date' } });
    const { facets } = await ask(createSearchClient({ products }), { facets: ['added'], facetFilters: ['added:5000'] });
    expect(facets).toEqual({ added: { 5000: 1 } });
  });

  it.each(['semantic', 'hybrid'])('finds by meaning alone in %s mode', async (mode) => {
    const embedder = { id: 'same', dimension: 2, embed: async (texts) => texts.map(() => [1, 0]) };
    const products = await indexOf([{ id: 1, title: 'automobile' }], { embedder });
    expect((await ask(createSearchClient({ products }, { search: { mode } }), { query: 'car' })).nbHits).toBe(1);
  });

  it("refuses a function as one index's where", async () => {
    const products = { index: await shop(), where: () => ({}) };
    await expectFailure(() => createSearchHandler({ products }, OPEN), 'INVALID_OPTION', /where/);
  });

  it("leaves none of a document's placeholders, though they overlap", async () => {
    const products = await indexOf([{ id: 1, title: '__ais-highlight__ais-highlight__/ais-highlight__' }]);
    const { hits } = await ask(createSearchClient({ products }), { highlightPreTag: '__ais-highlight__' });
    expect(hits[0]._highlightResult.title.value).not.toMatch(/__\/?ais-highlight__/);
  });

  it('is given up on by a client, after its timeout', async () => {
    const fetch = (_, { signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject));
    await expectFailure(
      () => ask(createSearchClient(URL, { fetch, timeout: 5 }), {}),
      'BACKEND_ERROR',
      /did not answer/,
    );
  });

  it('answers a wrong request with its status', async () => {
    const handle = createSearchHandler({ products: await shop() }, OPEN);
    const requests = [
      new Request(URL),
      post('{'),
      post('null'),
      post('{"requests":[{"indexName":"constructor"}]}'),
      post(' '.repeat(70_000)),
    ];
    const responses = await Promise.all(requests.map(handle));
    expect(responses.map(({ status }) => status)).toEqual([405, 400, 400, 400, 413]);
  });
});
