// The paper's vectors in a sparse index, beside the paper profile, on LIMIT (rebuilt). It needs NUMEN_DATA.
import { loadDataset, scoreRun } from '../../dist/evaluation.js';
import { createEncoder, createIndex, createVectorIndex } from '../../dist/index.js';
import { seconds } from '../timing.mjs';
import { seededRandom } from '../vectors/sets.mjs';
import { collectionPath } from '../workloads.mjs';

const { documents: listed, queries, judgements } = await loadDataset(collectionPath('limit-rebuilt'));
const random = seededRandom(1);
// Ties go to the earlier document, and the relevant ones are listed first.
const documents = listed
  .map((document) => [random(), document])
  .sort(([a], [b]) => a - b)
  .map(([, document]) => document);
const encoder = createEncoder({ profile: 'paper' });

async function measure(index, itemOf, queryOf) {
  const building = await seconds(() => index.add(documents.map(itemOf)));
  let results;
  const searching = await seconds(async () => {
    results = await index.searchMany(queries.map(queryOf), { limit: 100 });
  });
  await index.close();
  const { recall } = scoreRun(new Map(queries.map(({ id }, at) => [id, results[at].hits])), judgements, [2, 10, 100]);
  const recalls = Object.entries(recall).map(([cutoff, figure]) => [`R@${cutoff}`, (100 * figure).toFixed(2)]);
  return {
    ...Object.fromEntries(recalls),
    'building, s': building.toFixed(1),
    'queries/s': Math.round(queries.length / searching),
  };
}

console.table({
  'The paper profile': await measure(
    createIndex({ profile: 'paper', store: false }),
    (document) => document,
    ({ text }) => text,
  ),
  'A sparse index': await measure(
    createVectorIndex({ precision: 'sparse' }),
    ({ id, text }) => ({ id, vector: encoder.sparse(text) }),
    ({ text }) => encoder.sparse(text),
  ),
});
