// Exact float32 scans beside faiss's IndexFlatIP, taking turns. Pin it to one core with taskset.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { createVectorIndex } from '../../dist/index.js';
import { mediansOf, perSecond, seconds, timeEach } from '../timing.mjs';

const BATCH = 192;
const unrestricted = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('OPENBLAS_')));
const avx2 = { ...unrestricted, FAISS_OPT_LEVEL: 'avx2', FAISS_SIMD_LEVEL: 'AVX2', OPENBLAS_CORETYPE: 'Haswell' };

function faiss(env, count, dimension) {
  const script = fileURLToPath(new URL('../peers/faiss_scan.py', import.meta.url));
  return JSON.parse(execFileSync(process.env.PYTHON ?? 'python3', [script, count, dimension, BATCH], { env }));
}

for (const [count, dimension] of [
  [100_000, 384],
  [10_000, 32_768],
]) {
  const pool = Float32Array.from({ length: dimension + count + BATCH }, () => Math.random() - 0.5);
  const vectorAt = (at) => pool.subarray(at, at + dimension);
  const index = createVectorIndex({ dimension, metric: 'dot', threads: 1 });
  await index.add(Array.from({ length: count }, (_, id) => ({ id, vector: vectorAt(id) })));
  const queries = Array.from({ length: BATCH }, (_, at) => vectorAt(count + at));
  const samples = { NUMEN: [], 'faiss, AVX2': [], 'faiss, unrestricted': [] };
  for (let round = 0; round < 3; round++) {
    const single = perSecond(await timeEach(queries, (query) => index.search(query), 1000));
    samples.NUMEN.push({ single, batched: BATCH / (await seconds(() => index.searchMany(queries))) });
    samples['faiss, AVX2'].push(faiss(avx2, count, dimension));
    samples['faiss, unrestricted'].push(faiss(unrestricted, count, dimension));
  }
  console.log(`${count} vectors of ${dimension}: queries/s`);
  console.table(Object.fromEntries(Object.entries(samples).map(([name, rounds]) => [name, mediansOf(rounds)])));
  await index.close();
}
