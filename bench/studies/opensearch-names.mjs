// Name lookup on OpenSearch, beside the embedded index.
// Usage: npm run bench -- study opensearch-names CATALOGUE. Set OPENSEARCH_URL to use a server of your own.
import { randomUUID } from 'node:crypto';
import { Client } from '@opensearch-project/opensearch';
import { startCluster } from '../../scripts/opensearch-cluster.mjs';
import { createIndex } from '../../src/index.ts';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.ts';
import { FIELD_WEIGHTS, loadCatalogue, successAtOne, toOneDecimal } from '../name-lookup.mjs';

const OPTIONS = { fields: FIELD_WEIGHTS, filterable: { popularity: 'number' } };
const SEARCHES = { plain: { prefix: true }, boosted: { prefix: true, boost: { popularity: 1 } } };

async function measure(label, index, catalogue) {
  await index.add(catalogue.records);
  await index.commit();
  const texts = catalogue.queries.map(({ text }) => text);
  for (const [name, options] of Object.entries(SEARCHES)) {
    const results = await index.searchMany(texts, options);
    const firstIds = new Map(results.map(({ hits }, at) => [texts[at], hits[0]?.id]));
    console.log(label, name, JSON.stringify(toOneDecimal(await successAtOne(catalogue, (text) => firstIds.get(text)))));
  }
  await index.close();
}

const catalogue = loadCatalogue(process.argv[2]);
await measure('embedded', createIndex(OPTIONS), catalogue);

const cluster = process.env.OPENSEARCH_URL ? undefined : await startCluster(1);
const client = new Client({ node: process.env.OPENSEARCH_URL ?? cluster.nodes[0].url });
const index = `numen-names-${randomUUID()}`;
try {
  await measure(
    'OpenSearch',
    await openOpenSearchIndex({ client, index, shards: 2, replicas: 0, ...OPTIONS }),
    catalogue,
  );
} finally {
  await client.indices.delete({ index: [index, `${index}.words`], ignore_unavailable: true });
  await client.close();
  await cluster?.stop();
}
