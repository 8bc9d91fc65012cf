// distinct, range facets, stats, startsWith, select and the score as a sort key, each against plain JavaScript.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { snippet } from '../../src/index.js';
import { client, contractRuns, emptyIndex, indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';
import * as plain from '../support/plain-filters.js';

const { compare, passes, valuesOf } = plain;
const BRANDS = ['Acme', 'Zebra Äcme', 'äb', 'Ab-ac', 'zac', 'Öl', 'ol'];
const filterable = { ...plain.filterable, product: 'keyword', batch: 'number', brand: 'keyword' };
const document = fc
  .tuple(
    plain.document,
    fc.option(fc.nat(25).map(String)),
    fc.option(fc.nat(6)),
    plain.cell(fc.constantFrom(...BRANDS)),
  )
  .map(([item, product, batch, brand]) => ({ ...item, product, batch, brand }));

const way = fc.constantFrom('asc', 'desc');
const sortKey = fc.oneof(
  fc.tuple(plain.field, way),
  fc.tuple(fc.constant('_score'), way),
  // A cluster refuses a locale.
  fc.tuple(fc.constant('brand'), client ? way : fc.record({ order: way, locale: fc.constantFrom('de', 'sv') })),
);
const bounds = (value) =>
  fc
    .subarray(['gt', 'gte', 'lt', 'lte'], { minLength: 1, maxLength: 2 })
    .chain((operators) => fc.record(Object.fromEntries(operators.map((operator) => [operator, value]))));
const ranges = (value) => fc.dictionary(fc.constantFrom('z', 'a', 'm', 'toString'), bounds(value), { minKeys: 1 });
const search = fc.record({
  query: plain.text,
  where: fc.option(plain.where, { nil: undefined }),
  sort: fc.array(sortKey, { maxLength: 2 }),
  distinct: fc.constantFrom(undefined, 'product', 'product', 'batch'),
  boost: fc.constantFrom(undefined, { batch: 1 }),
  limit: fc.integer({ min: 3, max: 40 }),
  sizes: ranges(plain.VALUES.size),
  days: ranges(plain.VALUES.day),
  startsWith: fc.constantFrom('ac', 'AB', 'o', 'zebra a', ''),
  excludeOwnFilter: fc.boolean(),
});

function bySort(keys) {
  const orders = keys.map(([name, how]) => {
    const order = how.locale ? new Intl.Collator(how.locale).compare : compare;
    const sign = (how.order ?? how) === 'asc' ? 1 : -1;
    const keyOf = (hit) =>
      (name === '_score' ? [hit.score] : valuesOf(hit.document, name)).sort((a, b) => sign * order(a, b))[0];
    return (a, b) => {
      const [x, y] = [keyOf(a), keyOf(b)];
      return x === undefined || y === undefined
        ? Number(x === undefined) - Number(y === undefined)
        : sign * order(x, y);
    };
  });
  return (a, b) => orders.reduce((result, order) => result || order(a, b), 0) || b.score - a.score;
}

const groupOf = (item, distinct) => (distinct && item[distinct] !== null ? `value ${item[distinct]}` : item.id);
const countGroups = (items, distinct) => new Set(items.map((item) => groupOf(item, distinct))).size;
const folded = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

function brandsOf(items, { distinct, startsWith }) {
  return BRANDS.filter((brand) => new RegExp(`(^|[ -])${folded(startsWith)}`).test(folded(brand)))
    .map((value) => ({
      value,
      count: countGroups(
        items.filter((item) => valuesOf(item, 'brand').includes(value)),
        distinct,
      ),
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count || compare(a.value, b.value))
    .slice(0, 3);
}

const rangesOf = (items, name, named, distinct) =>
  Object.entries(named).map(([value, range]) => ({
    value,
    count: countGroups(
      items.filter((item) => passes(item, { [name]: range })),
      distinct,
    ),
  }));

function statsOf(items, name) {
  const values = items.flatMap((item) => valuesOf(item, name)).sort(compare);
  return { min: values[0] ?? null, max: values.at(-1) ?? null };
}

async function expectPlainResults(index, items, asked) {
  const { query, distinct, boost, limit, sizes, days, startsWith, excludeOwnFilter } = asked;
  const own = { size: { gte: 2 } };
  // The branch that nothing passes keeps the rest from being a condition on size alone.
  const where = { ...own, or: [asked.where ?? {}, { product: 'none' }] };
  const matching = items.filter((item) => query === '' || query.split(' ').some((word) => item.text.includes(word)));
  const wide = matching.filter((item) => !asked.where || passes(item, asked.where));
  const narrow = wide.filter((item) => passes(item, own));
  const total = countGroups(narrow, distinct);
  const options = {
    where,
    distinct,
    boost,
    limit,
    sort: asked.sort.map((key) => Object.fromEntries([key])),
    count: true,
    facets: { size: { ranges: sizes, excludeOwnFilter }, day: { ranges: days }, brand: { startsWith, limit: 3 } },
    stats: { size: { excludeOwnFilter }, day: {} },
  };
  // All at one moment, since a merge in between would drop removed documents from the statistics.
  const [{ hits }, ...pages] = await Promise.all([
    index.search(query, { boost, limit: 1000 }),
    ...Array.from({ length: Math.floor(total / limit) + 1 }, (_, page) =>
      index.search(query, { ...options, offset: page * limit }),
    ),
  ]);
  const scores = new Map(hits.map(({ id, score }) => [id, score]));
  const seen = new Set();
  const expected = narrow
    .map((item) => ({ id: item.id, score: scores.get(item.id), document: item }))
    .sort(bySort(asked.sort))
    .filter(({ document }) => !seen.has(groupOf(document, distinct)) && seen.add(groupOf(document, distinct)));
  const forSize = excludeOwnFilter ? wide : narrow;
  for (const [page, result] of pages.entries()) {
    expect(result).toEqual({
      hits: expected.slice(page * limit, (page + 1) * limit),
      total,
      facets: {
        size: rangesOf(forSize, 'size', sizes, distinct),
        day: rangesOf(narrow, 'day', days, distinct),
        brand: brandsOf(narrow, asked),
      },
      stats: { size: statsOf(forSize, 'size'), day: statsOf(narrow, 'day') },
    });
  }
}

it('groups, sorts, pages and sums up as a naive implementation does, through removals and merges', async () => {
  const batches = fc.array(fc.array(document, { maxLength: 100, size: 'max' }), { minLength: 1, maxLength: 3 });
  const searches = fc.array(search, { minLength: 5 });
  const property = fc.asyncProperty(
    batches,
    fc.array(fc.nat(150)),
    fc.boolean(),
    searches,
    async (lists, doomed, merges, all) => {
      const index = await emptyIndex({ fields: ['text'], filterable });
      const model = new Map();
      for (const list of lists) {
        await index.add(list);
        await index.commit();
        for (const item of list) {
          model.delete(item.id);
          model.set(item.id, item);
        }
      }
      await index.remove(doomed);
      for (const id of doomed) model.delete(id);
      await (merges && !client ? index.compact() : index.commit());
      for (const asked of all) await expectPlainResults(index, [...model.values()], asked);
    },
  );
  await fc.assert(property, contractRuns(40));
});

const SHOP = [
  { id: 1, title: 'red shirt', about: 'soft cotton', price: 5, added: '2021', sizes: [{ name: 'S', stock: 2 }] },
  { id: 2, title: 'blue shirt', price: 60, added: '2021-03' },
];
const SHOP_OPTIONS = { filterable: { price: 'number', added: 'date', title: 'keyword' } };

it('selects paths of the document, and still highlights the others', async () => {
  const index = await indexOf(SHOP, SHOP_OPTIONS);
  const { hits } = await index.search('cotton', { select: ['price', 'sizes.name', 'absent'], highlight: true });
  expect(hits.map(({ document }) => document)).toEqual([{ price: 5, sizes: [{ name: 'S' }] }]);
  expect(snippet(hits[0], 'about')).toBe('soft <mark>cotton</mark>');
});

it('takes a year or a month for its first moment', async () => {
  const index = await indexOf(SHOP, SHOP_OPTIONS);
  expect(await found(index, '', { where: { added: { gte: '2021-02', lt: '2022' } } })).toEqual([2]);
  expect((await index.search('', { stats: ['added'] })).stats).toEqual({
    added: { min: '2021-01-01T00:00:00.000Z', max: '2021-03-01T00:00:00.000Z' },
  });
  await expectFailure(() => index.add({ id: 3, added: '2021-13' }), 'INVALID_DOCUMENT', /"2021-13"/);
});

it.each([
  [
    { facets: { price: { ranges: { cheap: { below: 5 } } } } },
    'INVALID_QUERY',
    /ranges\.cheap has the unknown operator "below"/,
  ],
  [
    { facets: { price: { ranges: { cheap: { lt: 'five' } } } } },
    'INVALID_QUERY',
    /ranges\.cheap\.lt must be a finite number/,
  ],
  [{ facets: { price: { ranges: { cheap: {} } } } }, 'INVALID_QUERY', /ranges\.cheap has no operator/],
  [{ facets: { price: { ranges: [{ lt: 5 }] } } }, 'INVALID_OPTION', /facets\.price\.ranges must be an object/],
  [{ facets: { price: { startsWith: '5' } } }, 'INVALID_QUERY', /startsWith names "price".*needs a keyword/],
  [{ stats: ['title'] }, 'INVALID_QUERY', /stats names "title".*needs a number or a date/],
  [{ distinct: 'about' }, 'INVALID_QUERY', /distinct names "about", which is not a filterable field/],
  [{ sort: { title: { locale: 'no such' } } }, 'INVALID_OPTION', /sort\.title\.locale must be a language tag/],
  [{ select: 'title' }, 'INVALID_OPTION', /select must be a list/],
])('refuses %j', async (options, code, message) => {
  await expectFailure(async () => (await indexOf(SHOP, SHOP_OPTIONS)).search('', options), code, message);
});

const manyRanges = (length) =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`r${at}`, { gte: at, lt: at + 1 }]));

it.skipIf(client)('counts 65,536 ranges, and refuses more', async () => {
  const index = await indexOf(SHOP, SHOP_OPTIONS);
  const { facets } = await index.search('', { facets: { price: { ranges: manyRanges(65_536) } } });
  expect(facets.price.filter(({ count }) => count > 0).map(({ value }) => value)).toEqual(['r5', 'r60']);
  await expectFailure(() => index.search('', { facets: { price: { ranges: manyRanges(65_537) } } }), 'LIMIT_EXCEEDED');
});

it('groups a document with several values by its least, which a cluster refuses', async () => {
  const documents = [['b', 'a'], 'a', 'b'].map((tag, id) => ({ id, tag }));
  const grouping = found(await indexOf(documents, { filterable: { tag: 'keyword' } }), '', { distinct: 'tag' });
  if (client) await expectFailure(() => grouping, 'INVALID_OPTION', /several values is not supported on OpenSearch/);
  else expect(await grouping).toEqual([0, 2]);
});

it.runIf(client)('refuses a locale on a cluster', async () => {
  const index = await indexOf(SHOP, SHOP_OPTIONS);
  await expectFailure(
    () => index.search('', { sort: { title: { locale: 'de' } } }),
    'INVALID_OPTION',
    /locale is not supported/,
  );
});
