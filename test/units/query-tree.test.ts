import { expect, it } from 'vitest';
import { TEXT_ANALYSER_1 } from '../../src/analysis/analyser.js';
import { PROFILES } from '../../src/api/options/profile.js';
import { listBits } from '../../src/engine/bitmap.js';
import { createEngine } from '../../src/engine/selection.js';
import { planText } from '../../src/query/expand/text-plan.js';
import { parseWords } from '../../src/query/parse/parse-query.js';
import { runAtOnce } from '../../src/scheduling/pacing.js';

const parse = (text) => runAtOnce(parseWords(text, TEXT_ANALYSER_1, { prefix: false, syntax: false }));
const textsOf = ({ words }) => words.map(({ text }) => text).join(' ');

it('gives a joined form to each of the words that it stands for', () => {
  const { clauses } = parse('tool box, red');
  expect(clauses.map(({ word, alternatives }) => [word.text, ...alternatives.map(textsOf)])).toEqual([
    ['tool', 'toolbox'],
    ['box', 'toolbox'],
    ['red'],
  ]);
});

it.each([true, false])('meets a clause with an alternative of several words, when matchAll is %s', (matchAll) => {
  const texts = ['nyc', 'new york', 'york new', 'new'];
  const engine = createEngine({ choice: 'auto', threads: 1 }, PROFILES.text);
  const segment = engine.buildSync({ texts, fields: [0, 0, 0, 0], ends: [1, 2, 3, 4], vectors: [] });
  const searcher = engine.createSearcher([segment], [null]);
  const vocabulary = { settings: { profile: PROFILES.text }, documentCount: 4, totalLength: 6, searcher };
  const fields = [{ field: 0, weight: 1 }];

  const alternatives = [{ words: TEXT_ANALYSER_1.wordsOf('new york'), isUnfinished: false }];
  const tree = parse('nyc');
  const widened = { ...tree, clauses: [{ ...tree.clauses[0], alternatives }], alternatives };
  const plan = runAtOnce(planText(widened, { matchAll, mode: 'lexical', fields }, vocabulary));
  const [matches] = searcher.matchSync({ condition: plan.condition(), fields }, null);
  const [ranked] = searcher.rankSync([{ query: plan.scoring, fields, limit: 10 }], plan.narrows ? [matches] : null);
  expect([...listBits(matches)]).toEqual([0, 1]);
  expect([...ranked].filter((_, at) => at % 2 === 0).sort()).toEqual([0, 1]);
});
