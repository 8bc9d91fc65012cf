import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { loadCrossEncoder, loadEmbedder, loadLateInteraction } from '../../src/integrations/neural.js';
import { expectFailure, found, indexOf, temporaryFolder } from '../support/index.js';
import { expectSamplesToRun } from '../support/samples.js';

const [BI_ENCODER, CROSS_ENCODER] = ['Xenova/all-MiniLM-L6-v2', 'cross-encoder/ms-marco-MiniLM-L6-v2'];
const CACHE = fileURLToPath(new URL('node_modules/@huggingface/transformers/.cache', import.meta.url));
const TEXTS = ['A recipe for lemon cake', 'The automobile needs new brakes', 'A guide to carpet cleaning'];
const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

it('finds automobile from car', async () => {
  const index = await indexOf(TEXTS, { embedder: await loadEmbedder({ model: BI_ENCODER }) });
  expect(await found(index, 'car')).not.toContain(1);
  expect(await found(index, 'car', { mode: 'semantic', limit: 1 })).toEqual([1]);
  expect(await found(index, 'car repair', { mode: 'hybrid', limit: 2 })).toContain(1);
});

it('loads from a folder, and applies pooling and prefixes', async () => {
  const embed = async (options, text, as) => (await (await loadEmbedder(options)).embed([text], { as }))[0];
  const plain = await embed({ model: BI_ENCODER }, 'query: tea', 'document');
  expect([plain.length, Math.round(cosine(plain, plain) * 1e4)]).toEqual([384, 1e4]);
  expect(await embed({ model: `${CACHE}/${BI_ENCODER}`, queryPrefix: 'query: ' }, 'tea', 'query')).toEqual(plain);
  expect(cosine(plain, await embed({ model: BI_ENCODER, pooling: 'cls' }, 'query: tea', 'document'))).toBeLessThan(
    0.99,
  );
  expect(await embed({ model: BI_ENCODER }, 'long '.repeat(100_000), 'document')).toHaveLength(384);
  await expectFailure(() => loadEmbedder({ model: temporaryFolder() }), 'BACKEND_ERROR', /Could not load/);
});

it.each([
  ['a cross-encoder', () => loadCrossEncoder({ model: CROSS_ENCODER })],
  ['late interaction', () => loadLateInteraction({ model: BI_ENCODER })],
])('reranks with %s', async (_, load) => {
  const index = await indexOf([
    'People live, and many people live well.',
    'Berlin has a population of 3.7 million inhabitants.',
    'Berlin wall tours',
  ]);
  const query = 'How many people live in Berlin?';
  expect(await found(index, query, { limit: 1 })).toEqual([0]);
  expect(await found(index, query, { limit: 1, rerank: { reranker: await load() } })).toEqual([1]);
});

it('runs the samples of the manual', () => expectSamplesToRun('docs/rag.md'));
