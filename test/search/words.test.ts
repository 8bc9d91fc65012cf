import { describe, expect, it } from 'vitest';
import { createIndex } from '../../src/index.js';
import { ENGINES } from '../support/engines.js';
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
    expect(await (await tenants()).suggest('(KE', { limit: 2 })).toEqual([
      { text: '(keyboard', count: 2 },
      { text: '(kerosene', count: 1 },
    ]);
  });

  it.each(ENGINES)('offers and counts only what goes with the earlier words, on %s', async (engine) => {
    const texts = ['red kettle', 'red kettle lid', 'red keyboard', 'blue keyboard', 'blue keyboard', 'blue kerosene'];
    const documents = texts.map((text, id) => ({ id, text, shelf: id % 2 }));
    const index = await indexOf(documents, { engine, filterable: { shelf: 'number' } });
    expect(await index.suggest('Red KE')).toEqual([
      { text: 'Red kettle', count: 2 },
      { text: 'Red keyboard', count: 1 },
    ]);
    expect(await index.suggest('red ke', { where: { shelf: 1 } })).toEqual([{ text: 'red kettle', count: 1 }]);
    expect(await index.suggest('lid red ke')).toEqual([{ text: 'lid red kettle', count: 1 }]);
    expect(await index.suggest('ketle l')).toEqual([{ text: 'ketle lid', count: 1 }]);
    expect([await index.suggest('zebra ke'), await index.suggest('red blue ke')]).toEqual([[], []]);
    await index.remove(2);
    expect(await index.suggest('red key')).toEqual([]);
  });

  it('repeats an earlier word only if nothing else fits', async () => {
    const index = await indexOf(['star ship', 'star wars', 'bora bora']);
    expect(await index.suggest('star s')).toEqual([{ text: 'star ship', count: 1 }]);
    expect(await index.suggest('bora b')).toEqual([{ text: 'bora bora', count: 1 }]);
  });

  it('offers an accented word once, in its folded form', async () => {
    const index = await indexOf(['café crème', 'cafe creme']);
    expect(await index.suggest('café crè')).toEqual([{ text: 'café creme', count: 2 }]);
    expect(await index.suggest('~caf')).toEqual([{ text: '~cafe', count: 2 }]);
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

describe.each(ENGINES)('explanations on %s', (engine) => {
  const explained = async (texts, query) => {
    const { hits } = await (await indexOf(texts, { engine })).search(query, { explain: true });
    for (const { score, explanation } of hits)
      expect(explanation.reduce((sum, part) => sum + part.score, 0)).toBeCloseTo(score, 5);
    return Object.fromEntries(hits.map(({ id, explanation }) => [id, explanation]));
  };
  const wordsOf = (explanation) => explanation.map(({ word, matched }) => [word, matched]);

  it('gives each word what it earns alone, and the second of a pair more', async () => {
    const texts = ['an old copper pot beside a kettle', 'an old pot beside a copper kettle', 'copper wire'];
    const both = await explained(texts, 'copper kettle');
    const [copper, kettle] = [await explained(texts, 'copper'), await explained(texts, 'kettle')];
    expect(both[0][0].score).toBeCloseTo(copper[0][0].score, 4);
    expect(both[0][1].score).toBeCloseTo(kettle[0][0].score, 4);
    expect(both[1][0].score).toBeCloseTo(copper[1][0].score, 4);
    expect(both[1][1].score).toBeGreaterThan(kettle[1][0].score * 1.01);
  });

  it("shares a name's score among its words", async () => {
    const [name, other] = Object.values(await explained(['copper kettle', 'old copper kettle'], 'copper kettle'));
    expect(name.map(({ word }) => word)).toEqual(['copper', 'kettle']);
    for (const at of [0, 1]) expect(name[at].score).toBeGreaterThan(other[at].score);
  });

  it('has one entry for a word with accents, and for one that was split', async () => {
    for (const query of ['café', 'cafe']) {
      for (const explanation of Object.values(await explained(['le café', 'le cafe'], query)))
        expect(wordsOf(explanation)).toEqual([[query, ['cafe']]]);
    }
    const split = await explained(['vanilla ice cream', 'icecream van with ice'], 'icecream');
    expect([wordsOf(split[0]), wordsOf(split[1])]).toEqual([
      [['icecream', ['ice', 'cream']]],
      [['icecream', ['icecream']]],
    ]);
  });
});

it('counts each part of a word with a half-space toward the limit of a query', async () => {
  await using index = createIndex();
  const word = 'کتاب\u200cخانه';
  await index.add([{ id: 1, text: word }]);
  expect((await index.search(`${word} `.repeat(512))).hits).toHaveLength(1);
  await expect(index.didYouMean(`${word} `.repeat(513))).rejects.toThrow('has 1026 words');
});

it('suggests a word that is a joined form too by the live documents alone, whatever their segments', async () => {
  const index = await indexOf(['audio plug-ins', ...Array(20).fill('filler')]);
  expect(await index.suggest('plugi')).toEqual([]);
  await index.add([
    { id: 'written', text: 'video plugins' },
    { id: 'joined', text: 'plug-ins' },
  ]);
  expect(await index.suggest('plugi')).toEqual([{ text: 'plugins', count: 3 }]);
  expect(await index.suggest('audio plugi')).toEqual([{ text: 'audio plugins', count: 1 }]);
  await index.compact();
  await index.remove('written');
  expect(await index.suggest('plugi')).toEqual([]);
});

it('never lets removed documents drown a rare word', async () => {
  const index = await indexOf([...Array(9).fill('earring'), ...Array(3).fill('ring'), ...Array(200).fill('filler')]);
  await index.add([0, 1, 2].map((id) => ({ id, text: 'earring' })));
  expect((await index.search('ring', { count: true })).total).toBe(12);
});

it('counts replaced documents among those that drown a common word, but only until a merge', async () => {
  const texts = [
    ['earring', 300],
    ['ring', 120],
    ['filler', 2000],
  ].flatMap(([text, count]) => Array(count).fill(text));
  const index = await indexOf(texts);
  const total = async () => (await index.search('ring', { count: true })).total;
  expect(await total()).toBe(420);
  await index.add(texts.slice(0, 100).map((text, id) => ({ id, text })));
  expect(await total()).toBe(120);
  await index.compact();
  expect(await total()).toBe(420);
});

it('finds a word within joined forms, however many others only repeat it', async () => {
  const slugs = Array.from({ length: 300 }, (_, at) => `tshirt-size${at}`);
  const index = await indexOf([...slugs, 't-shirt-blue']);
  const { total, hits } = await index.search('tshirt', { count: true, offset: 300 });
  expect([total, hits[0].id]).toEqual([301, 300]);
});

it('completes a code only to what a document has', async () => {
  await using index = createIndex();
  const texts = ['alice@debian.org on design', 'alice@debian.org', 'alice@dept.edu', 'alice and bob@delta.org, design'];
  await index.add(texts.map((text, id) => ({ id, text })));
  expect(await index.suggest('alice@de')).toEqual([
    { text: 'alice@debian', count: 2 },
    { text: 'alice@dept', count: 1 },
  ]);
  expect(await index.suggest('design alice@de', { limit: 1 })).toEqual([{ text: 'design alice@debian', count: 1 }]);
  expect(await index.suggest('bob@deb')).toEqual([]);
  const others = ['alice Deutsch', 'use --small', 'the smallest one', 'wrap_ansi', 'wrap and go', '15.04', '15 0200'];
  await index.add(others.map((text, at) => ({ id: 10 + at, text })));
  const completed = async (query) => (await index.suggest(query)).map(({ text }) => text).join();
  const completions = await Promise.all(['alice@deu', '--sma', 'wrap_an', '15.0'].map(completed));
  expect(completions).toEqual(['', '--small', 'wrap_ansi', '15.04']);
});

it('explains a code, and an operator, as they were typed', async () => {
  await using index = createIndex();
  await index.add({ id: 1, text: 'use ?? from 1.2.3 in os.path' });
  const [{ score, explanation }] = (await index.search('1.2.3 os.path ?? a@b.org', { explain: true })).hits;
  expect(explanation.map(({ word, matched }) => `${word}: ${matched}`)).toEqual([
    '1.2.3: 1.2.3',
    'os.path: ospath,os,path',
    'a@b.org: ',
    '??: ??',
  ]);
  expect(explanation.reduce((sum, part) => sum + part.score, 0)).toBeCloseTo(score);
});
