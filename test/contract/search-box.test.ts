// What the relevance cases cannot say: field weights, options, reports and counts. All expectations are model-labelled.
import { describe, expect, it } from 'vitest';
import { client, indexOf } from '../support/backend.js';
import { found } from '../support/index.js';

const search = async (documents, query, options = {}, settings = {}) =>
  found(await indexOf(documents, settings), query, options);
const hitsOf = async (...given) => (await search(...given)).sort();
const ALL = { match: 'all' };
const TYPING = { match: 'all', prefix: true };

describe('names', () => {
  it.each([
    ['setup', ['set-up', 'setup']],
    ['set-up', ['setup', 'set-up']],
    ['wbpack', ['webpack plugin', 'webpack']],
    ['webp', ['a loader for webpack', 'webpack loader']],
    ['wbpa', ['a loader for webpack', 'webpack loader']],
    ['vite-', ['vite', 'vite-node']],
  ])('%s puts the last of %j first', async (query, documents) => {
    expect((await search(documents, query, { prefix: true }))[0]).toBe(1);
  });

  it('counts each item of an array as a field', async () => {
    const documents = [
      { id: 0, tags: ['pine oak'] },
      { id: 1, tags: ['elm', 'birch', 'walnut veneer', 'oak'] },
    ];
    expect(await search(documents, 'oak')).toEqual([1, 0]);
  });

  it('does not count two words again as one', async () => {
    const { hits } = await (await indexOf(['to ko-ra', 'to ko ra'])).search('ko ra');
    expect(hits[0].score).toBeCloseTo(hits[1].score, 2);
  });

  // A cluster gives `port` a small share for `portroyal`, as for any second form; see docs/architecture.md.
  it.skipIf(client)('does not count a word again inside its joined form', async () => {
    const { hits } = await (await indexOf(['to port-royal', 'to port royal'])).search('port royal');
    expect(hits[0].score).toBeCloseTo(hits[1].score, 2);
  });

  it('marks a name that holds none of the words', async () => {
    const { hits } = await (await indexOf(['Rio de Oro bridge'])).search('riodeoor', { highlight: true });
    expect(Object.values(hits[0].highlights).flat()).toMatchObject([{ start: 0, end: 10 }]);
  });
});

describe('the exact word', () => {
  const weights = { fields: { title: 2, body: 1 } };

  it.each([
    ['contract', 'Contrast settings', 'sign the contract'],
    ['phone', 'Microphone stand', 'charge the phone'],
  ])('%s comes first from a lighter field', async (query, title, body) => {
    const documents = [
      { id: 0, title, body: 'other things' },
      { id: 1, title: 'Other things', body },
    ];
    expect((await search(documents, query, {}, weights))[0]).toBe(1);
  });

  it('does not drown in words that contain it', async () => {
    const others = 'string spring caring boring during syringe stringent monitoring ringtone catering'.split(' ');
    const documents = ['gold ring', 'key ring', 'ring light', 'two rings', ...others, ...others];
    expect((await hitsOf(documents, 'ring')).filter((id) => !documents[id].includes('ringtone'))).toEqual([0, 1, 2, 3]);
    expect(await search(['gold ring', 'an earring'], 'ring')).toEqual([0, 1]);
  });
});

describe('typos', () => {
  const correctionsOf = async (documents, query, options = {}) =>
    (await (await indexOf(documents)).search(query, { corrections: true, ...options })).corrections;

  it.each([
    [['steel kettle'], 'Steel Ketle', {}, [{ word: 'Ketle', searched: 'kettle' }]],
    [['stainless steel pan', 'steal a base'], 'stainless steal pan', ALL, [{ word: 'steal', searched: 'steel' }]],
    [['coat', 'coat', 'goat', 'goat', 'boat', 'moat wall'], 'boat wall', ALL, [{ word: 'boat', searched: 'moat' }]],
    [
      ['coat', 'coat', 'coat', 'boat', 'moat wall', 'boat hall', 'hall', 'wall'],
      'boat wall',
      ALL,
      [{ word: 'wall', searched: 'hall' }],
    ],
    [['headphones'], 'hedph', { prefix: true }, [{ word: 'hedph', searched: 'headphones' }]],
    [['New York', 'Newark'], 'newyork', {}, []],
    [['un libro'], 'libri', {}, []],
    [['room 12345'], '12354', {}, []],
  ])('in %j, %s reports its corrections', async (documents, query, options, expected) => {
    expect(await correctionsOf(documents, query, options)).toEqual(expected);
  });

  it('changes no real word where only a filter or an exclusion emptied the result', async () => {
    const documents = [
      { id: 0, text: 'black coat wool', size: 1 },
      { id: 1, text: 'black boat', size: 2 },
    ];
    const settings = { fields: ['text'], filterable: { size: 'number' } };
    expect(await search(documents, 'black coat', { ...ALL, where: { size: 2 } }, settings)).toEqual([]);
    expect(await search(documents, 'black coat -wool', { ...ALL, syntax: true }, settings)).toEqual([]);
  });

  it.each([
    ['keybord', 'typos', 'keyboard'],
    ['icecream', 'forms', 'ice cream'],
    ['knives', 'forms', 'a knife'],
    ['board', 'inside', 'keyboard'],
  ])('%s needs %s', async (query, kind, document) => {
    const index = await indexOf([document]);
    expect(await found(index, query)).toEqual([0]);
    expect(await found(index, query, { tolerate: { [kind]: false } })).toEqual([]);
  });
});

describe('as you type', () => {
  it.each([
    ['المدرسة الكبيرة', ['المدرسة ا', 'المدرسة ال', 'المدرسة الك']],
    ['bed & breakfast', ['bed and ', 'bed and b']],
  ])('keeps finding %s', async (document, queries) => {
    const index = await indexOf([document, 'nothing']);
    for (const query of queries) expect(await found(index, query, TYPING), query).toEqual([0]);
  });

  it('follows writes and options from the first keystroke', async () => {
    const index = await indexOf([{ id: 0, name: 'kayak', note: 'boat' }]);
    expect(await found(index, 'k', { prefix: true })).toEqual([0]);
    expect(await found(index, 'k', { prefix: true, fields: ['note'] })).toEqual([]);
    await index.add({ id: 1, name: 'k' });
    await index.commit();
    expect(await found(index, 'k', { prefix: true })).toEqual([1, 0]);
  });
});

it('takes a lone letter for no ampersand in an index of English', async () => {
  const documents = ['the oil of the vitamin e oil', 'vitamin oil with the cap and the box'];
  expect(await search(documents, 'vitamin e oil', ALL)).toEqual([0]);
});

it('keeps a list of long numbers within the limit on terms', async () => {
  const groups = Array.from({ length: 1000 }, (_, number) => number).join(' ');
  const codes = Array.from({ length: 64 }, (_, at) => String(4123456789111 + at * 1010101));
  expect(await search([groups, codes[5]], codes.join(' '), { limit: 1 })).toEqual([1]);
});
