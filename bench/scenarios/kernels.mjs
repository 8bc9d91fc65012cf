// What each kernel earns, and the ceiling on indexing: tokenising and hashing alone, with no segment built.
import { createIndex, engineInfo } from '../../dist/index.js';
import { PROFILES } from '../../src/api/options/profile.ts';
import { createEngine } from '../../src/engine/selection.ts';
import { mediansOf, perSecond, readWorkload, seconds, timeEach } from '../timing.mjs';
import { prepare } from '../workloads.mjs';

const BATCH = 500;

async function analyse(engine, documents) {
  const builder = engine.createBuilder();
  for (let first = 0; first < documents.length; first += BATCH) {
    const texts = documents.slice(first, first + BATCH).map(({ text }) => text);
    await builder.add({ texts, fields: texts.map(() => 0), ends: texts.map((_, at) => at + 1), vectors: [] });
  }
  builder.release();
}

async function measure(kernel, { documents, queries }) {
  process.env.NUMEN_KERNEL = kernel;
  const engine = createEngine({ choice: 'native', threads: 1 }, PROFILES.text);
  const page = new Uint8Array(16384);
  const figures = {
    'CRC GB/s': (page.length * perSecond(await timeEach(Array(2000), () => engine.checksum(page)))) / 1e9,
    'ceiling docs/s': documents.length / (await seconds(() => analyse(engine, documents))),
  };
  for (const profile of ['text', 'paper']) {
    const index = createIndex({ profile, hash: 'crc32c', threads: 1, fields: ['text'], store: false });
    figures[`${profile} docs/s`] = documents.length / (await seconds(() => index.add(documents)));
    figures[`${profile} queries/s`] = perSecond(await timeEach(queries, (query) => index.searchSync(query), 1000));
    await index.close();
  }
  return figures;
}

const { kernels } = engineInfo();
for (const name of ['limit', 'scifact']) {
  const workload = await readWorkload(await prepare(name));
  const samples = kernels.map(() => []);
  for (let round = 0; round < 5; round++) {
    for (const [at, kernel] of kernels.entries()) samples[at].push(await measure(kernel, workload));
  }
  console.log(name);
  console.table(Object.fromEntries(kernels.map((kernel, at) => [kernel, mediansOf(samples[at])])));
}
