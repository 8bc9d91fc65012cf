import fc from 'fast-check';
import { expect, it } from 'vitest';
import { contractRuns, emptyIndex, indexOf } from '../support/backend.js';
import { collect, expectFailure, found } from '../support/index.js';
import {
  compare,
  condition,
  document,
  field,
  filterable,
  passes,
  text,
  valuesOf,
  where,
} from '../support/plain-filters.js';

function bySort(sort) {
  return ({ document: a }, { document: b }) => {
    for (const [name, direction] of sort.flatMap(Object.entries)) {
      const [x, y] = [a, b].map((item) =>
        valuesOf(item, name)
          .sort(compare)
          .at(direction === 'asc' ? 0 : -1),
      );
      const order = Number(x === undefined) - Number(y === undefined) || compare(x, y) * (direction === 'asc' ? 1 : -1);
      if (order !== 0) return order;
    }
    return 0;
  };
}

function facetOf(hits, name, limit) {
  const all = hits.flatMap((hit) => valuesOf(hit.document, name));
  return [...new Set(all)]
    .map((value) => ({ value, count: all.filter((other) => other === value).length }))
    .sort((a, b) => b.count - a.count || compare(a.value, b.value))
    .slice(0, limit);
}

it('filters, sorts, counts, facets and pages as a naive implementation does', async () => {
  const sort = fc.array(
    fc.tuple(field, fc.constantFrom('asc', 'desc')).map(([name, way]) => ({ [name]: way })),
    { maxLength: 2 },
  );
  const search = fc.record({ query: text, where, sort, facet: field, limit: fc.integer({ min: 3, max: 30 }) });
  const batches = fc.array(fc.array(document, { maxLength: 100, size: 'max' }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(
    batches,
    condition,
    fc.array(search, { minLength: 5 }),
    async (lists, doomed, searches) => {
      const index = await emptyIndex({ fields: ['text'], filterable });
      const model = new Map();
      for (const [at, list] of lists.entries()) {
        await index.add(list);
        for (const item of list) {
          model.delete(item.id);
          model.set(item.id, item);
        }
        const gone = [...model.values()].filter((item) => at === 0 && passes(item, doomed));
        if (at === 0) expect(await index.remove({ where: doomed })).toBe(gone.length);
        for (const { id } of gone) model.delete(id);
      }
      await index.commit();
      for (const { query, where, sort, facet, limit } of searches) {
        const passing = [...model.values()].filter((item) => passes(item, where));
        expect((await collect(index.documents({ where }))).map(({ id }) => id)).toEqual(passing.map(({ id }) => id));
        const matching = passing.filter(
          (item) => query === '' || query.split(' ').some((word) => item.text.includes(word)),
        );
        const options = { where, sort, limit, count: true, facets: { [facet]: { limit: 4 } } };
        // All at one moment, since a merge in between would drop removed documents from the statistics.
        const [{ hits }, ...pages] = await Promise.all([
          index.search(query, { limit: 1000 }),
          ...Array.from({ length: Math.floor(matching.length / limit) + 1 }, (_, page) =>
            index.search(query, { ...options, offset: page * limit }),
          ),
        ]);
        const scores = new Map(hits.map(({ id, score }) => [id, score]));
        const expected = matching
          .map((item) => ({ id: item.id, score: scores.get(item.id), document: item }))
          .sort((a, b) => bySort(sort)(a, b) || b.score - a.score);
        for (const [page, result] of pages.entries()) {
          expect(result.hits).toEqual(expected.slice(page * limit, (page + 1) * limit));
          expect([result.total, result.facets[facet]]).toEqual([expected.length, facetOf(expected, facet, 4)]);
        }
      }
    },
  );
  await fc.assert(property, contractRuns(50));
});

it('finds wide and narrow ranges of a single-valued field', async () => {
  const documents = Array.from({ length: 3000 }, (_, id) => ({ id, size: id % 11 === 0 ? null : (id * 7919) % 1000 }));
  const index = await indexOf(documents, { filterable });
  const property = fc.asyncProperty(fc.nat(1000), fc.nat(1000), async (gte, lt) => {
    const expected = documents.filter(({ size }) => size !== null && size >= gte && size < lt).map(({ id }) => id);
    expect(await found(index, '', { where: { size: { gte, lt } }, limit: 3000 })).toEqual(expected);
  });
  await fc.assert(property, contractRuns(100));
});

const SHOP = [
  { id: 1, tag: 'a', size: 1, day: '2024-03-01' },
  { id: 2, tag: 'b', size: 1, day: '2024-03-01T01:00:00+01:00' },
  { id: 3, tag: 'b', size: 2, day: Date.UTC(2024, 2, 2) },
];

it("can leave a facet's own filter out of its counts", async () => {
  const index = await indexOf(SHOP, { filterable });
  const { facets } = await index.search('', {
    where: { tag: 'a', size: 1 },
    facets: { tag: { excludeOwnFilter: true }, size: {} },
  });
  expect(facets).toEqual({
    tag: [
      { value: 'a', count: 1 },
      { value: 'b', count: 1 },
    ],
    size: [{ value: 1, count: 1 }],
  });
});

it('reads a date in any of its forms, as UTC where it has no zone', async () => {
  const index = await indexOf(SHOP, { filterable });
  for (const day of ['2024-03-01T00:00', new Date('2024-03-01T00:00Z'), Date.UTC(2024, 2, 1)]) {
    expect(await found(index, '', { where: { day } })).toEqual([1, 2]);
  }
});

it('replaces the documents that pass a filter', async () => {
  const index = await indexOf(SHOP, { filterable });
  expect(await index.add([{ id: 3, tag: 'b' }], { replace: { tag: 'b' } })).toEqual({
    added: 0,
    replaced: 1,
    removed: 1,
  });
  await index.commit();
  expect(await found(index, '')).toEqual([1, 3]);
});

it.each([
  [{ colour: 'red' }, /"colour".*day, size, sold, tag/],
  [{ size: { above: 1 } }, /"above".*gt, gte, lt, lte, in/],
  [{ size: '1' }, /where\.size must be a finite number/],
  [{ tag: undefined }, /where\.tag.*undefined/],
  [{ size: { lt: undefined } }, /undefined/],
  [{ size: {} }, /no operator/],
  [{ tag: ['a'] }, /\{ in: /],
  [{ day: '2024-02-30' }, /ISO 8601/],
  [{ or: [undefined] }, /or\[0\]/],
  [undefined, /must be an object/],
])('never widens the filter %j', async (where, message) => {
  const index = await indexOf(SHOP, { filterable });
  await expectFailure(() => index.remove({ where }), 'INVALID_QUERY', message);
  await index.commit();
  expect(await found(index, '')).toEqual([1, 2, 3]);
});

it('limits the depth and size of a filter', async () => {
  const cycle = {};
  cycle.not = cycle;
  const index = await emptyIndex({ filterable });
  for (const where of [cycle, { or: Array(2000).fill({ size: 1 }) }, { size: { in: Array(70_000).fill(1) } }]) {
    await expectFailure(() => index.search('', { where }), 'LIMIT_EXCEEDED');
  }
});

it("takes each of a date facet's own values as a filter", async () => {
  const times = [-8.64e15, Date.UTC(-300, 0, 1), 0, Date.UTC(12_000, 5, 30), 8.64e15];
  const documents = times.map((added, id) => ({ id, added }));
  const index = await indexOf(documents, { filterable: { added: 'date' } });
  const { facets } = await index.search('', { facets: ['added'] });
  expect(await Promise.all(facets.added.map(({ value }) => found(index, '', { where: { added: value } })))).toEqual(
    times.map((_, id) => [id]),
  );
});
