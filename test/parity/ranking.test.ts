// The engines' rankings, for queries that no planner need ever write.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rounds, seeded } from '../support/index.js';
import { nameScore, totalScore, wordScore } from '../support/plain-engine.js';
import {
  corpus,
  fieldWeights,
  nameKey,
  pageOf,
  queryOf,
  similarities,
  typedText,
  withSearchers,
} from '../support/small-corpus.js';

const weight = fc.constantFrom(1, 0, 0.002, 0.3, 8);
const term = fc.record({
  similarities,
  weights: fc.oneof(
    { arbitrary: fc.tuple(weight, weight, weight), weight: 3 },
    // The terms of a split word earn nothing apart, and a common word so little that it is skipped.
    fc.constant([0, 0, 0]),
    fc.constant([0.002, 0.001, 0.001]),
  ),
  pairWeight: weight,
  phraseLength: fc.constantFrom(2, 2, 3, 4),
  prefersExact: fc.boolean(),
  ignoresExtras: fc.boolean(),
  fields: fc.oneof({ arbitrary: fc.constant(null), weight: 3 }, fc.subarray([0, 1, 2])),
  // The count is only a hint of how to read them, so it need not be true.
  completions: fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 3 },
    fc.record({
      start: fc.constantFrom('a', 'ab', 'c', 'я'),
      similarity: fc.constantFrom(58, 20),
      documents: fc.constantFrom(1, 1000),
    }),
  ),
});
const terms = fc.array(term, { maxLength: 5 }).map((list) =>
  list.map(({ weights: [weight, exactWeight, leadWeight], ...rest }) => ({
    ...rest,
    weight,
    exactWeight,
    leadWeight,
  })),
);
const searches = (count, parts) =>
  fc.array(
    fc.record({ ...parts, saturation: fc.constantFrom(1, 0.4), fields: fieldWeights, isBoosted: fc.boolean() }),
    { minLength: count, maxLength: count },
  );
const names = fc.array(nameKey, { maxLength: 2 });
const someNames = fc.array(nameKey, { minLength: 1, maxLength: 2 });
const none = fc.constant([]);

function expectRefereeAgrees(ranked, documents, search, analyser) {
  const scores = new Map(ranked);
  const wrong = documents.flatMap(({ address, fields, isLive, factor }) => {
    const byWords = wordScore(fields, search, search.fields);
    const byName = nameScore(fields, search.names, search.fields, analyser);
    const wanted = Number(isLive) * totalScore(byWords, byName) * (search.isBoosted ? factor : 1);
    const score = scores.get(address);
    const agrees = wanted === 0 ? score === undefined : Math.abs(score / wanted - 1) < 1e-5;
    return agrees ? [] : [{ address, score, wanted, fields }];
  });
  expect(wrong).toEqual([]);
  expect(ranked).toEqual([...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]));
}

/** Gives the number of hits. */
async function expectExactRankings(given, list) {
  let hits = 0;
  await withSearchers(given, ({ searchers, documents, factors }) => {
    for (const search of list) {
      const limits = [documents.length, 1, 2, 3, 10];
      const [expected, ...others] = searchers.map((searcher) => {
        const query = queryOf(searcher, search);
        const ranking = {
          query,
          fields: search.fields,
          factors: search.isBoosted ? factors : undefined,
        };
        const pages = limits.map((limit) => pageOf(searcher, { ...ranking, limit }));
        const middle = pages[0].length >> 1;
        const [address, score] = pages[0][middle] ?? [0, 0];
        expect(pageOf(searcher, { ...ranking, limit: 3, start: { address, score } })).toEqual(
          pages[0].slice(middle, middle + 3),
        );
        return pages;
      });
      expectRefereeAgrees(expected[0], documents, search, given.analyser);
      const heads = limits.map((limit) => expected[0].slice(0, limit));
      for (const pages of [expected, ...others]) expect(pages, JSON.stringify(search.names)).toEqual(heads);
      hits += expected[0].length;
    }
  });
  return hits;
}

it.each([
  ['words', corpus(1, 20), searches(6, { terms, names: none }), 60],
  ['names', corpus(1, 30), searches(12, { terms: none, names: someNames }), 60],
  ['words and names', corpus(1, 20), searches(6, { terms, names }), 60],
  ['words and names in large segments', corpus(400, 500), searches(12, { terms, names }), 4],
])('ranks by %s as the referee does, on every kernel and to any depth', async (_, corpora, lists, runs) => {
  let hits = 0;
  const property = fc.asyncProperty(corpora, lists, async (given, list) => {
    hits += await expectExactRankings(given, list);
  });
  await fc.assert(property, { ...seeded(runs), endOnFailure: runs < 10 });
  expect(hits).toBeGreaterThan(1000);
});

// Each engine looks up what follows a common first word, and sums the postings of rare words one by one.
it.each([1, 2])('does so for names that start alike and for rare words, under analyser %i', async (analyser) => {
  const draw = (arbitrary, count) => fc.sample(arbitrary, { ...seeded(count, count), unbiased: true });
  const rests = draw(typedText, 900);
  const documents = draw(corpus(900, 900), 1)[0].batches[0].map((document, at) => ({
    ...document,
    texts: [[`cab ${rests[at]}`], ...(at % 100 === 0 ? document.texts.slice(1) : [[], []])],
  }));
  const named = draw(searches(rounds(60, 1500), { terms: none, names: someNames }), 1)[0].map((search, at) => ({
    ...search,
    fields: [{ field: 0, weight: 1 }],
    names: search.names.map((key) => ({ ...key, text: ['cab ', 'cab', 'cb ', 'caa'][at % 4] + key.text })),
  }));
  const isRare = ([word]) => !/^[abc]+$/.test(word);
  const rare = draw(searches(rounds(20, 500), { terms, names }), 1)[0].map((search) => ({
    ...search,
    terms: search.terms.map((term) => ({ ...term, similarities: new Map([...term.similarities].filter(isRare)) })),
  }));
  const plain = documents.map((document) => ({ ...document, texts: [['cab'], ...document.texts.slice(1)] }));
  expect(await expectExactRankings({ batches: [documents], analyser }, named)).toBeGreaterThan(200);
  expect(await expectExactRankings({ batches: [plain], analyser }, rare)).toBeGreaterThan(10);
});
