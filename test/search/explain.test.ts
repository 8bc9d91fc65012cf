import { expect, it } from 'vitest';
import { indexOf } from '../support/index.js';

const DOCUMENTS = [
  {
    id: 1,
    title: 'Steel kettles',
    body: 'A television for the lighthouse, with a backpack and ice cream',
    code: '7.88.1',
  },
  { id: 2, title: 'A B Cd', body: 'Colour by Mueller', code: 'steel' },
];
const OPTIONS = {
  fields: { title: 2, body: 1, code: { tolerate: false } },
  synonyms: [['tv', 'television']],
  filterable: { code: 'keyword' },
};

it.each([
  ['television', {}, 'body', 'television', 'exact'],
  ['tele', { prefix: true }, 'body', 'television', 'prefix'],
  ['kettle', {}, 'title', 'kettles', 'form'],
  ['müller', {}, 'body', 'mueller', 'spelling'],
  ['house', {}, 'body', 'lighthouse', 'inside'],
  ['lihgthouse', {}, 'body', 'lighthouse', 'typo'],
  ['tv', {}, 'body', 'television', 'synonym'],
  ['icecream', {}, 'body', 'cream', 'split'],
  ['back pack', {}, 'body', 'backpack', 'join'],
  ['7.88.1', {}, 'code', '7.88.1', 'code'],
  ['abcd', {}, 'title', 'abcd', 'name'],
])('names the field and the rule for %s', async (query, options, field, word, rule) => {
  const { hits } = await (await indexOf(DOCUMENTS, OPTIONS)).search(query, { ...options, explain: true });
  expect(hits[0].explanation.flatMap(({ matches }) => matches)).toContainEqual({ field, word, rule });
});

it('explains a tree, with one entry for each word that is sought', async () => {
  const index = await indexOf(DOCUMENTS, OPTIONS);
  const prefer = [{ where: { code: 'steel' } }];
  const { hits } = await index.search('steel (title:kettle OR colour) -absentee', {
    syntax: true,
    explain: true,
    prefer,
  });
  expect(hits).toHaveLength(2);
  for (const { score, explanation } of hits) {
    expect(explanation.map(({ word }) => word)).toEqual(['steel', 'kettle', 'colour', '(prefer)']);
    expect(explanation.reduce((sum, entry) => sum + entry.score, 0)).toBeCloseTo(score, 4);
  }
  const second = hits.find(({ id }) => id === 2);
  expect(second.explanation[0].matches).toEqual([{ field: 'code', word: 'steel', rule: 'exact' }]);
  expect(second.explanation[3].score).toBeCloseTo(second.score / 2, 4);
});
