import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { env, pipeline } from '@huggingface/transformers';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { createIndex, openIndex } from '../../src/index.js';
import { loadEmbedder, loadLateInteraction } from '../../src/integrations/neural.js';
import { workspace } from '../cli/workspace.js';
import { expectFailure, temporaryFolder } from '../support/index.js';
import { DOWNLOADED, MODEL, variantOf } from './model-variants.js';

const TEXT = 'The automobile needs new brakes';
const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0) / Math.hypot(...a) / Math.hypot(...b);
const vectorOf = async (embedder) => (await embedder.embed([TEXT], { as: 'document' }))[0];

/** From the runtime's own pipeline and tensors. */
const expected = {};
beforeAll(async () => {
  const extract = await pipeline('feature-extraction', MODEL, { dtype: 'q8' });
  const tokens = await extract(TEXT);
  const least = [...tokens.min(1).data];
  Object.assign(expected, { max: tokens.max(1).data, sentence_embedding: [...least, ...least] });
  for (const [name, pooling] of Object.entries({ mean: 'mean', cls: 'cls', last: 'last_token' }))
    expected[name] = (await extract(TEXT, { pooling })).data;
}, 300_000);

function expectPooling(vector, pooling) {
  expect(vector).toHaveLength(expected[pooling].length);
  expect(cosine(vector, expected[pooling])).toBeCloseTo(1, 5);
}

it.each([
  ['mean', {}],
  ['cls', { pooling: 'cls_token' }],
  ['max', { pooling: 'max_tokens' }],
  ['last', { pooling: 'lasttoken' }],
  ['cls', { pooling: 'cls_token', outputs: ['token_embeddings'] }],
  ['sentence_embedding', { outputs: ['sentence_embedding'] }],
  ['sentence_embedding', { pooling: 'cls_token', outputs: ['token_embeddings', 'sentence_embedding'] }],
])('pools by %s for a model with %j', async (pooling, variant) => {
  const embedder = await loadEmbedder({ model: variantOf(variant) });
  expectPooling(await vectorOf(embedder), pooling);
  expect([embedder.id.split(' ')[0], embedder.dimension]).toEqual([`variant|${pooling}`, expected[pooling].length]);
});

it("puts a named pooling before the model's own", async () => {
  const model = variantOf({ pooling: 'cls_token', outputs: ['token_embeddings', 'sentence_embedding'] });
  expectPooling(await vectorOf(await loadEmbedder({ model, pooling: 'mean' })), 'mean');
});

it('reranks by token_embeddings, and names an output that is missing', async () => {
  const scoreOf = async (outputs) =>
    (await loadLateInteraction({ model: variantOf({ outputs }) })).score('car', [TEXT]);
  expect(await scoreOf(['token_embeddings'])).toEqual(await scoreOf(['last_hidden_state']));
  await expectFailure(() => scoreOf(['sentence_embedding']), 'BACKEND_ERROR', /no output.*token_embeddings/);
  await expectFailure(() => loadEmbedder({ model: variantOf({ outputs: [] }) }), 'BACKEND_ERROR', /only some_other/);
});

/** Checks that an index which recorded this id gets mean vectors for documents and queries. */
async function expectToStayMean(id, embedder) {
  const path = temporaryFolder();
  await (await openIndex(path, { embedder: { id, dimension: 384, embed: async () => [] } })).close();
  await using index = await openIndex(path, { embedder });
  await index.add({ id: 1, text: TEXT });
  expectPooling(await index.vectorOf(1), 'mean');
  expect((await index.search(TEXT, { mode: 'semantic' })).hits[0].score).toBeCloseTo(1, 5);
  return index.info().options.embedder.id;
}

it.each([
  { pooling: 'cls_token' },
  { pooling: 'weightedmean_tokens' },
  { outputs: ['last_hidden_state', 'sentence_embedding'] },
])('keeps the mean in an index of an earlier release, for a model with %j', async (variant) => {
  const embedder = await loadEmbedder({ model: variantOf(variant) });
  const full = 'variant|mean (dtype fp32, maxTokens 512, prefixed none)';
  for (const id of [full, 'variant|mean']) expect(await expectToStayMean(id, embedder)).toBe(full);
});

async function expectRefusal(embedder, reason) {
  for (const use of [() => createIndex({ embedder }), () => vectorOf(embedder)])
    await expectFailure(use, 'BACKEND_ERROR', new RegExp(`${reason}.*option pooling`));
}

it('makes no new vectors by a pooling that it cannot do', async () => {
  await expectRefusal(await loadEmbedder({ model: variantOf({ pooling: 'weightedmean_tokens' }) }), 'weightedmean');
});

it('with no network, serves an old index from an old cache, and a new one once the hub has been asked', async () => {
  const options = { model: MODEL, dtype: 'q8', cacheDir: temporaryFolder() };
  const cached = join(options.cacheDir, MODEL);
  for (const name of ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'onnx/model_quantized.onnx'])
    cpSync(join(DOWNLOADED, name), join(cached, name));
  const { fetch } = env;
  onTestFinished(() => void Object.assign(env, { fetch }));
  const loadWith = (download) => {
    env.fetch = download;
    return loadEmbedder(options);
  };
  const offline = () => Promise.reject(new Error('no network'));

  const embedder = await loadWith(offline);
  await expectToStayMean('all-MiniLM-L6-v2|mean (dtype q8, maxTokens 512, prefixed none)', embedder);
  await expectRefusal(embedder, 'no network');
  await loadWith(fetch);
  expectPooling(await vectorOf(await loadWith(offline)), 'mean');
  // The conversion has no such list, so this is its original's.
  expect(JSON.parse(readFileSync(join(cached, 'numen-pooling.json'), 'utf8')).modules).toContain('Pooling');
});

it("keeps an index's pooling under the command line's remembered embedder", async () => {
  const { json: command, cwd } = workspace({
    'a.jsonl': JSON.stringify({ id: 1, text: TEXT }),
    'b.jsonl': JSON.stringify({ id: 2, text: TEXT }),
  });
  const model = variantOf({});
  command('index', 'a.jsonl', '--embedder', model);
  writeFileSync(join(model, '1_Pooling/config.json'), '{"pooling_mode_cls_token":true}');
  command('index', 'b.jsonl');
  const { hits } = command('search', TEXT, '--mode', 'semantic');
  expect(hits.map(({ score }) => score)).toEqual([expect.closeTo(1, 5), expect.closeTo(1, 5)]);
  await using index = await openIndex(join(cwd, 'idx'), { readOnly: true });
  expectPooling(await index.vectorOf(2), 'mean');
});
