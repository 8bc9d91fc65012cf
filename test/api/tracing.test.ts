import { tracingChannel } from 'node:diagnostics_channel';
import { expect, it, onTestFinished } from 'vitest';
import { createVectorIndex, openIndex } from '../../src/index.js';
import { indexOf, temporaryFolder } from '../support/index.js';

/** Each event of a channel during the test, with its context as it was then. */
function listenTo(name) {
  const events = [];
  const handlers = Object.fromEntries(
    ['start', 'end', 'asyncEnd', 'error'].map((event) => [event, (context) => events.push({ event, ...context })]),
  );
  const channel = tracingChannel(name);
  channel.subscribe(handlers);
  onTestFinished(() => void channel.unsubscribe(handlers));
  return (wanted) => events.filter(({ event }) => event === wanted);
}

it('traces each query with its options, and its result or error', async () => {
  const index = await indexOf(['red lamp']);
  const events = listenTo('numen.search');
  const options = { limit: 1 };
  const result = await index.search('lamp', options);
  await index.searchMany(['red', 'blue']);
  index.searchSync('now');
  await createVectorIndex({ dimension: 1 }).search([1]);
  const error = await index.search('wrong', { limit: -1 }).catch((failure) => failure);
  expect(events('start').map(({ query }) => query)).toEqual(['lamp', 'red', 'blue', 'now', [1], 'wrong']);
  expect(events('asyncEnd')[0]).toEqual({ event: 'asyncEnd', index: undefined, query: 'lamp', options, result });
  expect(events('end')[3].result).toEqual({ hits: [] });
  expect(events('error')).toMatchObject([{ query: 'wrong', error }]);
});

it('traces commits and merges, with the folder and their sizes', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder);
  const [commits, merges] = ['numen.commit', 'numen.merge'].map(listenTo);
  for (const id of [1, 2]) {
    await index.add({ id });
    await index.commit();
    await index.search('');
  }
  await index.compact();
  const sizesIn = (events) =>
    events('asyncEnd')
      .filter(({ index }) => index === folder)
      .map(({ segments, documents }) => [segments, documents]);
  expect(sizesIn(commits)).toEqual([
    [1, 1],
    [2, 2],
    [1, 2],
  ]);
  expect(sizesIn(merges)).toEqual([[2, 2]]);
});
