import fc from 'fast-check';
import { expect, it } from 'vitest';
import { contractRuns, indexOf } from '../support/backend.js';
import { found } from '../support/index.js';
import { holdsInside, isNear, isSureForm, startsAlike } from '../support/match-rule.js';

// Few letters, so that words often lie near each other. None of them has another spelling by sound.
const word = fc.string({ unit: fc.constantFrom(...'бвгд'), minLength: 1, maxLength: 11, size: 'max' });

const vocabulary = fc.uniqueArray(word, { minLength: 150, maxLength: 200 });
const TOLERANCES = Array.from({ length: 8 }, (_, bits) => ({
  typos: (bits & 1) > 0,
  forms: (bits & 2) > 0,
  inside: (bits & 4) > 0,
}));
const [STRICT] = TOLERANCES;
const wordsFound = async (index, words, query, options) =>
  (await found(index, query, { ...options, limit: 1000 })).map((id) => words[id]).sort();
const missingFrom = (list, wanted) => wanted.filter((item) => !list.includes(item));

/** Where each document is one word, and so a name too. `isForm` stands for the rules of languages. */
function scan(words, query, { typos, forms, inside }, isForm) {
  const within = (edits) => words.filter((other) => isNear(query, other, edits)).sort();
  const isTypo = typos && query.length >= 4 && !words.includes(query);
  const names = isTypo ? within(1) : [];
  const nearest =
    isTypo && names.length === 0 && query.length >= 8 ? within(2).filter((other) => other[0] === query[0]) : names;
  // Without `typos`, a slip before the last letter of an unknown word does not pass for a form.
  const isSlip = (other) =>
    !typos && !words.includes(query) && !other.startsWith(query.slice(0, -1)) && isNear(query, other, 1);
  const reaches = (source, other) =>
    source === other || (inside && holdsInside(source, other)) || (forms && isForm(source, other) && !isSlip(other));
  const sources = [query, ...nearest.slice(0, 3)];
  return words.filter((other) => names.includes(other) || sources.some((source) => reaches(source, other))).sort();
}

it('matches the words that a scan of the vocabulary does, under each tolerance', async () => {
  const property = fc.asyncProperty(vocabulary, fc.array(word, { minLength: 10 }), async (words, queries) => {
    const index = await indexOf(words);
    for (const query of queries) {
      const results = [];
      for (const [bits, tolerate] of TOLERANCES.entries()) {
        const actual = await wordsFound(index, words, query, { tolerate });
        const label = `${query} ${JSON.stringify(tolerate)}`;
        // Without `forms`, the two scans are the same.
        expect(missingFrom(actual, scan(words, query, tolerate, isSureForm)), label).toEqual([]);
        expect(missingFrom(scan(words, query, tolerate, startsAlike), actual), label).toEqual([]);
        const stricter = results.filter((_, fewer) => (fewer & bits) === fewer);
        expect(missingFrom(actual, stricter.flat()), label).toEqual([]);
        results.push(actual);
      }
    }
  });
  await fc.assert(property, contractRuns(25));
});

it('completes an unfinished word, and corrects it only if no word starts so', async () => {
  const property = fc.asyncProperty(vocabulary, fc.array(word, { minLength: 10 }), async (words, queries) => {
    const index = await indexOf(words);
    for (const query of queries.map((typed) => typed.slice(0, 7))) {
      const completions = words.filter((other) => other.startsWith(query)).sort();
      expect(await wordsFound(index, words, query, { prefix: true, tolerate: STRICT })).toEqual(completions);
      // The likeliest correction is completed as a name, however short it is.
      const [meant = query] = words.filter((other) => isNear(query, other, 1)).sort();
      const startsNear = (other) =>
        other.startsWith(meant) ||
        [...other].some((_, at) => at + 1 >= Math.min(4, other.length) && isNear(query, other.slice(0, at + 1), 1));
      const expected = completions.length > 0 || query.length < 4 ? completions : words.filter(startsNear).sort();
      const tolerate = { ...STRICT, typos: true };
      expect(await wordsFound(index, words, query, { prefix: true, tolerate }), query).toEqual(expected);
    }
  });
  await fc.assert(property, contractRuns(25));
});

it('leaves out the words that contain a short word, exactly where they would drown it', async () => {
  const counts = fc.tuple(fc.constantFrom('бвгд', 'бвгдд', 'бвгддд'), fc.nat(4), fc.nat(14), fc.nat(14));
  const property = fc.asyncProperty(counts, async ([query, own, longer, inside]) => {
    const copies = (count, text) => Array(count).fill(text);
    const words = ['г', ...copies(own, query), ...copies(longer, `${query}вб`), ...copies(inside, `гг${query}`)];
    const kept = (count) => (query.length <= 5 && own >= 3 && count > 3 * own ? 0 : count);
    expect(await wordsFound(await indexOf(words), words, query, { tolerate: { ...STRICT, inside: true } })).toEqual([
      ...copies(own, query),
      ...copies(kept(longer), `${query}вб`),
      ...copies(kept(inside), `гг${query}`),
    ]);
  });
  await fc.assert(property, contractRuns(100));
});

it('corrects a word once the last document that held it is removed', async () => {
  const index = await indexOf(['housse', 'mousse', 'a', 'b', 'c']);
  expect(await found(index, 'housse')).toEqual([0]);
  await index.remove(0);
  await index.commit();
  expect(await found(index, 'housse')).toEqual([1]);
});

it('keeps the weight of a function word in an index of another language', async () => {
  const index = await indexOf(['the die of the press', 'the cast of the play', 'the cast and the crew']);
  expect((await found(index, 'die cast'))[0]).toBe(0);
});

it('ranks function words as typed above the rare word that they make when joined', async () => {
  const common = Array.from({ length: 30 }, (_, at) => `the note ${at} was in her desk and with the rest`);
  const index = await indexOf(['the washer of the tap', 'the fault was her own', ...common]);
  const hits = await found(index, 'was her', { limit: 40 });
  expect(hits[0]).toBe(1);
  expect(hits).toContain(0);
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

it.each([
  ['are a name', ''],
  ['follow another word', '7 '],
])("under 'all', finds for unrelated words that %s only the documents that each finds alone", async (_, lead) => {
  // No word mixes the alphabets, so no word of a document is made of two words of the query.
  const [first, second] = ['бвгд', 'κλμν'].map((letters) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 9, size: 'max' }),
  );
  const choices = [fc.boolean(), fc.constantFrom(' ', '-'), fc.constantFrom(undefined, ...TOLERANCES)];
  const property = fc.asyncProperty(
    fc.array(fc.tuple(first, second), { minLength: 40, maxLength: 60 }),
    fc.array(fc.tuple(fc.nat(39), fc.oneof(second, fc.nat(9)), ...choices), { minLength: 10 }),
    async (pairs, queries) => {
      const index = await indexOf(pairs.map((pair) => lead + pair.join(' ')));
      for (const [chosen, typed, prefix, gap, tolerate] of queries) {
        const all = async (query, options) => (await found(index, query, { ...options, tolerate, limit: 100 })).sort();
        const [known, partner] = pairs[chosen];
        // A number drops that letter from the document's own second word.
        const last = typeof typed === 'string' ? typed : partner.slice(0, typed + 1) + partner.slice(typed + 2);
        const [withKnown, withLast] = [await all(known), await all(last, { prefix })];
        const expected = withKnown.filter((id) => withLast.includes(id));
        const actual = await all(known + gap + last, { match: 'all', prefix });
        const mayBeStarts = prefix && tolerate?.forms !== false;
        if (expected.length > 0 || (tolerate?.typos === false && !mayBeStarts)) expect(actual).toEqual(expected);
        else {
          // Where nothing is found, one of the two may be taken for a word that is one edit away, or the first for a start.
          const respelt = ([own, other], id) =>
            (mayBeStarts && own.startsWith(known) && withLast.includes(id)) ||
            (isNear(known, own, 1) && withLast.includes(id)) ||
            (isNear(last, other, 1) && withKnown.includes(id));
          if (actual.length > 0) expect(actual.some((id) => respelt(pairs[id], id))).toBe(true);
        }
      }
    },
  );
  await fc.assert(property, contractRuns(25));
});
