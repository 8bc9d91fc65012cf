import { expect, it } from 'vitest';
import { INLINE_COST, SearchQueue } from '../../src/query/execute/search-queue.js';

it('gives the engine only so much at once, and never the work of an aborted search', async () => {
  const started = [];
  const endings = [];
  const start = (name, result) => {
    started.push(name);
    return new Promise((resolve) => endings.push(() => resolve(result)));
  };
  const searcher = { rank: (rankings) => start(rankings.join('+'), rankings) };
  const queue = new SearchQueue(2);
  const controller = new AbortController();
  const rank = (ranking, signal) => queue.rank({ ranking, masks: null, cost: INLINE_COST }, searcher, signal);
  const match = (name, signal) => queue.run(() => start(name, name), signal);
  const outcomes = Promise.allSettled([
    match('a', controller.signal),
    match('b'),
    match('c', controller.signal),
    rank('d'),
    rank('e', controller.signal),
    rank('f'),
  ]);
  await new Promise(setImmediate);
  expect(started).toEqual(['a', 'b']);
  controller.abort('dropped');
  for (const end of endings) {
    end();
    await new Promise(setImmediate);
  }
  expect(started).toEqual(['a', 'b', 'd+f']);
  expect((await outcomes).map(({ value, reason }) => value ?? reason).join()).toBe('a,b,dropped,d,dropped,f');
});
