import { startCluster } from '../../scripts/opensearch-cluster.mjs';

export default async function setup({ provide }) {
  const cluster = process.env.OPENSEARCH_URL ? undefined : await startCluster(1);
  provide('clusterUrl', process.env.OPENSEARCH_URL ?? cluster.nodes[0].url);
  return () => cluster?.stop();
}
