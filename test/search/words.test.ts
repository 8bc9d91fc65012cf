import { describe, expect, it } from 'vitest';
import { expectFailure, found, indexOf } from '../support/index.js';

describe('syntax', () => {
  const texts = ['New York pizza', 'york is new', 'new yorker pizza', 'pizza with olives', '東京都', '京東'];

  it.each([
    ['"new york"', [0]],
    ['“NEW, york” olives', [0]],
    ['"new york', [0]],
    ['pizza -olives', [0, 2]],
    ['pizza -olivs', [0, 2, 3]],
    ['pizza -"new york"', [2, 3]],
    ['-pizza', [1, 4, 5]],
    ['"東京"', [4]],
    ['with-olives', [3]],
    ['olives "', [3]],
    ['olives -', [3]],
  ])('reads %s', async (query, expected) => {
    expect((await found(await indexOf(texts), query, { syntax: true })).sort()).toEqual(expected);
  });

  it('tells an apostrophe or a decimal point from a space', async () => {
    const index = await indexOf(["don't stop", 'don stop', '3.5 litres', 'sizes 3, 5']);
    const queries = ['"don\'t stop"', "stop -don't", '"3.5"'];
    expect(await Promise.all(queries.map((query) => found(index, query, { syntax: true })))).toEqual([[0], [1], [2]]);
  });

  it('lets the last word of an open quote be unfinished', async () => {
    expect((await found(await indexOf(texts), '"new yo', { syntax: true, prefix: true })).sort()).toEqual([0, 2]);
  });

  it('limits the number of phrases', async () => {
    const index = await indexOf(texts);
    await expectFailure(() => index.search('-"a b" '.repeat(33), { syntax: true }), 'LIMIT_EXCEEDED', /33 phrases/);
  });

  it('is plain text unless it is asked for', async () => {
    expect(await found(await indexOf(texts), '-olives')).toEqual([3]);
  });
});

describe('suggestions', () => {
  const tenants = () =>
    indexOf(
      [
        { id: 1, tenant: 'a', text: 'keyboard kettle' },
        { id: 2, tenant: 'a', text: 'keyboard' },
        { id: 3, tenant: 'b', text: 'kerosene merger' },
      ],
      { fields: ['text'], filterable: { tenant: 'keyword' } },
    );

  it('completes the last word, commonest first', async () => {
    expect(await (await tenants()).suggest('Red KE', { limit: 2 })).toEqual([
      { text: 'Red keyboard', count: 2 },
      { text: 'Red kerosene', count: 1 },
    ]);
  });

  it('offers no word that nobody wrote', async () => {
    const index = await indexOf(['stainless-steel', 'ワイヤレスイヤホン']);
    expect([await index.suggest('stain'), await index.suggest('ワイヤ')]).toEqual([
      [{ text: 'stainless', count: 1 }],
      [],
    ]);
  });

  it('respells only the words that need it', async () => {
    const index = await tenants();
    expect(await index.didYouMean('Kettle, keybord!')).toBe('Kettle, keyboard!');
    expect(await index.didYouMean('kettle xqzvkw')).toBeUndefined();
  });

  it("never shows another tenant's words, or a removed document's", async () => {
    const index = await tenants();
    expect(await index.suggest('ker', { where: { tenant: 'a' } })).toEqual([]);
    expect(await index.didYouMean('mergre', { where: { tenant: 'a' } })).toBeUndefined();
    expect(await index.didYouMean('mergre', { where: { tenant: 'b' } })).toBe('merger');
    await index.remove(3);
    expect([await index.suggest('ker'), await index.didYouMean('mergre')]).toEqual([[], undefined]);
  });
});

it('explains a hit word by word, in parts that add up to its score', async () => {
  const index = await indexOf(['wireless headphones, one headphone case', 'wired mouse']);
  const [{ score, explanation }] = (await index.search('Wirless headphones zebra', { explain: true })).hits;
  expect(explanation.map(({ word, matched }) => [word, matched])).toEqual([
    ['Wirless', ['wireless']],
    ['headphones', ['headphones', 'headphone']],
    ['zebra', []],
  ]);
  expect(explanation.reduce((sum, part) => sum + part.score, 0)).toBeCloseTo(score, 5);
});
