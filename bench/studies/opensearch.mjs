// On three nodes, with three shards and a replica: ranking, speed and size beside OpenSearch's own BM25.
import { Client } from '@opensearch-project/opensearch';
import { loadDataset, scoreRun } from '../../dist/evaluation.js';
import { createIndex } from '../../dist/index.js';
import { openOpenSearchIndex } from '../../dist/opensearch.js';
import { startCluster } from '../../scripts/opensearch-cluster.mjs';
import { mapConcurrently } from '../../src/scheduling/map-concurrently.ts';
import { median, seconds } from '../timing.mjs';
import { collectionPath } from '../workloads.mjs';

const CALLERS = 8;
const ROUNDS = 3;
const cluster = process.env.OPENSEARCH_URL ? undefined : await startCluster(3);
const client = new Client({
  nodes: cluster?.nodes.map(({ url }) => url) ?? process.env.OPENSEARCH_URL.split(','),
  requestTimeout: 300_000,
});

async function loadNumen(name, documents) {
  const open = () => openOpenSearchIndex({ client, index: name, shards: 3, replicas: 1, fields: ['text'] });
  const index = await open();
  await client.cluster.health({ wait_for_status: 'green' });
  const time = await seconds(() => index.add(documents).then(() => index.commit()));
  // A new handle has looked up no words yet.
  const searcher = async () => {
    const fresh = await open();
    return async (query, limit) => (await fresh.search(query, { limit })).hits;
  };
  return { time, searchers: { NUMEN: searcher } };
}

async function loadBm25(index, documents) {
  const mappings = { properties: { text: { type: 'text', analyzer: 'english' } } };
  await client.indices.create({ index, body: { settings: { number_of_shards: 3, number_of_replicas: 1 }, mappings } });
  await client.cluster.health({ wait_for_status: 'green' });
  const onDocument = ({ id, text }) => [{ index: { _id: id } }, { text }];
  const time = await seconds(() =>
    client.helpers.bulk({ index, datasource: documents, onDocument, flushBytes: 2 ** 20, refreshOnCompletion: index }),
  );
  const searcher = (fuzziness) => async () => async (query, size) => {
    const { body } = await client.search({
      index,
      body: { size, track_total_hits: false, query: { match: { text: { query, fuzziness } } } },
    });
    return body.hits.hits.map(({ _id, _score }) => ({ id: _id, score: _score }));
  };
  return { time, searchers: { 'BM25, english': searcher(undefined), 'BM25, english, fuzzy': searcher('AUTO') } };
}

async function primaryBytes(name) {
  const index = `${name}*`;
  // The copy of the request that a shard keeps for recovery goes in the first merge after its replica has caught up.
  await client.indices.putSettings({ index, body: { 'index.soft_deletes.retention_lease.period': '1s' } });
  await client.indices.flush({ index });
  await client.indices.forcemerge({ index, max_num_segments: 1 });
  await client.indices.refresh({ index });
  await client.indices.flush({ index });
  return (await client.indices.stats({ index })).body._all.primaries.store.size_in_bytes;
}

async function quality(search, { queries, judgements }, depth) {
  const run = await mapConcurrently(queries, CALLERS, async ({ id, text }) => [id, await search(text, depth)]);
  const { ndcg10, recall } = scoreRun(new Map(run), judgements);
  return (100 * (depth === 10 ? ndcg10 : recall[100])).toFixed(2);
}

async function measure(collection, hasTypos) {
  const dataset = await loadDataset(collectionPath(collection));
  const typos = hasTypos && (await loadDataset(collectionPath(collection), { queries: 'queries-typos.jsonl' }));
  const { documents } = dataset;
  const queries = dataset.queries.slice(0, 300);
  const judge = async (search) =>
    typos
      ? { 'nDCG@10': await quality(search, dataset, 10), typos: await quality(search, typos, 10) }
      : { 'Recall@100': await quality(search, dataset, 100) };
  const embedded = createIndex({ fields: ['text'] });
  await embedded.add(documents);
  const rows = { embedded: await judge(async (query, limit) => embedded.searchSync(query, { limit }).hits) };
  const systems = [loadNumen, loadBm25].map((load) => ({
    load,
    name: `numen-bench-${load.name.toLowerCase()}`,
    times: [],
  }));
  const drop = (name) => client.indices.delete({ index: [name, `${name}.words`], ignore_unavailable: true });
  for (let round = 0; round < ROUNDS; round++) {
    for (const system of systems) {
      await drop(system.name);
      Object.assign(system, await system.load(system.name, documents));
      system.times.push(system.time);
    }
  }
  // Each copy of a shard moves its retention lease on every 30 seconds.
  await new Promise((resolve) => setTimeout(resolve, 35_000));
  for (const { name, searchers, times } of systems) {
    const bytes = Math.round((await primaryBytes(name)) / documents.length);
    for (const [title, searcher] of Object.entries(searchers))
      rows[title] = {
        ...(await judge(await searcher())),
        'docs/s': Math.round(documents.length / median(times)),
        'bytes/doc': bytes,
      };
  }
  const passes = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [title, searcher] of systems.flatMap(({ searchers }) => Object.entries(searchers))) {
      await client.indices.clearCache({ index: 'numen-bench-*', request: true });
      const search = await searcher();
      const pass = () => seconds(() => mapConcurrently(queries, CALLERS, ({ text }) => search(text, 10)));
      passes[title] = [...(passes[title] ?? []), [await pass(), await pass()]];
    }
  }
  for (const [title, rounds] of Object.entries(passes)) {
    const [first, again] = [0, 1].map((pass) =>
      Math.round(queries.length / median(rounds.map((round) => round[pass]))),
    );
    Object.assign(rows[title], { 'first pass': first, 'queries/s': again });
  }
  console.log(collection);
  console.table(rows);
  for (const { name } of systems) await drop(name);
}

await measure('scifact', true);
await measure('limit-rebuilt', false);
await client.close();
await cluster?.stop();
