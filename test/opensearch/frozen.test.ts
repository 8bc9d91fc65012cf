import { expect, it } from 'vitest';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { client, temporaryName } from '../support/backend.js';
import { layoutFixture, replay } from '../support/cluster-fixtures.js';
import { collect } from '../support/index.js';

// A ranking constant is part of each stored frequency, so retuning one would mix two scales in one index.
it.each([1, 2, 3])('still writes layout %i to an index that has it', async (layout) => {
  const name = temporaryName();
  const { requests, documents, options } = layoutFixture(layout, name);
  await replay(requests.filter(({ path }) => !path.endsWith('_bulk')));
  const sent = [];
  const listener = (_, { meta }) => sent.push(meta.request.params);
  client.on('request', listener);
  const index = await openOpenSearchIndex({ client, index: name, replicas: 0, ...options });
  await index.add(documents.map((document) => (document.id === 1 ? { ...document, added: new Date(0) } : document)));
  client.off('request', listener);
  const linesOf = (list) =>
    list
      .filter(({ path }) => path === `/${name}/_bulk`)
      .flatMap(({ body }) => body.replace(/"written":\d+/g, '').split('\n'));
  expect(new Set(linesOf(sent))).toEqual(new Set(linesOf(requests)));
});

it.each([1, 2, 3])('opens an index of layout %i whole, and writes to it', async (layout) => {
  const name = temporaryName();
  const { requests, documents, searches } = layoutFixture(layout, name);
  await replay(requests);
  const index = await openOpenSearchIndex({ client, index: name });
  await index.commit();
  const asJson = (value) => JSON.parse(JSON.stringify(value));
  expect(asJson(await collect(index.documents()))).toEqual(documents);
  const withoutScores = ({ hits, ...rest }) => ({ ...rest, hits: hits.map(({ score: _score, ...hit }) => hit) });
  for (const { query, options, result } of searches)
    expect(withoutScores(asJson(await index.search(query, options)))).toEqual(withoutScores(result));
  expect(await index.add({ id: 'two' })).toEqual({ added: 0, replaced: 1, removed: 0 });
});
