import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { loadCrossEncoder, loadEmbedder, loadLateInteraction } from '../../src/integrations/neural.js';
import { expectFailure, found, indexOf, temporaryFolder, withIds } from '../support/index.js';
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

// Each of these words is one token. A pair has three special tokens, and a lone text two.
const WORDS = 'the red dog ran over a green hill and then slept by one old tree near my small house'.split(' ');
const words = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => WORDS[(from + at) % WORDS.length]).join(' ');

it.each([
  [100, 4, 9, 4],
  [4, 100, 4, 9],
  [20, 30, 6, 7],
  [30, 20, 7, 6],
  [20, 20, 6, 7],
  [7, 7, 6, 7],
])('cuts a query of %i tokens and a text of %i to %i and %i', async (query, text, queryKept, textKept) => {
  const scoreOf = async (maxTokens, first, second) =>
    (await loadCrossEncoder({ model: CROSS_ENCODER, maxTokens })).score(words(first), [words(second, 5)]);
  expect(await scoreOf(16, query, text)).toEqual(await scoreOf(512, queryKept, textKept));
});

it("keeps the closing separator of an embedder's long text", async () => {
  const { embed } = await loadEmbedder({ model: BI_ENCODER, maxTokens: 16 });
  const [cut, fitting, shorter] = await embed([words(100), words(14), words(13)], { as: 'document' });
  expect(cut).toEqual(fitting);
  expect(cut).not.toEqual(shorter);
});

it('refuses an index whose vectors were made with other options', async () => {
  const path = temporaryFolder();
  const options = { model: BI_ENCODER, queryPrefix: 'a: ' };
  const open = async (other) =>
    (await openIndex(path, { embedder: await loadEmbedder({ ...options, ...other }) })).close();
  await open({});
  await open({ maxTokens: 9999, dtype: 'fp32' });
  for (const other of [{ maxTokens: 64 }, { dtype: 'q8' }, { queryPrefix: '', documentPrefix: 'a: ' }])
    await expectFailure(() => open(other), 'INDEX_MISMATCH');
});

it('opens an index that holds the id of release 0.1, and completes that id', async () => {
  const path = temporaryFolder();
  const embedder = await loadEmbedder({ model: BI_ENCODER, maxTokens: 64, queryPrefix: 'q: ' });
  const id = 'all-MiniLM-L6-v2|mean|q: ';
  await (await openIndex(path, { embedder: { ...embedder, id } })).close();
  for (const readOnly of [false, true]) {
    await using index = await openIndex(path, { embedder, readOnly });
    if (!readOnly) await index.add(withIds(TEXTS));
    expect(await found(index, 'car', { mode: 'semantic', limit: 1 })).toEqual([1]);
    expect(index.info().options.embedder.id).toBe(embedder.id);
  }
  const other = await loadEmbedder({ model: BI_ENCODER, pooling: 'cls', queryPrefix: 'q: ' });
  await expectFailure(() => openIndex(path, { embedder: other }), 'INDEX_MISMATCH');
});

it('runs the samples of the manual', () => expectSamplesToRun('docs/rag.md'));
