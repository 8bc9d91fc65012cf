import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { loadStaticEmbedder } from '../../src/integrations/neural.js';
import { workspace } from '../cli/workspace.js';
import { expectFailure, found, indexOf, temporaryFolder } from '../support/index.js';

const TOKENIZER = JSON.stringify({
  added_tokens: [],
  normalizer: { type: 'BertNormalizer', lowercase: true },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: null,
  decoder: null,
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: { '[UNK]': 0, cat: 1, '##s': 2, kitten: 3, car: 4 },
  },
});
const ROWS = Float32Array.of(8, 8, 2, 0, 0, 1, 2, 0.5, 0, 4);

function safetensors(tensors) {
  const header = {};
  let end = 0;
  for (const [name, [dtype, shape, { byteLength }]] of Object.entries(tensors)) {
    header[name] = { dtype, shape, data_offsets: [end, end + byteLength] };
    end += byteLength;
  }
  const text = Buffer.from(JSON.stringify(header));
  const parts = [BigUint64Array.of(BigInt(text.length)), ...Object.values(tensors).map(([, , values]) => values)];
  return Buffer.concat(parts.map(({ buffer }) => Buffer.from(buffer)).toSpliced(1, 0, text));
}

const MODEL2VEC = {
  'tokenizer.json': TOKENIZER,
  'model.safetensors': safetensors({ embeddings: ['F32', [5, 2], ROWS] }),
};

function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const vectorOf = async (options, text) => [
  ...(await (await loadStaticEmbedder(options)).embed([text], { as: 'query' }))[0],
];

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['model2vec, which leaves an unknown token out', MODEL2VEC, [1, 0.5]],
  [
    'model2vec, with weights and shared rows of halves',
    {
      ...MODEL2VEC,
      'model.safetensors': safetensors({
        embeddings: ['F16', [2, 2], Uint16Array.of(0x3c00, 0, 0xc000, 0x3800)],
        weights: ['F64', [5], Float64Array.of(1, 4, 2, 1, 1)],
        mapping: ['I64', [5], BigInt64Array.of(0n, 0n, 1n, 0n, 1n)],
      }),
    },
    [0, 0.5],
  ],
  [
    'sentence-transformers',
    {
      'modules.json': '[{"path":"0_Static","type":"sentence_transformers.models.StaticEmbedding"}]',
      '0_Static/tokenizer.json': TOKENIZER,
      '0_Static/model.safetensors': safetensors({ 'embedding.weight': ['F32', [5, 2], ROWS] }),
    },
    [expect.closeTo(10 / 3), expect.closeTo(3)],
  ],
])('reads the layout of %s', async (_, files, expected) => {
  expect(await vectorOf({ model: folderWith(files) }, 'Cats zzz')).toEqual(expected);
});

it('serves an index', async () => {
  const embedder = await loadStaticEmbedder({ model: folderWith(MODEL2VEC) });
  const index = await indexOf(
    [
      { id: 1, text: 'car' },
      { id: 2, text: 'kitten' },
      { id: 3, text: 'zzz' },
    ],
    { embedder },
  );
  expect(await found(index, 'cat', { mode: 'semantic', limit: 1 })).toEqual([2]);
});

it('serves the command line, which remembers it', () => {
  const { json } = workspace({ 'a.jsonl': '{"id":1,"text":"car"}\n{"id":2,"text":"kitten"}' });
  json('index', 'a.jsonl', '--embedder', folderWith(MODEL2VEC), '--static');
  expect(json('search', 'cat', '--mode', 'semantic').hits[0].id).toBe(2);
});

it('downloads a model once', async () => {
  let files = {};
  const hub = createServer(({ url }, response) => {
    const file = files[url.replace('/maker/tiny/resolve/main/', '')];
    response.writeHead(file ? 200 : 404).end(file);
  });
  await new Promise((listening) => hub.listen(0, '127.0.0.1', listening));
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
  const options = { model: 'maker/tiny', cacheDir: temporaryFolder() };
  await expectFailure(() => vectorOf(options, 'car'), 'BACKEND_ERROR', /has no model/);
  files = MODEL2VEC;
  expect(await vectorOf(options, 'car')).toEqual([0, 4]);
  hub.close().closeAllConnections();
  expect(await vectorOf(options, 'car')).toEqual([0, 4]);
});

it.each([
  [{ ...MODEL2VEC, 'model.safetensors': 'version https://git-lfs' }, /holds no tensors/],
  [
    { ...MODEL2VEC, 'model.safetensors': safetensors({ embeddings: ['F32', [1, 2], Float32Array.of(1, 2)] }) },
    /more tokens than/,
  ],
  [{ 'tokenizer.json': TOKENIZER }, /has no model.safetensors/],
  [{ ...MODEL2VEC, 'model.safetensors': MODEL2VEC['model.safetensors'].subarray(0, -4) }, /cut short/],
  [
    { ...MODEL2VEC, 'modules.json': '[{"path":"","type":"sentence_transformers.models.Transformer"}]' },
    /Use loadEmbedder/,
  ],
])('says what is wrong with a model: %#', (files, message) =>
  expectFailure(() => loadStaticEmbedder({ model: folderWith(files) }), 'BACKEND_ERROR', message),
);
