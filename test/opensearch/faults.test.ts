// Each fault is a real one, brought about through the cluster's own settings.
import { expect, it, onTestFinished } from 'vitest';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { client, clientThatAwaits, temporaryName } from '../support/backend.js';
import { collect, expectFailure, found } from '../support/index.js';

async function fresh(options = {}) {
  const name = temporaryName();
  const index = await openOpenSearchIndex({ client, index: name, shards: 2, replicas: 0, ...options });
  return { name, index, set: (body) => client.indices.putSettings({ index: name, body }) };
}

async function setForTest(key, value) {
  const set = (to) => client.cluster.putSettings({ body: { transient: { [key]: to } } });
  onTestFinished(() => set(null));
  await set(value);
}

it('retries the items that are refused with 429', async () => {
  const { index, set } = await fresh();
  // The block that a full disk sets.
  await set({ 'index.blocks.read_only_allow_delete': true });
  const refused = new Promise((resolve) => {
    client.on('response', (_, { body }) => body?.items?.[0].index?.status === 429 && resolve());
  });
  const adding = index.add([{ id: 1 }, { id: 2 }]);
  await refused;
  await set({ 'index.blocks.read_only_allow_delete': null });
  expect(await adding).toEqual({ added: 2, replaced: 0, removed: 0 });
});

it('names exactly the ids that were not written', async () => {
  const { index, set } = await fresh();
  await index.add({ id: 'first', text: 'fits' });
  await set({ 'index.mapping.total_fields.limit': 9 });
  const error = await index
    .add([
      { id: 1, text: 'fits' },
      { id: '2', novel: 'a field too many' },
      { id: 3, text: 'fits' },
    ])
    .catch((failure) => failure);
  expect(error).toMatchObject({
    code: 'BACKEND_ERROR',
    ids: ['2'],
    message: expect.stringMatching(/total fields.*Not written: "2"$/),
  });
  await index.commit();
  expect(await found(index, '')).toEqual(['first', 1, 3]);
});

it('names the rest of an array, and says how far it read a stream, when a load fails midway', async () => {
  let blocked = null;
  // A fast load would otherwise end before the block is in force.
  const { index, set } = await fresh({ client: clientThatAwaits('bulk', () => blocked) });
  const documents = Array.from({ length: 40_000 }, (_, id) => ({ id }));
  const onProgress = ({ documents: read }) => {
    if (read > 24_000) blocked ??= set({ 'index.blocks.write': true });
  };
  const { ids } = await index.add(documents, { onProgress }).catch((failure) => failure);
  await index.commit();
  const written = (await collect(index.documents())).map(({ id }) => id);
  expect(written.length).toBeGreaterThan(0);
  expect([...written, ...ids].sort((a, b) => a - b)).toEqual(documents.map(({ id }) => id));
  await expectFailure(() => index.add(documents.values()), 'BACKEND_ERROR', /past the first \d+, which were not read/);
  await expect(index.remove([1, 'x'])).rejects.toMatchObject({ ids: [1, 'x'] });
});

it('fails a search for which a shard is missing', async () => {
  const { name } = await fresh();
  const half = temporaryName();
  const { mappings, settings } = (await client.indices.get({ index: name })).body[name];
  const { analysis, similarity } = settings.index;
  const { number_of_data_nodes: nodes } = (await client.cluster.health()).body;
  // One shard more than the nodes may hold.
  const placement = {
    number_of_shards: nodes + 1,
    number_of_replicas: 0,
    'routing.allocation.total_shards_per_node': 1,
  };
  await client.indices.create({
    index: half,
    timeout: '2s',
    body: { mappings, settings: { analysis, similarity, ...placement } },
  });
  const partial = await openOpenSearchIndex({ client, index: half });
  await expectFailure(() => partial.search('kettle'), 'BACKEND_ERROR', /could not search/);
  await expectFailure(() => collect(partial.documents()), 'BACKEND_ERROR');
});

it('fails a search that times out', async () => {
  const { index } = await fresh({ filterable: { n: 'number' } });
  await index.add(Array.from({ length: 30_000 }, (_, id) => ({ id, n: id, text: `kettle ${id % 97} lamp` })));
  await index.commit();

  await setForTest('search.default_search_timeout', '1nanos');
  const search = () => index.search('kettle lamp', { facets: ['n'], count: true });
  // A shard reads a clock that ticks every 200 ms, so only a search that spans a tick runs out of time.
  let result = null;
  while (!(result instanceof Error)) {
    result = await search().catch((error) => error);
    if (!(result instanceof Error)) expect(result.total).toBe(30_000);
  }
  expect(result).toMatchObject({ code: 'BACKEND_ERROR', message: expect.stringMatching(/time/i) });
});

it("reports the cluster's own clause limit", async () => {
  const { index } = await fresh();
  const text = Array.from({ length: 30 }, (_, at) => `w${at}x`).join(' ');
  await index.add({ id: 1, text });
  await index.commit();
  await setForTest('indices.query.bool.max_clause_count', 20);
  await expectFailure(() => index.search(text), 'LIMIT_EXCEEDED', /more clauses than the cluster allows/);
});
