import { expect, it } from 'vitest';
import { hanVariants } from '../../src/query/words/han-variants.js';

it.each([
  ['a traditional character', '電', ['电']],
  ['a simplified character', '电', ['電']],
  ['one that stands for two traditional characters', '发', ['發', '髮']],
  ['one that is also traditional itself', '后', ['後']],
  ['one that both scripts share', '山', []],
  ['a form that is kept in Japanese names', '髙', ['高']],
  ['a letter', 'a', []],
  ['a word', '電腦', []],
])('gives the variants of %s', (_, character, expected) => {
  expect(hanVariants(character)).toEqual(expected);
});

it('links thousands of characters, each both ways and never to itself', () => {
  const characters = Array.from({ length: 0x10000 }, (_, unit) => String.fromCharCode(unit));
  const links = characters.flatMap((from) => hanVariants(from).map((to) => [from, to]));
  expect(links.length).toBeGreaterThan(5000);
  expect(links.filter(([from, to]) => from === to || !hanVariants(to).includes(from))).toEqual([]);
  expect(links.filter(([from]) => !/\p{sc=Han}/u.test(from))).toEqual([]);
});
