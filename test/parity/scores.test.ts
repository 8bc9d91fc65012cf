import fc from 'fast-check';
import { expect, it } from 'vitest';
import { onVariant, VARIANTS } from '../support/engines.js';
import { indexOf, seeded } from '../support/index.js';
import { FUNCTION_WORDS, plainScores } from '../support/plain-scorer.js';

// They hold one another or start alike, but none is an inflection of another, or made of two others.
const WORDS = [
  ...['magnet', 'magnetism', 'magnetosphere', 'electromagnet', 'paramagnetic', 'compress', 'compressible'],
  ...['comprehend', 'decompress', 'window', 'windowpane', 'ox', 'tree'],
];
const words = (maxLength) => fc.array(fc.constantFrom(...WORDS), { maxLength, size: 'max' });
const documents = fc.array(fc.record({ title: words(4), body: words(30) }), {
  minLength: 1,
  maxLength: 40,
  size: 'max',
});
const query = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 });
const FIELDS = { title: 2.5, body: 1 };

const indexesOf = (list) =>
  Promise.all(
    VARIANTS.map((variant) => {
      const texts = list.map(({ title, body }, id) => ({ id, title: title.join(' '), body: body.join(' ') }));
      return onVariant(variant, (engine) => indexOf(texts, { fields: FIELDS, engine }));
    }),
  );

async function expectPlainScores(list, queries) {
  const indexes = await indexesOf(list);
  for (const asked of queries) {
    const expected = plainScores(list, FIELDS, asked).map((score) => expect.closeTo(score, 4));
    for (const index of indexes) {
      const scores = list.map(() => 0);
      for (const { id, score } of index.searchSync(asked.join(' '), { limit: 100 }).hits) scores[id] = score;
      expect(scores, asked.join(' ')).toEqual(expected);
    }
  }
}

it('scores words and names as the manual says, on every kernel', async () => {
  const property = fc.asyncProperty(documents, query, (given, asked) =>
    expectPlainScores([...given, { title: [], body: WORDS }], [asked]),
  );
  await fc.assert(property, seeded(60));
});

it('scores corrections, joins, splits, inflections and function words as the manual says, on every kernel', async () => {
  const held = [
    ...[...WORDS, ...FUNCTION_WORDS, 'pane', 'beat', 'oxtreewindow'],
    ...['bakter', 'bekter', 'bikter', 'bukter', 'knife', 'knives', 'wolf', 'solves', 'flies'],
  ];
  const absent = ['bokter', 'magnit', 'wnidow', 'elektromagnit', 'oxtree', 'oxwindow', 'wolves', 'fly', 'qqqq'];
  const runs = ['window pane', 'be at', 'ox tree window'].map((run) => run.split(' '));
  // Each index favours a few words, so that others are rare in it. No field is short enough to be a name.
  const lists = fc.array(fc.constantFrom(...held), { minLength: 3, maxLength: 14, size: 'max' }).chain((favourites) => {
    const piece = fc.constantFrom(...favourites.map((word) => [word]), ['window', 'pane'], ['ox', 'tree']);
    const field = fc.array(piece, { minLength: 17, maxLength: 24 }).map((pieces) => pieces.flat());
    const document = fc.record({ title: fc.oneof(fc.constant([]), field), body: field });
    return fc.array(document, { minLength: 1, maxLength: 45, size: 'max' });
  });
  const asked = fc
    .array(fc.constantFrom(...[...held, ...absent].map((word) => [word]), ...runs), { minLength: 1, maxLength: 4 })
    .map((pieces) => pieces.flat().slice(0, 4));
  const property = fc.asyncProperty(lists, fc.array(asked, { minLength: 16, maxLength: 16 }), (given, queries) =>
    expectPlainScores([...given, { title: [], body: held }], queries),
  );
  await fc.assert(property, seeded(20));
});

it('prunes no hit of a page of any length, on any kernel', async () => {
  const property = fc.asyncProperty(documents, query, async (list, asked) => {
    for (const index of await indexesOf(list)) {
      const { hits } = index.searchSync(asked.join(' '), { limit: 100 });
      for (let limit = 1; limit < hits.length; limit++)
        expect(index.searchSync(asked.join(' '), { limit }).hits).toEqual(hits.slice(0, limit));
    }
  });
  await fc.assert(property, seeded(20));
});

it('prunes no hit where few documents have the words, in fields of very different lengths, on any kernel', async () => {
  const padded = (most) =>
    fc.tuple(words(3), fc.nat(most)).map(([held, length]) => [...held, ...Array(length).fill('q')]);
  const holders = fc.array(fc.record({ title: padded(20), body: padded(2000) }), { minLength: 30, maxLength: 40 });
  const others = Array(1000).fill({ title: ['q'], body: ['q', 'q', 'q'] });
  const property = fc.asyncProperty(holders, fc.array(query, { minLength: 8 }), async (list, queries) => {
    const indexes = await indexesOf([...list, ...others]);
    for (const asked of queries) {
      for (const index of indexes) {
        const { hits } = index.searchSync(asked.join(' '), { limit: 100 });
        for (const limit of [1, 2, 5, 10])
          expect(index.searchSync(asked.join(' '), { limit }).hits).toEqual(hits.slice(0, limit));
      }
    }
  });
  await fc.assert(property, seeded(8));
});
