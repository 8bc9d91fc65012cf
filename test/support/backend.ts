// The index that the contract suite runs on: an embedded one, or under `npm run test:opensearch` one on the cluster.
import { randomUUID } from 'node:crypto';
import { inject, onTestFinished } from 'vitest';
import { createIndex } from '../../src/index.js';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { seeded, withIds } from './index.js';

export const CLUSTER_URL = inject('clusterUrl');
export const client = CLUSTER_URL && new (await import('@opensearch-project/opensearch')).Client({ node: CLUSTER_URL });

/** A name that no one else uses. Its indexes are deleted after the test. */
export function temporaryName() {
  const name = `numen-test-${randomUUID()}`;
  onTestFinished(() => client.indices.delete({ index: [name, `${name}.words`], ignore_unavailable: true }));
  return name;
}

/** A client that waits for a task before each call of one method. */
export function clientThatAwaits(method, task) {
  const call = (...given) => {
    const reply = Promise.resolve(task()).then(() => client[method](...given));
    return Object.assign(reply, { abort: () => undefined });
  };
  return new Proxy(client, { get: (target, key) => (key === method ? call : target[key]) });
}

export function emptyIndex(options = {}) {
  return client
    ? openOpenSearchIndex({ client, index: temporaryName(), shards: 2, replicas: 0, ...options })
    : createIndex(options);
}

export async function indexOf(documents, options = {}) {
  const index = await emptyIndex(options);
  await index.add(withIds(documents));
  await index.commit();
  return index;
}

/** A run on a cluster costs about twenty of the others. */
export const contractRuns = (quick) =>
  client ? { ...seeded(Math.ceil(quick / 5)), endOnFailure: true } : seeded(quick);
