// Filters, sorts and facets on segments large enough for every way of reading a value column.
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createIndex, openIndex } from '../../src/index.js';
import { runAtOnce } from '../../src/scheduling/pacing.js';
import { MemoryRecords } from '../../src/storage/records/records.js';
import { writeColumn } from '../../src/storage/values/column-writer.js';
import { fingerprintOf, KeywordDictionary } from '../../src/storage/values/keyword-dictionary.js';
import { indexOf, rounds, seeded, temporaryFolder } from '../support/index.js';

const scattered = (id, salt, range) => (Math.imul(id + 1, 0x9e3779b1 + 2 * salt) >>> 9) % range;
const listOf = (id, salt, make) => Array.from({ length: scattered(id, salt, 4) }, (_, at) => make(id * 5 + at));
/** These differ only in the middle, so they share a fingerprint. */
const lookalike = (number) => `${'<'.repeat(256)}${1000 + number}${'>'.repeat(256)}`;

const FIELDS = {
  rising: ['number', (id) => id * 10],
  price: ['number', (id) => (id % 9 === 0 ? null : scattered(id, 1e6, 1500) / 100)],
  sizes: ['number', (id) => listOf(id, 2e6, (seed) => Math.sqrt(scattered(seed, 3e6, 900)))],
  brand: ['keyword', (id) => ['a', 'a', 'B', '😀', '\uff21', '\ud800', null][scattered(id, 4e6, 7)]],
  unique: ['keyword', (id) => `${scattered(id, 5e6, 1e6).toString(36)}-${id}`],
  tags: ['keyword', (id) => listOf(id, 6e6, (seed) => `tag${scattered(seed, 7e6, 1 + (seed % 2500))}`)],
  alike: ['keyword', (id) => (id % 5 === 0 ? lookalike(scattered(id, 8e6, 300)) : `${id % 700}`)],
  rare: ['number', (id) => (id > 1500 && id % 400 === 0 ? id % 3 : null)],
};
const filterable = Object.fromEntries(Object.entries(FIELDS).map(([name, [type]]) => [name, type]));
const SEGMENT_ENDS = [1400, 2500, 2950, 3000];
const ALL = Array.from({ length: 3000 }, (_, id) => ({
  id,
  text: `${id % 3 ? 'common' : 'other'} ${id % 97 ? '' : 'seldom'} ${'filler '.repeat(id % 4)}`,
  ...Object.fromEntries(Object.entries(FIELDS).map(([name, [, make]]) => [name, make(id)])),
}));
const isRemoved = ({ id }) => id < 2500 && id > 1400 && id % 13 === 0;
const VALUES = ALL.map((item) =>
  Object.fromEntries(Object.keys(FIELDS).map((name) => [name, [...new Set([item[name] ?? []].flat())].sort(compare)])),
);

function compare(a, b) {
  return Number(a > b) - Number(a < b);
}

async function fill(index) {
  for (const [at, end] of SEGMENT_ENDS.entries()) {
    await index.add(ALL.slice(SEGMENT_ENDS[at - 1] ?? 0, end));
    await index.search('');
  }
  await index.remove(ALL.filter(isRemoved).map(({ id }) => id));
  return index;
}

async function reopened() {
  const folder = temporaryFolder();
  await (await fill(await openIndex(folder, { fields: ['text'], filterable }))).close();
  const index = await openIndex(folder, { readOnly: true });
  onTestFinished(() => index.close());
  return index;
}

const field = fc.constantFrom(...Object.keys(FIELDS));
const filter = field.chain((name) => {
  const value = fc.constantFrom(...VALUES.flatMap((item) => item[name]).filter((_, at) => at % 7 === 0));
  return fc.oneof(
    fc.tuple(value, value).map((pair) => {
      const [gte, lt] = pair.sort(compare);
      return { where: { [name]: { gte, lt } }, passes: (item) => item[name].some((own) => own >= gte && own < lt) };
    }),
    fc.array(value, { maxLength: 60, size: 'max' }).map((list) => ({
      where: { [name]: { in: list } },
      passes: (item) => item[name].some((own) => list.includes(own)),
    })),
    fc.constant({ where: { [name]: null }, passes: (item) => item[name].length === 0 }),
  );
});
const request = fc.record({
  query: fc.constantFrom('', '', 'common', 'seldom'),
  filter: fc.option(filter, { freq: 2 }),
  sort: fc.array(fc.tuple(field, fc.constantFrom('asc', 'desc')), { minLength: 1, maxLength: 3 }),
  offset: fc.constantFrom(0, 0, 0, 7, 150, 1300, 2800),
  limit: fc.constantFrom(1, 10, 60),
  facet: field,
  facetLimit: fc.constantFrom(1, 10, 200, 5000),
});

function byKeys(sort, a, b) {
  for (const [name, direction] of sort) {
    const [x, y] = [a, b].map(({ id }) => VALUES[id][name].at(direction === 'asc' ? 0 : -1));
    const order = Number(x === undefined) - Number(y === undefined) || compare(x, y) * (direction === 'asc' ? 1 : -1);
    if (order !== 0) return order;
  }
  return 0;
}

function facetOf(hits, name) {
  const counts = new Map();
  for (const { id } of hits) for (const value of VALUES[id][name]) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Array.from(counts, ([value, count]) => ({ value, count })).sort(
    (a, b) => b.count - a.count || compare(a.value, b.value),
  );
}

it.each([
  ['in memory', () => fill(createIndex({ fields: ['text'], filterable }))],
  ['reopened', reopened],
])('filters, sorts and counts facets as plain lists do, %s', async (_, open) => {
  const index = await open();
  expect(index.info().segments.length).toBeGreaterThan(2);
  expect(fingerprintOf(lookalike(1))).toBe(fingerprintOf(lookalike(2)));
  const ranked = Object.fromEntries(
    ['', 'common', 'seldom'].map((query) => [query, index.searchSync(query, { limit: Infinity }).hits]),
  );
  expect(ranked['']).toHaveLength(ALL.filter((item) => !isRemoved(item)).length);
  const property = fc.property(request, ({ query, filter, sort, offset, limit, facet, facetLimit }) => {
    const passing = ranked[query].filter(({ id }) => !filter || filter.passes(VALUES[id]));
    const { hits, total, facets } = index.searchSync(query, {
      ...(filter && { where: filter.where }),
      sort: sort.map(([name, direction]) => ({ [name]: direction })),
      offset,
      limit,
      count: true,
      facets: { [facet]: { limit: facetLimit } },
    });
    const page = passing.toSorted((a, b) => byKeys(sort, a, b)).slice(offset, offset + limit);
    expect(hits.map(({ id, score }) => [id, score])).toEqual(page.map(({ id, score }) => [id, score]));
    expect(total).toBe(passing.length);
    expect(JSON.stringify(facets[facet])).toBe(JSON.stringify(facetOf(passing, facet).slice(0, facetLimit)));
  });
  fc.assert(property, seeded(100));
});

it('decodes few values for a facet on a unique field, and for a sort by it', async () => {
  const index = await fill(createIndex({ fields: ['text'], filterable }));
  const at = vi.spyOn(KeywordDictionary.prototype, 'at');
  onTestFinished(() => at.mockRestore());
  const { facets } = await index.search('', { facets: ['unique'], sort: { unique: 'desc' } });
  expect(facets.unique).toHaveLength(10);
  expect(at.mock.calls.length).toBeLessThan(ALL.length / 10);
});

it('finds a value that leads only when its counts in all segments are added up', async () => {
  const index = createIndex({ filterable: { tag: 'keyword' } });
  for (const segment of [0, 1, 2]) {
    const tags = [...Array(1000).keys()].map((at) => `${at >> 1} of ${segment}`).concat('z');
    await index.add(tags.map((tag, at) => ({ id: segment * 2000 + at, tag })));
    await index.search('');
  }
  expect((await index.search('', { facets: { tag: { limit: 2 } } })).facets.tag).toEqual([
    { value: 'z', count: 3 },
    { value: '0 of 0', count: 2 },
  ]);
});

it('gives searches that come at once the same column', async () => {
  const tags = (id) => Array.from({ length: 100 }, (_, at) => `tag${id * 50 + at}`);
  const documents = Array.from({ length: 300 }, (_, id) => ({ id, tags: tags(id) }));
  const index = await indexOf(documents, { fields: ['text'], filterable: { tags: 'keyword' } });
  const results = await Promise.all([60, 160, 14_999].map((at) => index.search('', { where: { tags: `tag${at}` } })));
  expect(results.map(({ hits }) => hits.map(({ id }) => id))).toEqual([
    [0, 1],
    [2, 3],
    [298, 299],
  ]);
});

// No checksum is in the way here, as if the writer itself had gone wrong.
it.each(['price', 'sizes', 'unique', 'tags'])('answers or gives INDEX_CORRUPT with any damage to %s', async (name) => {
  const documents = ALL.slice(0, 70);
  const sound = runAtOnce(writeColumn(documents.map(({ id }) => VALUES[id][name])));
  const some = VALUES.flatMap((item) => item[name]).slice(0, 12);
  const requests = [
    { where: { [name]: { gte: some[0] } }, facets: [name] },
    { where: { or: [{ [name]: { in: some } }, { [name]: null }] }, sort: { [name]: 'asc' } },
    { sort: { [name]: 'desc' }, facets: [name] },
  ];
  const column = vi.spyOn(MemoryRecords.prototype, 'column');
  onTestFinished(() => column.mockRestore());
  const codes = new Set();
  for (let at = 0; at < sound.length; at += rounds(23, 1)) {
    const damaged = sound.with(at, sound[at] ^ (at % 2 ? 0xff : 0x41));
    column.mockImplementation(function* () {
      yield;
      return damaged;
    });
    const index = await indexOf(documents, { fields: ['text'], filterable: { [name]: filterable[name] } });
    for (const options of requests) await index.search('', options).catch((error) => codes.add(error.code ?? error));
    await index.close();
  }
  expect([...codes]).toEqual(['INDEX_CORRUPT']);
});
