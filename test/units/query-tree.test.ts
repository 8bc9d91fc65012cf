import { expect, it } from 'vitest';
import { TEXT_ANALYSER_1 } from '../../src/analysis/analyser.js';
import { PROFILES } from '../../src/api/options/profile.js';
import { listBits } from '../../src/engine/bitmap.js';
import { createEngine } from '../../src/engine/selection.js';
import { planText } from '../../src/query/expand/text-plan.js';
import { parseWords } from '../../src/query/parse/parse-query.js';
import { runAtOnce } from '../../src/scheduling/pacing.js';

const tolerate = { typos: true, forms: true, inside: true };
const parse = (text, options = {}) =>
  runAtOnce(
    parseWords(
      text,
      { profile: { name: 'text', analyser: 1 } },
      { prefix: false, syntax: false, matchAll: false, tolerate, ...options },
    ),
  );
const textsOf = ({ words }) => words.map(({ text }) => text).join(' ');

it('gives a joined form to each of the words that it stands for', () => {
  const { clauses } = parse('tool box, red');
  expect(clauses.map(({ word, alternatives }) => [word.text, ...alternatives.map(textsOf)])).toEqual([
    ['tool', 'toolbox'],
    ['box', 'toolbox'],
    ['red'],
  ]);
});

const alternativesOf = (text, options) =>
  parse(text, options).clauses.map(({ word, alternatives }) => [word.text, ...alternatives.map(textsOf)].join(', '));

it.each([
  ['all in one', {}, ['all, allin, allinone', 'in, allin, inone, allinone', 'one, inone, allinone']],
  ['2 5', {}, ['2', '5']],
  ['10,000', {}, ['10, 10000', '000, 10000']],
  ['wi-fi', {}, ['wi, wifi', 'fi, wifi']],
  ['tool box wi-fi', { tolerate: { ...tolerate, forms: false } }, ['tool', 'box', 'wi', 'fi']],
  ['salt, and, pepper', { matchAll: true }, ['salt', 'and, salt pepper', 'pepper']],
  ['数据库', { matchAll: true }, ['数, 数据', '据, 数据, 据库', '库, 据库']],
  ['数据库', {}, ['数', '据', '库']],
])('gives the words of %s under %j their alternatives', (text, options, expected) =>
  expect(alternativesOf(text, options)).toEqual(expected),
);

it.each([true, false])('meets a clause with an alternative of several words, when matchAll is %s', (matchAll) => {
  const texts = ['nyc', 'new york', 'york new', 'new'];
  const engine = createEngine({ choice: 'auto', threads: 1 }, PROFILES.text);
  const segment = engine.buildSync({ texts, fields: [0, 0, 0, 0], ends: [1, 2, 3, 4], vectors: [] });
  const searcher = engine.createSearcher([segment], [null]);
  const vocabulary = {
    settings: { profile: PROFILES.text },
    documentCount: 4,
    segmentCount: 1,
    totalLength: 6,
    searcher,
  };
  const fields = [{ field: 0, weight: 1 }];

  const alternatives = [{ words: TEXT_ANALYSER_1.wordsOf('new york'), isUnfinished: false, weight: 1 }];
  const tree = parse('nyc');
  const widened = { ...tree, clauses: [{ ...tree.clauses[0], alternatives }], alternatives };
  const plan = runAtOnce(
    planText(widened, { matchAll, mode: 'lexical', fields, fieldNumbers: null, tolerate }, vocabulary),
  );
  const [matches] = searcher.matchSync({ condition: plan.condition(), fields }, null);
  const [ranked] = searcher.rankSync([{ query: plan.scoring, fields, limit: 10 }], plan.narrows ? [matches] : null);
  expect([...listBits(matches)]).toEqual([0, 1]);
  expect([...ranked].filter((_, at) => at % 2 === 0).sort()).toEqual([0, 1]);
});
