import fc from 'fast-check';
import { expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { indexOf as embeddedIndexOf, seeded } from '../support/index.js';
import { mixedQuery, mixedText } from '../support/texts.js';

const OPTIONS = { fields: { title: 2, body: 1 }, filterable: { tag: 'keyword' } };
const document = fc.record({
  id: fc.nat(60),
  title: mixedText,
  body: fc.array(mixedText, { maxLength: 2 }),
  tag: fc.constantFrom('a', 'b', 'c'),
});
const query = fc.oneof(
  mixedQuery,
  fc.tuple(fc.constantFrom('"', '-', '-"'), mixedQuery, mixedQuery).map(([mark, a, b]) => `${a} ${mark}${b}`),
);
const options = fc.record(
  {
    match: fc.constant('all'),
    prefix: fc.boolean(),
    syntax: fc.boolean(),
    fields: fc.constant(['body']),
    where: fc.constant({ tag: 'a' }),
  },
  { requiredKeys: [] },
);

it('gives the matches, totals, facets and highlights of an embedded index, after removals too', async () => {
  let hitCount = 0;
  const property = fc.asyncProperty(
    fc.array(document, { minLength: 40, maxLength: 60 }),
    fc.array(fc.nat(60), { maxLength: 25, size: 'max' }),
    fc.array(fc.tuple(query, options), { minLength: 40, maxLength: 40 }),
    async (documents, removed, searches) => {
      const indexes = [await embeddedIndexOf(documents, OPTIONS), await indexOf(documents, OPTIONS)];
      for (const index of indexes) {
        await index.remove(removed);
        await index.commit();
      }
      for (const [text, chosen] of searches) {
        const all = {
          ...chosen,
          limit: 100,
          count: true,
          highlight: true,
          facets: { tag: { excludeOwnFilter: true } },
        };
        const [expected, actual] = (await Promise.all(indexes.map((index) => index.search(text, all)))).map(
          (result) => ({
            ...result,
            hits: result.hits.map(({ score: _score, ...hit }) => hit).sort((a, b) => a.id - b.id),
          }),
        );
        expect(actual, JSON.stringify([text, chosen])).toEqual(expected);
        hitCount += actual.total;
      }
    },
  );
  await fc.assert(property, { ...seeded(12), endOnFailure: true });
  expect(hitCount).toBeGreaterThan(1000);
});

it('scores within a hundredth of an embedded index, where the words have no other forms', async () => {
  const documents = [
    { id: 1, title: 'brass desk lamp', body: 'a lamp for the desk, a lamp for the hall' },
    { id: 2, title: 'lamp', body: `${'and so on '.repeat(8)}desk lamp` },
    { id: 3, title: 'standing desk', body: ['oak', 'no lamp'] },
  ];
  const indexes = [await embeddedIndexOf(documents, OPTIONS), await indexOf(documents, OPTIONS)];
  const [expected, actual] = await Promise.all(indexes.map((index) => index.search('desk lamp')));
  const scoreOf = ({ hits }, wanted) => hits.find(({ id }) => id === wanted).score;
  for (const { id } of documents) expect(Math.abs(scoreOf(actual, id) / scoreOf(expected, id) - 1)).toBeLessThan(0.01);
});

it('matches every word that a short prefix reaches, past a page of the word list', async () => {
  const texts = Array.from({ length: 1100 }, (_, id) =>
    Array.from({ length: 10 }, (_, at) => `k${id}x${at}`).join(' '),
  );
  expect((await (await indexOf(texts)).search('k', { prefix: true, count: true })).total).toBe(1100);
});

it.each([
  ['star wars', {}],
  ['starwars', {}],
  ['star wa', { prefix: true }],
  ['sta rwa', { prefix: true }],
  ['stra wars', {}],
  ['stra war', { prefix: true }],
  ['star wars', { boost: { sold: 2 } }],
  ['star wars', { boost: { sold: -0.5 } }],
  ['star wars', { boost: { sold: 1, added: { weight: 3, halfLife: 86_400_000, now: new Date(172_800_000) } } }],
  ['', { boost: { sold: 1 } }],
])('scores names and boosts within a hundredth of an embedded index: %j with %j', async (text, chosen) => {
  const documents = [
    { id: 1, title: 'Star Wars', sold: 0, added: new Date(0) },
    { id: 2, title: 'Star Wars: Return of the Jedi', sold: [3, 5000], added: new Date(1e12) },
    { id: 3, title: 'Box', body: ['toys', 'star wars'], sold: -4 },
    { id: 4, title: 'Starwars', sold: 1e300 },
    { id: 5, title: 'Star wars toys' },
  ];
  const settings = { ...OPTIONS, filterable: { sold: 'number', added: 'date' } };
  const indexes = [await embeddedIndexOf(documents, settings), await indexOf(documents, settings)];
  const [expected, actual] = await Promise.all(indexes.map((index) => index.search(text, chosen)));
  expect(expected.hits.length).toBeGreaterThan(3);
  expect(actual.hits.map(({ id }) => id)).toEqual(expected.hits.map(({ id }) => id));
  for (const [at, { score }] of expected.hits.entries())
    expect(Math.abs(actual.hits[at].score / score - 1)).toBeLessThan(0.01);
});
