import fc from 'fast-check';
import { expect, it } from 'vitest';
import { contractRuns, indexOf } from '../support/backend.js';
import { found } from '../support/index.js';
import { isNear, matchesWord } from '../support/match-rule.js';

// Few letters, so that words often lie near each other. None of them has another spelling by sound.
const word = fc.string({ unit: fc.constantFrom(...'бвгд'), minLength: 1, maxLength: 11, size: 'max' });

it('matches exactly the words that a scan of the vocabulary does', async () => {
  const property = fc.asyncProperty(
    fc.uniqueArray(word, { minLength: 150, maxLength: 200 }),
    fc.array(word, { minLength: 20 }),
    async (words, queries) => {
      const index = await indexOf(words);
      for (const query of queries) {
        const within = (edits) => words.filter((other) => isNear(query, other, edits)).sort();
        const isTypo = query.length >= 4 && !words.includes(query);
        const nearest = !isTypo ? [] : within(1).length > 0 || query.length < 8 ? within(1) : within(2);
        const sources = [query, ...nearest.slice(0, 3)];
        const expected = words.filter((other) => sources.some((source) => matchesWord(source, other)));
        expect((await found(index, query, { limit: 1000 })).map((id) => words[id]).sort()).toEqual(expected.sort());
      }
    },
  );
  await fc.assert(property, contractRuns(25));
});

it('corrects a word once the last document that held it is removed', async () => {
  const index = await indexOf(['house', 'mouse', 'a', 'b', 'c']);
  expect(await found(index, 'house')).toEqual([0]);
  await index.remove(0);
  await index.commit();
  expect(await found(index, 'house')).toEqual([1]);
});

it('keeps the weight of a function word in an index of another language', async () => {
  const index = await indexOf(['the die of the press', 'the cast of the play', 'the cast and the crew']);
  expect((await found(index, 'die cast'))[0]).toBe(0);
});

it('ignores invisible characters inside a word', async () => {
  expect(await found(await indexOf(['soft\u00adware', 'zero\u200dwidth']), 'software')).toEqual([0]);
});

it('corrects by sound, but not from a string that only shares its consonants', async () => {
  const index = await indexOf(['physics', 'pharmaceutical', 'wejas']);
  const queries = ['fizzix', 'farmasutical', 'wuuauhjjhz'];
  expect(await Promise.all(queries.map((query) => found(index, query)))).toEqual([[0], [1], []]);
});

it.each([
  ['wireless zzz', []],
  ['wireless-zzz', []],
  ['headphone case', []],
  ['model 12345', []],
  ['wireless ke', [0]],
  ['tool bo', [2]],
])("under 'all' with prefix, lets %s find %j", async (query, expected) => {
  const index = await indexOf(['wireless keyboard', 'studio headphones', 'red toolbox', 'model 12346']);
  const { hits, total } = await index.search(query, { match: 'all', prefix: true, count: true });
  expect([hits.map(({ id }) => id), total]).toEqual([expected, expected.length]);
});

it("under 'all', finds for unrelated words only the documents that each finds alone", async () => {
  // No word mixes the alphabets, so no word of a document is made of two words of the query.
  const [first, second] = ['бвгд', 'κλμν'].map((letters) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 9, size: 'max' }),
  );
  const property = fc.asyncProperty(
    fc.array(fc.tuple(first, second), { minLength: 40, maxLength: 60 }),
    fc.array(fc.tuple(fc.nat(39), second, fc.boolean(), fc.constantFrom(' ', '-')), { minLength: 10 }),
    async (pairs, queries) => {
      const index = await indexOf(pairs.map((pair) => pair.join(' ')));
      const all = async (query, options) => (await found(index, query, { ...options, limit: 100 })).sort();
      for (const [chosen, last, prefix, gap] of queries) {
        const [known] = pairs[chosen];
        const [withKnown, withLast] = [await all(known), await all(last, { prefix })];
        const expected = withKnown.filter((id) => withLast.includes(id));
        expect(await all(known + gap + last, { match: 'all', prefix })).toEqual(expected);
      }
    },
  );
  await fc.assert(property, contractRuns(25));
});
