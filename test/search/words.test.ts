import { describe, expect, it } from 'vitest';
import { indexOf } from '../support/index.js';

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
