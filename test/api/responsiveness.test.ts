// What must happen before what. How long each takes is for the benchmark to say.
import { getEventListeners } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createIndex, createVectorIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, found, indexOf, temporaryFolder } from '../support/index.js';

const never = () => new Promise(() => undefined);
const manyTexts = (count) => Array.from({ length: count }, (_, at) => `common words of entry ${at}`);

/** On a clock that leaps a millisecond at each look, a slice is a few steps of work, however fast the machine is. */
async function turnsDuring(action) {
  // The slice of this turn may have begun by another clock.
  await new Promise(setImmediate);
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  let turns = 0;
  const count = () => {
    turns++;
    ticker = setImmediate(count);
  };
  let ticker = setImmediate(count);
  try {
    await action();
  } finally {
    clearImmediate(ticker);
    clock.mockRestore();
    await new Promise(setImmediate);
    await new Promise(setImmediate);
  }
  return turns;
}

it('holds back writes that nobody awaits, and applies them in order', async () => {
  const index = createIndex({ filterable: { group: 'number' } });
  let mostSegments = 0;
  const note = () => {
    mostSegments = Math.max(mostSegments, index.info().segments.length);
  };
  const pair = (id) => [index.remove({ where: { group: id % 300 } }), index.add({ id, group: id % 300 }).then(note)];
  await Promise.all(Array.from({ length: 500 }, (_, id) => pair(id)).flat());
  expect(mostSegments).toBeLessThan(50);
  expect(await found(index, '', { limit: 500 })).toEqual(Array.from({ length: 300 }, (_, at) => 200 + at));
});

it('removes very many ids at once', async () => {
  const index = await indexOf(manyTexts(20_000));
  await index.add({ id: 'buffered' });
  expect(await index.remove(['buffered', 'absent', 1, ...Array(19_999).keys()])).toBe(20_000);
  expect(await found(index, '')).toEqual([19_999]);
});

it.each([
  ['get', (index) => index.get(0)],
  ['get of an unknown id', (index) => index.get('absent')],
  ['suggest', (index) => index.suggest('com')],
  ['didYouMean', (index) => index.didYouMean('comon')],
  ['searchMany of nothing', (index) => index.searchMany([])],
  ['refresh', (index) => index.refresh()],
  ['compact', (index) => index.compact()],
  ['check', (index) => index.check()],
])('lets the event loop turn in a loop of awaited calls to %s', async (_, call) => {
  const index = await indexOf(manyTexts(3), { threads: 1 });
  const turns = await turnsDuring(async () => {
    for (let calls = 0; calls < 300; calls++) await call(index);
  });
  expect(turns).toBeGreaterThan(10);
});

const MISSPELT = Array.from(
  { length: 1024 },
  (_, at) => `entr${at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}`,
);

it.each([
  ['a search for 1,024 misspelt words', (index) => index.search(MISSPELT.join(' '))],
  ['didYouMean on those', (index) => index.didYouMean(MISSPELT.join(' '))],
  ['the highlights of a long text', (index) => index.search('needle', { highlight: true })],
])('lets the event loop turn during %s', async (_, call) => {
  const index = await indexOf([`${manyTexts(20_000).join(' ')} needle`], { threads: 1 });
  expect(await turnsDuring(() => call(index))).toBeGreaterThan(10);
});

it.each([
  ['short items', 'a'],
  ['empty items', ''],
  ['nulls', null],
])('lets the event loop turn during the highlights of an array of %s', async (_, item) => {
  const index = await indexOf([{ id: 1, tags: [...Array(300_000).fill(item), 'needle'] }], { threads: 1 });
  await index.search('needle');
  expect(await turnsDuring(() => index.search('needle', { highlight: true }))).toBeGreaterThan(10);
});

it('rejects aborted searches before any of them can end, and drops those that wait', async () => {
  const index = await indexOf(manyTexts(30_000), { store: false });
  const reranker = { score: vi.fn((_, texts) => texts.map(() => 1)) };
  const stored = await indexOf(manyTexts(30_000));
  const controller = new AbortController();
  const { signal } = controller;
  const warning = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warning.mockRestore());
  const searches = Array.from({ length: 100 }, (_, at) =>
    at % 2 === 0
      ? index.search('"common words" entry', { signal, syntax: true })
      : stored.search('common words of entry', { signal, rerank: { reranker } }),
  );
  controller.abort('enough');
  const outcomes = await Promise.race([Promise.allSettled(searches), new Promise(setImmediate)]);
  expect(outcomes).toEqual(Array(100).fill({ status: 'rejected', reason: 'enough' }));
  expect(await found(stored, '77', { limit: 1 })).toEqual([77]);
  expect([reranker.score.mock.calls.length, warning.mock.calls.length]).toEqual([0, 0]);
});

it('rejects at once while a model ignores the signal, and takes writes afterwards', async () => {
  const embedder = topicEmbedder();
  const index = await indexOf(['tea'], { embedder });
  const { embed } = embedder;
  embedder.embed = never;
  const signal = AbortSignal.timeout(5);
  const outcomes = await Promise.allSettled([
    index.search('tea', { signal, mode: 'semantic' }),
    index.searchMany(['tea'], { signal, mode: 'hybrid' }),
    index.search('tea', { signal, rerank: { reranker: { score: never } } }),
    index.add({ id: 0, text: 'lost' }, { signal }),
  ]);
  expect(outcomes.map(({ reason }) => reason?.name)).toEqual(Array(4).fill('TimeoutError'));
  embedder.embed = embed;
  await index.add({ id: 1, text: 'tea' });
  expect(await found(index, 'tea')).toEqual([0, 1]);
});

it('rejects a search by vector at once, and leaves no listener on a signal that is used again', async () => {
  const index = createVectorIndex({ dimension: 64 });
  const vector = Array(64).fill(1);
  await index.add(Array.from({ length: 5000 }, (_, id) => ({ id, vector })));
  const controller = new AbortController();
  await index.search(vector, { signal: controller.signal });
  expect(getEventListeners(controller.signal, 'abort')).toEqual([]);
  const search = index.searchMany(Array(500).fill(vector), { signal: controller.signal }).catch((reason) => reason);
  controller.abort('enough');
  expect(await Promise.race([search, new Promise(setImmediate)])).toBe('enough');
});

it('does not call an add aborted once it has taken effect', async () => {
  const index = await indexOf(manyTexts(1000));
  const controller = new AbortController();
  // It replaces enough to wait for a merge afterwards.
  const adding = index.add(
    Array.from({ length: 500 }, (_, id) => ({ id, text: 'new' })),
    { signal: controller.signal },
  );
  controller.abort();
  expect(await adding).toMatchObject({ replaced: 500 });
});

it('counts the characters of keyword arrays toward the size of a segment', async () => {
  await using index = await openIndex(temporaryFolder(), {
    store: false,
    fields: ['x'],
    filterable: { urls: 'keyword' },
  });
  const url = (id, at) => `https://example.com/${id}/${at}/`.padEnd(10_000, 'x');
  const urlsOf = (id, length) => Array.from({ length }, (_, at) => url(id, at));
  await index.add(Array.from({ length: 90 }, (_, id) => ({ id, urls: urlsOf(id, 50) })));
  expect(index.info().segments).toHaveLength(2);
  expect(await found(index, '', { where: { urls: url(88, 7) } })).toEqual([88]);
  await expectFailure(() => index.add({ id: 0, urls: urlsOf(0, 3400) }), 'LIMIT_EXCEEDED', /filterable values/);
});

it.each([
  ['text', {}],
  ['text', { limit: 0, count: true }],
  ['paper', {}],
])(
  'pauses within one segment under the %s profile and %j, on the fallback, and others rank meanwhile',
  async (profile, options) => {
    const words = Array.from({ length: 1000 }, (_, at) => `w${at.toString(36)}x`);
    const texts = Array.from({ length: 3000 }, (_, id) => words.filter((_, at) => (at * 7 + id) % 5 === 0).join(' '));
    const index = await indexOf(texts, { engine: 'fallback', profile });
    const queries = [words.join(' '), words.toReversed().join(' ')];
    const expected = queries.map((query) => index.searchSync(query, options));
    let isDone = false;
    const meanwhile = () => {
      index.searchSync(words[3]);
      if (!isDone) setImmediate(meanwhile);
    };
    const searcher = index[Symbol.for('numen-search.schema')].searcher;
    const call = options.count ? 'match' : 'rank';
    const original = searcher[call].bind(searcher);
    const turns = [];
    searcher[call] = async (...given) => {
      const results = [];
      turns.push(await turnsDuring(async () => results.push(await original(...given))));
      return results[0];
    };
    setImmediate(meanwhile);
    for (const [at, query] of queries.entries()) expect(await index.search(query, options)).toEqual(expected[at]);
    isDone = true;
    expect(turns.map((count) => count > 2)).toEqual([true, true]);
  },
);
