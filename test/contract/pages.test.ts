import fc from 'fast-check';
import { expect, it } from 'vitest';
import { client, contractRuns, indexOf } from '../support/backend.js';
import { collect, expectFailure, found, idsOf } from '../support/index.js';
import { filters, histories, issues, OPTIONS, replay, someWords, typed } from '../support/tracker.js';

const query = fc.oneof(
  fc.constant(''),
  someWords(3),
  typed.map(({ text }) => text),
);
const SORTS = [
  { votes: 'desc' },
  [{ project: 'asc' }, { votes: 'asc' }],
  { label: 'desc' },
  { place: { near: { lat: 0, lon: 1 } } },
  [{ _score: 'desc' }, { votes: 'desc' }],
  [{ votes: 'asc' }, { _score: 'asc' }],
  ...(client ? [] : [{ project: { locale: 'de' } }]),
];
const sort = fc.constantFrom(...SORTS);
const pin = fc.array(fc.nat(80), { maxLength: 5 });
const ranking = fc.record(
  {
    match: fc.constantFrom('any', 'most', 'all'),
    sort,
    where: filters.map(([where]) => where),
    boost: fc.constant({ votes: 1 }),
    prefer: fc.constant([{ where: { label: 'docs' }, weight: 2 }]),
  },
  { requiredKeys: [] },
);
const several = (arbitrary, count = 6) => fc.array(arbitrary, { minLength: count, maxLength: count });
const everyHit = async (index, text, options) =>
  (await index.search(text, { ...options, syntax: true, limit: 100 })).hits;

/** `between` runs after each page but the last. */
async function walk(index, text, options, between = () => undefined) {
  const hits = [];
  for (let page = await index.search(text, { ...options, cursor: true }); ; ) {
    hits.push(...page.hits);
    if (!('cursor' in page)) return hits;
    expect(page.hits).toHaveLength(options.limit);
    await between();
    page = await index.search(text, { ...options, after: page.cursor });
  }
}

it('gives by cursor the hits of one long page', async () => {
  const distinct = fc.constantFrom(undefined, ...(client ? [] : ['project', { field: 'project', limit: 2 }]));
  const search = fc.tuple(
    query,
    ranking,
    fc.option(pin, { nil: undefined, freq: 2 }),
    distinct,
    fc.integer({ min: client ? 5 : 1, max: 9 }),
  );
  const property = fc.asyncProperty(histories, several(search), async (history, searches) => {
    const { index } = await replay(history);
    for (const [text, some, pin, distinct, limit] of searches) {
      const options = { ...some, pin, distinct, syntax: true };
      const all = await everyHit(index, text, options);
      expect(await walk(index, text, { ...options, limit }), JSON.stringify([text, options])).toEqual(all);
      const { cursor } = await index.search(text, { ...options, offset: limit, limit: 0, cursor: true });
      expect(cursor !== undefined).toBe(all.length > limit);
      if (cursor)
        expect((await index.search(text, { ...options, after: cursor, offset: 1, limit: 2 })).hits).toEqual(
          all.slice(limit + 1, limit + 3),
        );
    }
  });
  await fc.assert(property, contractRuns(20));
});

it('neither repeats nor skips an unchanged document, whatever is written between pages', async () => {
  const property = fc.asyncProperty(histories, query, ranking, issues(40, 40), async (history, text, some, written) => {
    const { whole, index } = await replay(history);
    const options = { ...some, syntax: true, tolerate: { typos: false } };
    const before = idsOf({ hits: await everyHit(index, text, options) });
    const changed = new Set();
    const hits = await walk(index, text, { ...options, limit: 4 }, async () => {
      const [gone, ...added] = written.splice(0, 4);
      for (const { id } of [gone ?? [], added].flat()) changed.add(id);
      await whole.add(added);
      await whole.remove(gone?.id ?? []);
      await (client || written.length % 8 ? whole.commit() : whole.compact());
    });
    const isUnchanged = (id) => !changed.has(id);
    expect(idsOf({ hits }).filter(isUnchanged)).toEqual(before.filter(isUnchanged));
  });
  await fc.assert(property, contractRuns(50));
});

it('pins, prefers and groups as plain JavaScript does', async () => {
  const weight = fc.constantFrom(0.5, 1, 9, -0.5);
  const prefer = fc.array(
    fc.tuple(
      filters.filter(([where]) => where),
      weight,
    ),
    { maxLength: 3 },
  );
  const search = fc.tuple(
    query,
    filters,
    pin,
    prefer,
    fc.option(sort, { nil: undefined, freq: 2 }),
    fc.integer({ min: 1, max: 4 }),
  );
  const property = fc.asyncProperty(histories, several(search), async (history, searches) => {
    const { index, all } = await replay(history);
    const itemOf = (id) => all.find((item) => item.id === id);
    for (const [text, [where, passes], pin, prefer, sort, limit] of searches) {
      const options = { syntax: true, where, sort };
      const plain = await everyHit(index, text, options);

      const pinned = [...new Set(pin)].filter((id) => itemOf(id) && passes(itemOf(id)));
      const expected = [...pinned, ...idsOf({ hits: plain }).filter((id) => !pinned.includes(id))];
      const page = await index.search(text, {
        ...options,
        pin,
        offset: limit - 1,
        limit: 6,
        count: true,
        facets: ['tenant'],
      });
      expect(idsOf(page)).toEqual(expected.slice(limit - 1, limit + 5));
      expect([page.total, page.facets.tenant.reduce((sum, { count }) => sum + count, 0)]).toEqual([
        expected.length,
        expected.length,
      ]);

      const preferring = { syntax: true, where, prefer: prefer.map(([[where], weight]) => ({ where, weight })) };
      const preferred = await everyHit(index, text, preferring);
      const isListing = plain.every(({ score }) => score === 0) && preferred.some(({ score }) => score > 0);
      expect(preferred).toHaveLength(plain.length);
      for (const { id, score } of preferred) {
        const factor = prefer.reduce((product, [[, test], weight]) => product * (test(itemOf(id)) ? 1 + weight : 1), 1);
        expect(score).toBeCloseTo((isListing ? 1 : plain.find((hit) => hit.id === id).score) * factor, 2);
      }
      expect(preferred.map(({ score }) => score)).toEqual(preferred.map(({ score }) => score).sort((a, b) => b - a));
      expect(await found(index, text, { ...preferring, limit })).toEqual(idsOf({ hits: preferred }).slice(0, limit));

      const groups = new Map();
      for (const id of client ? idsOf({ hits: plain }) : expected)
        groups.set(itemOf(id).project ?? id, [...(groups.get(itemOf(id).project ?? id) ?? []), id]);
      const { hits } = await index.search(text, {
        ...options,
        pin: client ? undefined : pin,
        distinct: { field: 'project', limit },
        limit: 4,
      });
      expect(hits.map(({ id, group }) => [id, group.total, idsOf(group)])).toEqual(
        [...groups.values()].slice(0, 4).map((ids) => [ids[0], ids.length, ids.slice(0, limit)]),
      );

      const exported = await collect(index.documents({ query: text, ...options }));
      const inWriteOrder = all.filter(({ id }) => plain.some((hit) => hit.id === id));
      expect(idsOf({ hits: exported })).toEqual(idsOf({ hits: sort ? plain : inWriteOrder }));
    }
  });
  await fc.assert(property, contractRuns(15));
});

const LAMPS = Array.from({ length: 9 }, (_, id) => ({
  id,
  title: `lamp ${id}`,
  body: 'a desk lamp',
  project: 'xyz'[id % 3],
  votes: id,
}));

it('highlights and selects within a group, and keeps the result plain JSON', async () => {
  const index = await indexOf(LAMPS, OPTIONS);
  const { hits } = await index.search('lamp', {
    distinct: { field: 'project' },
    highlight: ['title'],
    select: ['votes'],
    limit: 1,
  });
  const member = (id) => ({
    id,
    score: hits[0].score,
    document: { votes: id },
    highlights: { title: [{ start: 0, end: 4, path: ['title'] }] },
  });
  expect(JSON.parse(JSON.stringify(hits))).toEqual([
    { ...member(0), group: { total: 3, hits: [0, 3, 6].map(member) } },
  ]);
});

it('counts a pinned document under the filter of each facet', async () => {
  const index = await indexOf(LAMPS, OPTIONS);
  const options = { pin: [1, 0], where: { project: 'x' }, facets: { project: { excludeOwnFilter: true } } };
  expect(await index.search('absentee', options)).toMatchObject({
    hits: [{ id: 0, score: 0 }],
    facets: {
      project: [
        { value: 'x', count: 1 },
        { value: 'y', count: 1 },
      ],
    },
  });
});

it.each([
  ['mar tho', { prefix: true }],
  ['margaret thornten', {}],
])('pages through the hits of another reading of %s', async (text, options) => {
  const index = await indexOf(
    LAMPS.map((lamp) => ({ ...lamp, title: 'margaret thornton' })),
    OPTIONS,
  );
  const hits = await walk(index, text, { ...options, match: 'all', limit: 2, after: null });
  expect(idsOf({ hits })).toEqual(LAMPS.map(({ id }) => id));
});

it('refuses a cursor that is damaged, or of another search', async () => {
  const index = await indexOf(LAMPS, OPTIONS);
  const options = { sort: { votes: 'asc' }, limit: 2 };
  const { cursor } = await index.search('lamp', { ...options, cursor: true });
  expect(cursor).toBe(encodeURIComponent(cursor));
  expect(await found(index, 'lamp', { ...options, after: cursor, limit: 3, highlight: true, count: true })).toEqual([
    2, 3, 4,
  ]);
  for (const after of ['', 'x', 7, cursor.slice(0, -1), `${cursor}A`, cursor.replace(/.(?=.{9}$)/, '!')])
    await expectFailure(() => index.search('lamp', { ...options, after }), 'INVALID_QUERY', /damaged/);
  await expectFailure(() => index.search('desk', { ...options, after: cursor }), 'INVALID_QUERY', /another search/);
  for (const other of [
    { sort: { votes: 'desc' } },
    { sort: undefined },
    { where: { project: 'x' } },
    { match: 'all' },
    { fields: ['title'] },
    { pin: [1] },
  ])
    await expectFailure(
      () => index.search('lamp', { ...options, ...other, after: cursor }),
      'INVALID_QUERY',
      /another search/,
    );
});

it.skipIf(client).each([
  [{ pin: 1 }, /pin must be a list of ids/],
  [{ pin: [1, null] }, /pin\[1\] must be an id/],
  [{ prefer: { where: { votes: 1 } } }, /prefer must be a list/],
  [{ prefer: [{ where: { votes: 1 }, weight: -1 }] }, /prefer\[0\].weight must be a number above -1/],
  [{ distinct: { field: 'project', limit: 0 } }, /distinct.limit must be an integer/],
  [{ cursor: 'abc' }, /cursor is true or false.*after/],
])('refuses %j', async (options, message) => {
  const index = await indexOf([], OPTIONS);
  await expectFailure(() => index.search('', options), 'INVALID_OPTION', message);
});
