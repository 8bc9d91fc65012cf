// Ranking when a title and its text are separate fields, as most programs index them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadDataset, scoreRun } from '../../dist/evaluation.js';
import { createIndex } from '../../dist/index.js';
import { collectionPath } from '../workloads.mjs';

const table = {};
for (const name of ['scifact', 'cranfield']) {
  const { queries, judgements } = await loadDataset(collectionPath(name));
  const lines = readFileSync(join(collectionPath(name), 'corpus.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const index = createIndex({ idField: '_id' });
  await index.add(lines.map((line) => JSON.parse(line)));
  table[name] = {};
  for (const weight of [1, 2]) {
    const options = { fields: { title: weight, text: 1 } };
    const run = new Map(queries.map(({ id, text }) => [id, index.searchSync(text, options).hits]));
    table[name][`title × ${weight}`] = Number((100 * scoreRun(run, judgements).ndcg10).toFixed(1));
  }
  await index.close();
}
console.table(table);
