import fc from 'fast-check';
import { expect, it } from 'vitest';
import { snippet } from '../../src/index.js';
import { client, contractRuns, emptyIndex, indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

/** No one of them is near another, or inside it. */
const WORDS = ['apple', 'brick', 'cloud', 'dwarf', 'fjord', 'glyph', 'hymn', 'quiz'];
const phrase = (most) =>
  fc.uniqueArray(fc.constantFrom(...WORDS), { minLength: 1, maxLength: most }).map((words) => words.join(' '));
const entry = fc.oneof(
  fc.uniqueArray(phrase(2), { minLength: 2, maxLength: 3 }),
  fc.record({ from: phrase(2), to: fc.array(phrase(2), { minLength: 1, maxLength: 2 }) }),
);

const holds = (text, words) => ` ${text} `.includes(` ${words} `);

/** Each typed word, with the phrases that may stand for it: itself, and the synonyms of any stretch that it is in. */
function choicesOf(query, synonyms) {
  const rules = synonyms.flatMap((item) => (item.from ? [item] : item.map((from) => ({ from, to: item }))));
  return query
    .split(' ')
    .map((word) => [
      word,
      ...rules
        .filter(({ from }) => holds(query, from) && holds(from, word))
        .flatMap(({ from, to }) => to.filter((other) => other !== from)),
    ]);
}

it('matches each word or a synonym of it, and never a synonym of that', async () => {
  const texts = fc.array(phrase(4), { minLength: 20, maxLength: 60 });
  const queries = fc.array(phrase(3), { minLength: 6 });
  const property = fc.asyncProperty(texts, fc.array(entry, { maxLength: 5 }), queries, async (list, synonyms, all) => {
    const documents = list.map((text, id) => ({ id, text, isOdd: id % 2 === 1 }));
    const index = await indexOf(documents.slice(0, 10), { synonyms, filterable: { isOdd: 'boolean' } });
    await index.add(documents.slice(10));
    await index.remove([1, 11]);
    await (synonyms.length % 2 && !client ? index.compact() : index.commit());
    const passing = documents.filter(({ id, isOdd }) => isOdd && id !== 1 && id !== 11);
    for (const query of all) {
      for (const [match, quantifier] of [
        ['any', 'some'],
        ['all', 'every'],
      ]) {
        const { hits, total } = await index.search(query, { match, where: { isOdd: true }, limit: 100, count: true });
        const expected = passing.filter(({ text }) =>
          choicesOf(query, synonyms)[quantifier]((choices) => choices.some((words) => holds(text, words))),
        );
        expect(
          hits.map(({ id }) => id).sort((a, b) => a - b),
          `${match}: ${query}`,
        ).toEqual(expected.map(({ id }) => id));
        expect(total).toBe(expected.length);
      }
    }
  });
  await fc.assert(property, contractRuns(60));
});

const synonyms = [
  ['tv', 'television'],
  ['nyc', 'New York City'],
  { from: 'k8s', to: ['kubernetes'] },
  ['television', 'telly'],
];

it('ranks the typed word above a synonym, however rare that is', async () => {
  const texts = ['television stand', ...Array.from({ length: 200 }, (_, at) => `tv stand ${at} in oak`)];
  const index = await indexOf(texts, { synonyms });
  expect((await found(index, 'tv', { limit: 300 })).at(-1)).toBe(0);
  expect((await found(index, 'tv stand', { limit: 300 })).indexOf(0)).toBe(200);
  expect((await found(index, 'television'))[0]).toBe(0);
});

it('works one way or both, under prefix, and in highlights', async () => {
  const texts = [
    'hotels in New York City',
    'NYC hotels',
    'Kubernetes guide',
    'k8s guide',
    'telly',
    'a new city in York',
  ];
  const index = await indexOf(texts, { synonyms });
  expect(await found(index, 'nyc hot', { match: 'all', prefix: true })).toEqual([1, 0]);
  expect(await found(index, 'hotels nyc', { match: 'all', prefix: true })).toEqual([1, 0]);
  expect(await found(index, 'new york city hotels', { match: 'all' })).toEqual([0, 1]);
  expect([await found(index, 'K8s'), await found(index, 'kubernetes'), await found(index, 'tv')]).toEqual([
    [3, 2],
    [2],
    [],
  ]);
  const { hits } = await index.search('nyc', { highlight: true });
  expect(hits.map((hit) => snippet(hit, 'text', { before: '[', after: ']' }))).toEqual([
    '[NYC] hotels',
    'hotels in [New York City]',
  ]);
});

it('leaves a quoted word and an excluded one as they are typed', async () => {
  const index = await indexOf(['tv stand', 'television stand'], { synonyms });
  expect(await found(index, '"tv"', { syntax: true })).toEqual([0]);
  expect(await found(index, 'stand -tv', { syntax: true })).toEqual([1]);
});

it('takes other synonyms, or none, through alter', async () => {
  const index = await indexOf(['sofa', 'couch', 'tv', 'television'], { synonyms });
  await index.alter({ synonyms: [['sofa', 'couch']] });
  expect([await found(index, 'sofa'), await found(index, 'tv')]).toEqual([[0, 1], [2]]);
  await index.alter({ synonyms: [] });
  expect(await found(index, 'sofa')).toEqual([0]);
});

it.each([
  [{ tv: 'television' }, /synonyms must be a list/],
  [['tv', 'television'], /synonyms\[0\] must be a list/],
  [[['tv']], /synonyms\[0\] must list 2 or more/],
  [[['tv', '?!']], /synonyms\[0\]\[1\] must be text with at least one word/],
  [[{ from: 'tv', to: 'television' }], /synonyms\[0\]\.to must be a list/],
  [[{ from: 'tv', too: ['television'] }], /"too" is not an option of synonyms\[0\]/],
])('refuses the synonyms %j', async (wrong, message) => {
  await expectFailure(() => emptyIndex({ synonyms: wrong }), 'INVALID_OPTION', message);
});

it.skipIf(client)('takes 100,000 entries, and refuses more', async () => {
  const many = Array.from({ length: 100_000 }, (_, at) => [`a${at}`, `b${at}`]);
  const index = await indexOf(['b99999', 'b5'], { synonyms: many });
  expect(await found(index, 'a99999')).toEqual([0]);
  await expectFailure(() => index.alter({ synonyms: [...many, ['c', 'd']] }), 'LIMIT_EXCEEDED', /100001 entries/);
});

it('takes a short synonym for a whole word, and not for the start of another', async () => {
  const index = await indexOf(['mail client', 'a cli', 'two clis'], {
    synonyms: [['cli', 'command line', 'terminal']],
  });
  for (const query of ['command line', 'terminal'])
    expect(await found(index, query, { match: 'all' })).not.toContain(0);
  expect(await found(index, 'terminal')).toEqual([1, 2]);
});

it('takes a synonym of a word that no document has for a name', async () => {
  const index = await indexOf(['sofa sofa sofa sofa bed', 'sofa'], { synonyms: [['couch', 'sofa']] });
  expect(await found(index, 'couch')).toEqual([1, 0]);
});

it.each([
  ['couches', {}, [0]],
  ['tvs', {}, [1]],
  ['flat screens', {}, [1]],
  ['диваны', {}, [2]],
  ['couc', { prefix: true }, [0]],
  ['flat scre', { prefix: true, match: 'all' }, [1]],
  ['setee', {}, [0]],
  ['co', { prefix: true }, []],
  ['couc', {}, []],
  ['coach', {}, []],
  ['tablet', {}, []],
  ['couches', { tolerate: { forms: false } }, []],
])('calls for synonyms by a form, or a word that is nearly typed: %s with %j', async (query, options, expected) => {
  const synonyms = [
    ['couch', 'settee', 'sofa'],
    ['tv', 'flat screen', 'television'],
    ['диван', 'софа'],
    ['table', 'desk'],
  ];
  const index = await indexOf(['a sofa', 'a television', 'софа', 'a desk'], { synonyms });
  expect(await found(index, query, options)).toEqual(expected);
});
