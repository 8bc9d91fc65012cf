// The engines' conditions and word lookups, against a referee that reads every document.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Anchor, Nearness, Reach } from '../../src/analysis/constants.js';
import { Role } from '../../src/analysis/text-words.js';
import { PROFILES } from '../../src/api/options/profile.js';
import { EVERY_SEGMENT } from '../../src/engine/engine.js';
import { lookupOf } from '../../src/query/expand/lookup.js';
import { WordExpander } from '../../src/query/expand/word-expander.js';
import { WordSource } from '../../src/query/expand/word-source.js';
import { seeded } from '../support/index.js';
import { holdsPhrase, nameScore } from '../support/plain-engine.js';
import { isOneEditAway } from '../support/plain-names.js';
import {
  corpus,
  fieldWeights,
  matchedWords,
  nameKey,
  recordsOf,
  similarities,
  typedText,
  withSearchers,
} from '../support/small-corpus.js';

const TOLERANT = { forms: true, typos: true, inside: true };
const several = (arbitrary) => fc.array(arbitrary, { minLength: 10, maxLength: 10 });
const phrases = (maxLength) => fc.array(fc.array(similarities, { minLength: 1, maxLength: 3 }), { maxLength });
const condition = fc.record({
  clauses: fc.array(phrases(3), { maxLength: 2 }),
  names: fc.array(nameKey, { maxLength: 2 }),
  required: phrases(1),
  excluded: phrases(2),
});

/** A ranking that checks the condition as it goes gives what one of the matches alone does. */
function expectSameRanking(searcher, condition, fields, matches) {
  const weights = {
    weight: 1,
    exactWeight: 0.3,
    leadWeight: 0.1,
    pairWeight: 0.5,
    phraseLength: 2,
    prefersExact: false,
  };
  const terms = [...condition.clauses.flat(2), ...condition.required.flat()].map((matched) => ({
    matched,
    ...weights,
  }));
  const query = { terms, names: condition.names, saturation: 1 };
  const pages = (asked, masks) =>
    searcher
      .rankSync(
        [1, 100].map((limit) => ({ query: asked, fields, limit })),
        masks,
      )
      .flatMap((page) => [...page])
      .join();
  expect(pages({ ...query, condition }, null)).toBe(pages(query, matches));
}

it('matches clauses or names, with all that is required and nothing excluded', async () => {
  let byNameAlone = 0;
  const property = fc.asyncProperty(corpus(1, 40), several(fc.tuple(condition, fieldWeights)), (given, list) =>
    withSearchers(given, ({ searchers, documents }) => {
      for (const [{ clauses, names, required, excluded }, fields] of list) {
        const [matches, ...others] = searchers.map((searcher) => {
          const lookUp = (some) => some.map((phrase) => phrase.map((words) => matchedWords(searcher, words)));
          const asked = { clauses: clauses.map(lookUp), names, required: lookUp(required), excluded: lookUp(excluded) };
          const bitmaps = searcher.matchSync({ condition: asked, fields }, null);
          expectSameRanking(searcher, asked, fields, bitmaps);
          return bitmaps.map((bits) => [...bits]);
        });
        for (const other of others) expect(other).toEqual(matches);
        for (const document of documents) {
          const holds = (phrase) => holdsPhrase(document.fields, phrase, fields);
          const meetsClauses = clauses.every((clause) => clause.some(holds));
          const passes = document.isLive && required.every(holds) && !excluded.some(holds);
          const isNamed = nameScore(document.fields, names, fields, given.analyser) > 0;
          const at = document.address % 65_536;
          const isMatch = ((matches[document.segment][at >> 5] >>> (at & 31)) & 1) === 1;
          expect(isMatch).toBe(passes && (meetsClauses || isNamed));
          byNameAlone += Number(isMatch && !meetsClauses);
        }
      }
    }),
  );
  await fc.assert(property, seeded(50));
  expect(byNameAlone).toBeGreaterThan(50);
});

it('knows whether a live document has a name', async () => {
  const answers = new Set();
  const property = fc.asyncProperty(corpus(1, 6), several(fc.tuple(nameKey, fieldWeights)), (given, list) =>
    withSearchers(given, ({ searchers, documents }) => {
      for (const [key, fields] of list) {
        const live = documents.filter(({ isLive }) => isLive);
        const expected = live.some((document) => nameScore(document.fields, [key], fields, given.analyser) > 0);
        for (const searcher of searchers) expect(searcher.hasName(key, fields)).toBe(expected);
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
  [Reach.beginnings, (typed, word) => typed.startsWith(word)],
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
          for (const { segment, fields, isLive } of documents) {
            const searched = wordsIn(fields.filter((_, field) => numbers?.includes(field) ?? true));
            for (const word of new Set(wordsIn(fields).filter((word) => reaches(typed, word)))) {
              const isWhole = reach & Reach.misspelt ? isAlike(typed, word) : typed === word;
              expected[`${segment} ${word}`] ??= { length: [...word].length, isWhole, documents: 0, holders: 0 };
              expected[`${segment} ${word}`].documents++;
              expected[`${segment} ${word}`].holders += Number(isLive && searched.includes(word));
            }
          }
          if (reach === Reach.beginnings)
            for (const record of Object.values(expected)) record.holders = Math.min(1, record.holders);
          for (const searcher of searchers) {
            const records = recordsOf(searcher.expand([typed], [reach], numbers, EVERY_SEGMENT)[0]);
            const words = searcher.textsOf(records.flatMap(({ segment, ordinal }) => [segment, ordinal]));
            const found = records.map(({ segment, length, anchors, documents, holders }, at) => [
              `${segment} ${words[at]}`,
              { length, isWhole: (anchors & Anchor.end) > 0, documents, holders },
            ]);
            expect(found.sort(), `${typed}, reach ${reach}`).toEqual(Object.entries(expected).sort());
          }
        }
      }
    }),
  );
  await fc.assert(property, seeded(40));
});

it('looks words up in a few segments at a time, and finds what one look at them all does', async () => {
  const words = ['abcab', 'abcabc', 'cabcab', 'abcba'];
  const batches = Array.from({ length: 21 }, (_, at) => [{ texts: [[words[at % 4]], [], []], isLive: at % 5 > 0 }]);
  const counted = (steps) => {
    for (let pauses = 0; ; pauses++) {
      const { done, value } = steps.next();
      if (done) return { pauses, value };
    }
  };
  await withSearchers({ batches, analyser: 2 }, ({ searchers }) => {
    for (const searcher of searchers) {
      const source = new WordSource({ searcher, segmentCount: batches.length }, null);
      const wanted = ['abca', 'none', 'ab'].map((word) => ({ word, reach: Reach.completions | Reach.inside }));
      const expansions = source.expand(wanted, true);
      // Four of the sixteen segments with such a word have it only in a removed document.
      expect(expansions.map((expansion) => recordsOf(expansion).length)).toEqual([12, 0, 12]);
      expect(counted(source.expandInSteps(wanted, true))).toEqual({ pauses: 3, value: expansions });
      const near = searcher.listWords('abcab', Nearness.oneEdit, null, null, EVERY_SEGMENT);
      expect(near).toHaveLength(16);
      expect(counted(source.near('abcab', Nearness.oneEdit))).toEqual({ pauses: 3, value: near });
    }
  });
});

it('expands words alike when two searches take turns at every pause', async () => {
  const words = ['abcab', 'abcabc', 'cabcab', 'abcba'];
  const batches = Array.from({ length: 21 }, (_, at) => [{ texts: [[words[at % 4]], [], []], isLive: true }]);
  const lookupsOf = (query) =>
    query
      .split(' ')
      .map((text) => lookupOf({ text, role: Role.word, start: 0, end: text.length }, text, false, TOLERANT));
  const queries = ['abca abcabb abca cabcab', 'abcabb cabcab abca'].map(lookupsOf);
  await withSearchers({ batches, analyser: 2 }, ({ searchers }) => {
    for (const searcher of searchers) {
      const newExpander = () =>
        WordExpander.of(
          { searcher, segmentCount: 21, size: 21, cacheShare: 1, settings: { profile: PROFILES.text } },
          null,
        );
      const shared = newExpander();
      const searches = queries.map((lookups) => shared.findInSteps(lookups));
      const found = [undefined, undefined];
      while (found.includes(undefined)) for (const at of [0, 1]) found[at] ??= searches[at].next().value;
      expect(found).toEqual(queries.map((lookups) => newExpander().find(lookups)));
      expect(found[1][0].corrections[0]).toBe('abcab');
    }
  });
});

it('reaches a word by three letters only if both go on with an ending', async () => {
  const text = 'run runs running runner runway rung runt rune runes runic runé бег бегемот';
  const batches = [[{ texts: [[text], [], []], isLive: true }]];
  await withSearchers({ batches, analyser: 2 }, ({ searchers }) => {
    for (const searcher of searchers) {
      const reached = (word, reach = Reach.forms) => {
        const records = recordsOf(searcher.expand([word], [reach], null, EVERY_SEGMENT)[0]);
        return searcher.textsOf(records.flatMap(({ segment, ordinal }) => [segment, ordinal])).join(' ');
      };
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
