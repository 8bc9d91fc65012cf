// Kills the cluster manager, one of three nodes, in the middle of a load, while searches go on.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@opensearch-project/opensearch';
import { openOpenSearchIndex } from '../../dist/opensearch.js';
import { startCluster } from '../../scripts/opensearch-cluster.mjs';
import { seededTexts } from '../workloads.mjs';

const [BATCHES, BATCH] = [40, 500];
const { nodes, stop } = await startCluster(3);
const client = new Client({ nodes: nodes.map(({ url }) => url) });
const index = await openOpenSearchIndex({ client, index: 'failover', shards: 3, replicas: 1, fields: ['text'] });
await client.cluster.health({ wait_for_status: 'green' });
await index.add(Array.from({ length: 30 }, (_, at) => ({ id: `probe${at}`, text: 'xylophones' })));
await index.commit();
const [{ node: manager }] = (await client.cat.clusterManager({ format: 'json' })).body;

const searches = { before: 0, after: 0, failed: [], slowestMs: 0 };
let [phase, isLoading] = ['before', true];
const searching = (async () => {
  while (isLoading) {
    const start = performance.now();
    const { total, message } = await index.search('xylophnes', { count: true }).catch((error) => error);
    searches.slowestMs = Math.max(searches.slowestMs, Math.round(performance.now() - start));
    if (message) searches.failed.push(message);
    else searches[phase]++;
    assert(message || total === 30, `A search found ${total} of 30`);
    await setTimeout(20);
  }
})();

const documents = Array.from(seededTexts(BATCHES * BATCH), (text, id) => ({ id, text }));
const acknowledged = [];
for (let batch = 0; batch < BATCHES; batch++) {
  const sent = documents.slice(batch * BATCH, (batch + 1) * BATCH);
  const killAtFirstWrite = (_, { meta }) => {
    if (phase === 'after' || meta.request.params.path !== '/failover/_bulk') return;
    phase = 'after';
    setTimeout(15).then(nodes.find(({ name }) => name === manager).kill);
  };
  if (batch === BATCHES / 4) client.on('request', killAtFirstWrite);
  const refused = new Set(
    await index.add(sent).then(
      () => [],
      (error) => error.ids ?? sent.map(({ id }) => id),
    ),
  );
  acknowledged.push(...sent.filter(({ id }) => !refused.has(id)));
}
await index.commit();
isLoading = false;
await searching;

const kept = new Map();
for await (const { id, text } of index.documents()) kept.set(id, text);
const lost = acknowledged.filter(({ id, text }) => kept.get(id) !== text).length;
const { number_of_nodes: nodesLeft } = (await client.cluster.health()).body;
console.log({ sent: documents.length, acknowledged: acknowledged.length, lost, nodesLeft, searches });
await stop();
assert.deepEqual({ lost, nodesLeft }, { lost: 0, nodesLeft: 2 });
