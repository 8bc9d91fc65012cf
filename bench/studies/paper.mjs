// The `paper` profile on LIMIT (rebuilt), beside the paper's dense scan and FTS5's trigram index. It needs 7 GB.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createEncoder, createIndex, createVectorIndex } from '../../dist/index.js';

import { build } from '../peers/fts5.mjs';
import { mediansOf, perSecond, readWorkload, seconds, timeEach } from '../timing.mjs';
import { CACHE, prepare } from '../workloads.mjs';

const [DIMENSION, ROUNDS] = [32768, 3];
const { documents, queries } = await readWorkload(await prepare('limit'));
const encoder = createEncoder({ profile: 'paper' });

const dense = createVectorIndex({ dimension: DIMENSION, metric: 'dot', threads: 1 });
await dense.add(
  (function* () {
    for (const { id, text } of documents) yield { id, vector: encoder.dense(text) };
  })(),
);
const bestDenseScore = async (query) => (await dense.search(encoder.dense(query))).hits[0].score;

const samples = { native: [], fallback: [], 'dense scan': [], 'FTS5 trigram': [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const engine of ['native', 'fallback']) {
    const index = createIndex({ profile: 'paper', engine, threads: 1, fields: ['text'], store: false });
    const indexing = await seconds(() => index.add(documents));
    const difference = index.searchSync(queries[round]).hits[0].score - (await bestDenseScore(queries[round]));
    if (!(Math.abs(difference) < 1e-5)) throw new Error('The columns and the dense scan disagree');
    samples[engine].push({
      'docs/s': documents.length / indexing,
      'queries/s': perSecond(await timeEach(queries, (query) => index.searchSync(query))),
      MB: index.info().segments.reduce((sum, { bytes }) => sum + bytes / 1e6, 0),
    });
    await index.close();
  }
  const scanning = await timeEach(queries, bestDenseScore, 3000);
  samples['dense scan'].push({ 'queries/s': perSecond(scanning), MB: (documents.length * DIMENSION * 4) / 1e6 });
  const folder = mkdtempSync(join(CACHE, 'round-'));
  const indexing = await seconds(() => build(documents, folder, { variant: 'trigram', store: false }));
  samples['FTS5 trigram'].push({ 'docs/s': documents.length / indexing });
  rmSync(folder, { recursive: true });
}
console.table(Object.fromEntries(Object.entries(samples).map(([name, list]) => [name, mediansOf(list)])));
