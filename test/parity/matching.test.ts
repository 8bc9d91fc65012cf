// The engines' conditions and word lookups, against a referee that reads every document.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Anchor, Reach, RowAt } from '../../src/analysis/constants.js';
import { Round } from '../../src/query/words/probes.js';
import { seeded } from '../support/index.js';
import { holdsPhrase, nameScore } from '../support/plain-engine.js';
import { isOneEditAway } from '../support/plain-names.js';
import {
  corpus,
  fieldWeights,
  holdingOf,
  matchedWords,
  nameKey,
  pageOf,
  rowsOf,
  similarities,
  typedText,
  withSearchers,
} from '../support/small-corpus.js';

const several = (arbitrary) => fc.array(arbitrary, { minLength: 10, maxLength: 10 });
const TERM_COUNT = 5;
const terms = fc.array(
  fc.record({ similarities, fields: fc.oneof({ arbitrary: fc.constant(null), weight: 3 }, fc.subarray([0, 1, 2])) }),
  { minLength: TERM_COUNT, maxLength: TERM_COUNT },
);
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    fc.record({
      kind: fc.constant('phrase'),
      phrase: fc.array(fc.nat(TERM_COUNT - 1), { minLength: 1, maxLength: 3 }),
    }),
    fc.record({ kind: fc.constant('name'), keys: fc.array(nameKey, { maxLength: 2 }) }),
    {
      arbitrary: fc.record({
        kind: fc.constantFrom('all', 'any', 'not'),
        parts: fc.array(tie('condition'), { maxLength: 3 }),
      }),
      weight: 4,
    },
  ),
}));
const WEIGHTS = { weight: 1, exactWeight: 0.3, leadWeight: 0.1, prefersExact: false, ignoresExtras: false };

function meets(document, { kind, parts, phrase, keys }, terms, fields, analyser) {
  if (kind === 'name') return nameScore(document, keys, fields, analyser) > 0;
  if (kind === 'phrase') {
    const shared = fields.filter(({ field }) => phrase.every((term) => terms[term].fields?.includes(field) ?? true));
    return holdsPhrase(
      document,
      phrase.map((term) => terms[term].similarities),
      shared,
    );
  }
  const met = parts.filter((part) => meets(document, part, terms, fields, analyser)).length;
  return { all: met === parts.length, any: met > 0, not: met === 0 }[kind];
}

it('matches any tree of phrases and names, and ranks only its matches', async () => {
  const verdicts = [0, 0];
  const property = fc.asyncProperty(corpus(1, 40), several(fc.tuple(terms, condition, fieldWeights)), (given, list) =>
    withSearchers(given, ({ searchers, documents }) => {
      for (const [asked, condition, fields] of list) {
        const expected = documents.filter(
          (document) => document.isLive && meets(document.fields, condition, asked, fields, given.analyser),
        );
        verdicts[0] += expected.length;
        verdicts[1] += documents.length - expected.length;
        for (const searcher of searchers) {
          const terms = asked.map((term) => ({
            ...term,
            ...WEIGHTS,
            matched: matchedWords(searcher, term.similarities),
          }));
          const matching = { query: { terms, conditions: [condition] }, fields };
          const matches = searcher.matchSync(matching, null);
          const isMatch = ({ segment, address }) => (matches[segment][(address % 65_536) >> 5] >>> (address & 31)) & 1;
          expect(documents.filter(isMatch).map(({ address }) => address)).toEqual(
            expected.map(({ address }) => address),
          );
          expect(searcher.firstMetSync(matching, null)).toBe(expected.length > 0 ? 0 : 1);
          const query = { terms, bonuses: [{ phrase: [0, 1], weight: 0.5 }], names: [], saturation: 1 };
          for (const limit of [1, 100])
            expect(pageOf(searcher, { query: { ...query, condition }, fields, limit })).toEqual(
              pageOf(searcher, { query, fields, limit }, matches),
            );
        }
      }
    }),
  );
  await fc.assert(property, seeded(50));
  expect(Math.min(...verdicts)).toBeGreaterThan(1000);
});

it('knows whether a live document has a name', async () => {
  const answers = new Set();
  const property = fc.asyncProperty(corpus(1, 6), several(fc.tuple(nameKey, fieldWeights)), (given, list) =>
    withSearchers(given, ({ searchers, documents }) => {
      for (const [key, fields] of list) {
        const live = documents.filter(({ isLive }) => isLive);
        const expected = live.some((document) => nameScore(document.fields, [key], fields, given.analyser) > 0);
        for (const searcher of searchers)
          expect(searcher.lookUpSync({ probes: [], names: [key] }, holdingOf(fields), 1e9).hasNames()).toEqual([
            expected,
          ]);
        answers.add(expected);
      }
    }),
  );
  await fc.assert(property, seeded(80));
  expect(answers.size).toBe(2);
});

const startsOf = (word) => [...word].map((_, at) => [...word].slice(0, at + 1).join(''));
const isAlike = (typed, word) => typed === word || isOneEditAway(typed, word);
const RULES = new Map([
  [Reach.exact, (typed, word) => word === typed],
  [Reach.completions, (typed, word) => word.startsWith(typed)],
  [Reach.misspelt, isAlike],
  [
    Reach.misspelt | Reach.completions,
    (typed, word) =>
      isAlike(typed, word) ||
      word.startsWith(typed) ||
      startsOf(word).some((start) => [...start].length >= 4 && isAlike(typed, start)),
  ],
]);

it('finds the words of each reach, and counts their live holders in the searched fields', async () => {
  const lookups = several(fc.tuple(typedText, fc.option(fieldWeights)));
  const property = fc.asyncProperty(corpus(1, 20), lookups, (given, list) =>
    withSearchers(given, ({ searchers, documents }) => {
      const wordsIn = (fields) => fields.flatMap(({ items, extras }) => [...items.flat(), ...extras]);
      for (const [text, weights] of list) {
        const typed = text.split(' ', 2).join('');
        const numbers = weights?.map(({ field }) => field) ?? null;
        for (const [reach, reaches] of RULES) {
          const expected = {};
          for (const { fields, isLive } of documents) {
            const searched = wordsIn(fields.filter((_, field) => numbers?.includes(field) ?? true));
            for (const word of new Set(wordsIn(fields).filter((word) => reaches(typed, word)))) {
              const isWhole = reach & Reach.misspelt ? isAlike(typed, word) : typed === word;
              expected[word] ??= { isWhole, documents: 0, holders: 0 };
              expected[word].documents++;
              expected[word].holders += Number(isLive && searched.includes(word));
            }
          }
          const held = Object.entries(expected).filter(([, { holders }]) => holders > 0);
          for (const searcher of searchers) {
            const rows = rowsOf(searcher, typed, reach, weights);
            expect(searcher.textsOf(rows.map(({ id }) => id))).toEqual(rows.map(({ text }) => text));
            const found = rows.map(({ text, anchors, documents, holders }) => [
              text,
              { isWhole: (anchors & Anchor.end) > 0, documents, holders },
            ]);
            expect(found.sort(), `${typed}, reach ${reach}`).toEqual(held.sort());
          }
        }
      }
    }),
  );
  await fc.assert(property, seeded(40));
});

it('gives up a lookup that would read too many words, and gives the same answers without holding the event loop', async () => {
  const text = Array.from({ length: 3000 }, (_, at) => `abca${at.toString(36)}`).join(' ');
  const batches = [[{ texts: [[text], [], []], isLive: true }]];
  await withSearchers({ batches, analyser: 2 }, async ({ searchers }) => {
    for (const searcher of searchers) {
      const round = new Round();
      round.first('abca', Reach.completions);
      expect(searcher.lookUpSync(round, holdingOf(null), 1000)).toBeUndefined();
      const answers = await searcher.lookUp(round, holdingOf(null));
      const rows = rowsOf(searcher, 'abca', Reach.completions);
      expect(rows).toHaveLength(3000);
      expect(answers.textOf(answers.firstRow(0))).toBe(rows[0].text);
      expect((answers.endRow(0) - answers.firstRow(0)) / RowAt.size).toBe(3000);
    }
  });
});

it('reaches a word by three letters only if both go on with an ending', async () => {
  const text = 'run runs running runner runway rung runt rune runes runic runé бег бегемот';
  const batches = [[{ texts: [[text], [], []], isLive: true }]];
  await withSearchers({ batches, analyser: 2 }, ({ searchers }) => {
    for (const searcher of searchers) {
      const reached = (word, reach = Reach.forms) =>
        rowsOf(searcher, word, reach)
          .map(({ text }) => text)
          .join(' ');
      expect(reached('run')).toBe('run rune runes runner running runs runt');
      expect(reached('runs')).toBe('run rune runes runner running runs runt');
      expect(reached('rung')).toBe('rung');
      expect(reached('run', Reach.forms | Reach.completions)).toContain('runway');
      expect(reached('бег')).toBe('бег бегемот');
    }
  });
});

it('completes a prefix with the words that the most live documents hold', async () => {
  let completed = 0;
  const property = fc.asyncProperty(corpus(1, 20), several(fc.tuple(typedText, fc.nat(6))), (given, list) =>
    withSearchers(given, async ({ searchers, documents }) => {
      const placedIn = ({ fields }) => fields.flatMap(({ items }) => items.flat());
      const written = new Set(documents.filter(({ isLive }) => isLive).flatMap(placedIn));
      const totals = new Map();
      for (const document of documents.filter(({ isLive }) => isLive)) {
        for (const word of new Set([...placedIn(document), ...document.fields.flatMap(({ extras }) => extras)]))
          if (written.has(word)) totals.set(word, (totals.get(word) ?? 0) + 1);
      }
      const commonest = Array.from(totals, ([word, documents]) => ({ word, documents })).sort(
        (a, b) => b.documents - a.documents || Buffer.compare(Buffer.from(a.word), Buffer.from(b.word)),
      );
      for (const [text, limit] of list) {
        const [prefix] = text;
        const expected = commonest.filter(({ word }) => word.startsWith(prefix)).slice(0, limit);
        for (const searcher of searchers) expect(await searcher.complete(prefix, limit, null)).toEqual(expected);
        completed += expected.length;
      }
    }),
  );
  await fc.assert(property, seeded(20));
  expect(completed).toBeGreaterThan(100);
});
