import { expect, it } from 'vitest';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, found, indexOf } from '../support/index.js';

const ISSUES = [
  { id: 1, title: 'crash on start', from: 'sramacher', label: 'bug' },
  { id: 2, title: 'other', body: 'crash, thanks to ramacher', from: 'doko', label: 'bug' },
  { id: 3, title: 'craft', from: 'doko', label: 'docs' },
];
const OPTIONS = { fields: ['title', 'body'], filterable: { from: 'keyword', label: 'keyword' } };

it('completes and respells only the words that are sought', async () => {
  const index = await indexOf(ISSUES, OPTIONS);
  const syntax = true;
  expect(await index.suggest('Label:bug cra', { syntax })).toEqual([{ text: 'Label:bug crash', count: 2 }]);
  expect(await index.suggest('from:doko -craft cra', { syntax })).toEqual([
    { text: 'from:doko -craft crash', count: 1 },
  ]);
  expect(await index.suggest('title:cras', { syntax })).toEqual([{ text: 'title:crash', count: 1 }]);
  for (const text of ['label:cra', 'other -cra']) expect(await index.suggest(text, { syntax })).toEqual([]);
  expect(await index.didYouMean('from:sramacher title:crahs', { syntax })).toBe('from:sramacher title:crash');
});

it('refuses to allow a filter that the index lacks', async () => {
  const index = await indexOf(ISSUES, OPTIONS);
  await expectFailure(() => index.search('', { syntax: { filterable: ['lable'] } }), 'INVALID_QUERY', /lable/);
});

it.each(['hybrid', 'semantic'])('requires the same words of hits and of the total under %s', async (mode) => {
  const index = await indexOf(ISSUES, { ...OPTIONS, embedder: topicEmbedder() });
  for (const [query, ids] of [
    ['title:crash', [1]],
    [{ text: 'crash', fields: ['title'] }, [1]],
    ['(crash OR hang)', [1, 2]],
    ['crash OR hang', [1, 2, 3]],
  ]) {
    const options = { mode, syntax: true, count: true };
    expect([(await found(index, query, options)).sort(), (await index.search(query, options)).total]).toEqual([
      ids,
      ids.length,
    ]);
  }
});
