import { describe, expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

const texts = ['cold brew tea', 'brew cold tea', "don't stop now", "now stop don't", '東京の夜', '夜の東京'];
const search = async (query, options = {}) =>
  (await found(await indexOf(texts), query, { syntax: true, ...options })).sort();

describe('quotation marks', () => {
  const pairs = '“” „“ „” ”” ＂＂ «» »« »» ‹› ›‹ ‘’ ‚‘ ‚’ 「」 ｢｣ 『』 ﹁﹂ 〝〞 《》 〈〉'.split(' ');

  it.each(pairs)('%s hold a phrase, close it, and can be excluded', async ([open, close]) => {
    expect(await search(`${open}cold brew${close}`)).toEqual([0]);
    expect(await search(`${open}cold brew${close} coffee`)).toEqual([0]);
    expect(await search(`tea -${open}cold brew${close}`)).toEqual([1]);
  });

  it.each(['«»', '「」', '‘’'])('%s count toward the limit on phrases', async ([open, close]) => {
    expect(await search(`${open}cold brew${close} `.repeat(32))).toEqual([0]);
    await expectFailure(() => search(`${open}cold brew${close} `.repeat(33)), 'LIMIT_EXCEEDED', /33 phrases/);
  });

  it.each([
    ['French spacing', '« cold brew » coffee', [0]],
    ['no spaces around', '昨日「東京の夜」を見た', [4]],
    ['single marks with no spaces around', '昨日‘東京の夜’を見た', [4]],
    ['a quotation inside another', '«brew “cold” tea»', [1]],
    ['an apostrophe inside single marks', '‘don’t stop’', [2]],
    ['a phrase straight after an exclusion', '-stop「cold brew」', [0]],
  ])('reads %s', async (_, query, expected) => {
    expect(await search(query)).toEqual(expected);
  });

  it.each(['«cold br', '「cold br', '»cold br'])('leaves %s open while it is typed', async (query) => {
    expect(await search(query, { prefix: true })).toEqual([0]);
  });

  it.each([
    "'cold brew'",
    '’cold brew’',
    'l’cold brew’s',
    'Hawai‘i cold brew kids’',
    '‘90s cold brew',
    '‘90s cold brew’s tea',
    'cold ‘n’ brew',
    'drinks › cold brew',
    'drinks » cold brew',
    'drinks」cold brew',
  ])('finds no phrase in %s', async (query) => {
    expect(await search(query)).toEqual([0, 1]);
  });

  it('are plain text without syntax', async () => {
    expect(await search('«cold brew»', { syntax: false })).toEqual([0, 1]);
  });
});
