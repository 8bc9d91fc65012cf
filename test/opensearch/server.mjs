import { startCluster } from '../../scripts/opensearch-cluster.mjs';

/** The optimising compiler would take most of two cores for as long as the tests last. */
const SHORT_RUN = '-XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC';

export default async function setup({ provide }) {
  const cluster = process.env.OPENSEARCH_URL ? undefined : await startCluster(1, { 'logger.level': 'WARN' }, SHORT_RUN);
  provide('clusterUrl', process.env.OPENSEARCH_URL ?? cluster.nodes[0].url);
  return () => cluster?.stop();
}
