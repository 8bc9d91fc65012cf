import { expect, it } from 'vitest';
import { parseWords } from '../../src/query/parse/parse-query.js';

const tolerate = { typos: true, forms: true, inside: true };

/** Each typed word, and then the words of each edge that spans it. */
function waysOf(text, options) {
  const request = { prefix: false, syntax: false, match: 'any', tolerate, ...options };
  const { clauses, edges } = parseWords(text, { profile: { name: 'text', analyser: 1 } }, request);
  return clauses.map(({ word }, at) => {
    const spanning = edges.filter(({ from, to }) => from <= at && at < to);
    return [word.text, ...spanning.map(({ words }) => words.map(({ text }) => text).join(' '))].join(', ');
  });
}

it.each([
  ['tool box, red', {}, ['tool, toolbox', 'box, toolbox', 'red']],
  ['all in one', {}, ['all, allin, allinone', 'in, allin, inone, allinone', 'one, inone, allinone']],
  ['2 5', {}, ['2', '5']],
  ['10,000', {}, ['10, 10000, 10 000', '000, 10000, 10 000']],
  ['wi-fi', {}, ['wi, wifi', 'fi, wifi']],
  ['tool box wi-fi', { tolerate: { ...tolerate, forms: false } }, ['tool', 'box', 'wi', 'fi']],
  ['salt, and, pepper', { match: 'all' }, ['salt', 'and, salt pepper', 'pepper']],
  ['数据库', { match: 'all' }, ['数, 数据', '据, 数据, 据库', '库, 据库']],
  ['数据库', {}, ['数', '据', '库']],
])('gives the words of %s under %j their edges', (text, options, expected) =>
  expect(waysOf(text, options)).toEqual(expected),
);
