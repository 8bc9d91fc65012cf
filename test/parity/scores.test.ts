import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PROFILES } from '../../src/api/options/profile.js';
import { FallbackEngine } from '../../src/engine/fallback/engine.js';
import { DocumentScorer } from '../../src/engine/fallback/search/document-scorer.js';
import { wordsIn } from '../../src/engine/fallback/search/scope.js';
import { boundScores } from '../../src/engine/fallback/search/score-bounds.js';
import { Scratch } from '../../src/engine/fallback/search/scratch.js';
import { CountCode } from '../../src/engine/fallback/segment/count-code.js';
import { runAtOnce } from '../../src/scheduling/pacing.js';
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
    ...['batter', 'better', 'bitter', 'butter', 'knife', 'knives', 'wolf', 'solves', 'flies'],
  ];
  const absent = ['botter', 'magnit', 'wnidow', 'elektromagnit', 'oxtree', 'oxwindow', 'wolves', 'fly', 'qqqq'];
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

it('bounds every score from above, whatever the weights are and whichever terms are skipped', () => {
  const weight = fc.oneof(fc.constant(0), fc.double({ min: 0.001, max: 10, noNaN: true }));
  const term = fc.record({
    similarities: fc.array(fc.oneof(fc.constant(0), fc.constant(64), fc.nat(64)), { minLength: 13, maxLength: 13 }),
    weights: fc.record({ weight, exactWeight: weight, leadWeight: weight, pairWeight: weight }),
    rules: fc.record({ phraseLength: fc.constantFrom(2, 3), prefersExact: fc.boolean() }),
    isSkipped: fc.boolean(),
  });
  const property = fc.property(documents, fc.array(term, { minLength: 1, maxLength: 4 }), (list, terms) => {
    const texts = [WORDS, [], ...list.flatMap(({ title, body }) => [title, body])].map((field) => field.join(' '));
    const segment = new FallbackEngine({}, PROFILES.text).buildSync({
      texts,
      fields: texts.map((_, at) => at % 2),
      ends: Array.from({ length: texts.length / 2 }, (_, at) => 2 * at + 2),
      vectors: [],
    });
    const matchedBy = (similarities) =>
      similarities
        .map((similarity, ordinal) => [0, ordinal, similarity, 1, 1])
        .filter(([, , similarity]) => similarity > 0)
        .sort((a, b) => b[2] - a[2]);
    const scoring = {
      terms: terms.map(({ similarities, weights, rules }) => ({
        ...weights,
        ...rules,
        matched: new Uint32Array(matchedBy(similarities).flat()),
      })),
      saturation: 1,
    };
    const fields = Object.values(FIELDS).map((weight, field) => ({ field, weight }));
    const scope = { segment, position: 0, mask: null, fields, countCode: new CountCode(PROFILES.text) };
    const matched = scoring.terms.map((term) => wordsIn(term.matched, 0));
    const scratch = new Scratch();
    const bounds = scratch.bounds.values;
    runAtOnce(
      boundScores(
        scratch,
        scope,
        scoring,
        matched,
        new Map(),
        new Set([...terms.keys()].filter((at) => terms[at].isSkipped)),
      ),
    );
    const scorer = new DocumentScorer(scope, scoring, matched, scratch);
    const scores = Array.from({ length: segment.documentCount }, (_, document) => scorer.score(document));
    scorer.release();
    for (const [document, score] of scores.entries()) expect(bounds[document]).toBeGreaterThanOrEqual(score);
  });
  fc.assert(property, seeded(300));
});
