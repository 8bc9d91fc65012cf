// The paper's vectors on LIMIT (rebuilt) in a vector index, at each precision. It needs 7 GB.
import { loadDataset, scoreRun } from '../../dist/evaluation.js';
import { createEncoder, createVectorIndex } from '../../dist/index.js';
import { sum } from '../timing.mjs';
import { collectionPath } from '../workloads.mjs';

const { documents, queries, judgements } = await loadDataset(collectionPath('limit-rebuilt'));
const encoder = createEncoder({ profile: 'paper' });
const table = {};
for (const precision of ['binary', 'int8', 'float32']) {
  const encode = precision === 'binary' ? encoder.binary : encoder.dense;
  const index = createVectorIndex({ dimension: encoder.dimension, precision });
  // The judged documents come first, so in reverse every tie goes against them.
  function* items() {
    for (const { id, text } of documents.toReversed()) yield { id, vector: encode(text) };
  }
  await index.add(items());
  const results = await index.searchMany(
    queries.map(({ text }) => encode(text)),
    { limit: 100 },
  );
  const { recall } = scoreRun(new Map(queries.map(({ id }, at) => [id, results[at].hits])), judgements);
  const bytes = sum(index.info().segments.map((segment) => segment.bytes)) / index.size;
  table[precision] = {
    'Recall@2': (recall[2] * 100).toFixed(2),
    'Recall@100': (recall[100] * 100).toFixed(2),
    'bytes a document': Math.round(bytes),
  };
  await index.close();
}
console.table(table);
