// Where a model's pooling is read from, with a stand-in for the hub. test/neural checks the vectors of real models.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ModelFiles } from '../../src/integrations/models/model-files.js';
import { ownPooling } from '../../src/integrations/models/own-pooling.js';
import { temporaryFolder } from '../support/index.js';

const POOLING = '1_Pooling/config.json';
const CLS = { pooling_mode_cls_token: true, pooling_mode_mean_tokens: false };
const modules = (...names) =>
  names.map((name, at) => ({ type: `sentence_transformers.models.${name}`, path: at ? `${at}_${name}` : '' }));

function folderOf(files) {
  const folder = temporaryFolder();
  for (const [name, value] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof value === 'string' ? value : JSON.stringify(value));
  }
  return folder;
}

/** The runtime's settings, with a hub that has these files. A number is a status. */
const envOf = (hub, settings = {}) => ({
  allowLocalModels: true,
  localModelPath: temporaryFolder(),
  allowRemoteModels: true,
  remoteHost: 'https://hub.example/',
  remotePathTemplate: '{model}/resolve/{revision}/',
  useFSCache: true,
  cacheDir: temporaryFolder(),
  fetch: vi.fn(async (url) => {
    const found = hub[new URL(url).pathname.slice(1).replace('/resolve/main', '')] ?? 404;
    return typeof found === 'number' ? new Response('', { status: found }) : Response.json(found);
  }),
  ...settings,
});
const OFFLINE = { fetch: () => Promise.reject(new Error('no network')) };
const poolingOf = (model, env, hasPrefix = false) => ownPooling(new ModelFiles(model, env), hasPrefix);

it.each([
  ['mean', {}],
  ['cls', { [POOLING]: CLS }],
  ['max', { [POOLING]: { pooling_mode_max_tokens: true } }],
  ['last', { [POOLING]: { pooling_mode_lasttoken: true } }],
  ['mean', { [POOLING]: { pooling_mode_mean_sqrt_len_tokens: true } }],
  ['cls', { [POOLING]: { pooling_mode: 'cls' } }],
  ['cls', { 'modules.json': modules('Transformer', 'Normalize', 'Pooling'), '2_Pooling/config.json': CLS }],
])('reads %s from a folder of %j, with no network', async (pooling, files) => {
  expect(await poolingOf(folderOf(files), envOf({}, OFFLINE))).toBe(pooling);
});

it.each([
  [/weightedmean_tokens/, { [POOLING]: { pooling_mode_weightedmean_tokens: true } }],
  [/cls_token and mean_tokens/, { [POOLING]: { ...CLS, pooling_mode_mean_tokens: true } }],
  [/cls and max/, { [POOLING]: { pooling_mode: ['cls', 'max'] } }],
  [/Dense/, { [POOLING]: CLS, 'modules.json': modules('Transformer', 'Pooling', 'Dense') }],
  [/missing/, { 'modules.json': modules('Transformer', 'Pooling') }],
  [/no plain name/, { 'modules.json': [{ type: 'Pooling', path: '../other' }] }],
  [/config\.json could not be read/, { [POOLING]: '{"pooling_mode' }],
])('refuses with %s', async (message, files) => {
  await expect(poolingOf(folderOf(files), envOf({}))).rejects.toThrow(message);
});

it('refuses to pool over a prefix that the model leaves out', async () => {
  const model = folderOf({ [POOLING]: { pooling_mode_mean_tokens: true, include_prompt: false } });
  expect(await poolingOf(model, envOf({}))).toBe('mean');
  await expect(poolingOf(model, envOf({}), true)).rejects.toThrow(/prefix/);
});

it('reads a model under localModelPath as a folder', async () => {
  const localModelPath = folderOf({ 'a/one/config.json': {}, [`a/one/${POOLING}`]: CLS, 'a/two/config.json': {} });
  const env = envOf({}, { ...OFFLINE, localModelPath });
  expect([await poolingOf('a/one', env), await poolingOf('a/two', env)]).toEqual(['cls', 'mean']);
});

function customCache() {
  const kept = new Map();
  const cache = { match: async (key) => kept.get(key)?.clone(), put: async (key, value) => void kept.set(key, value) };
  return { useCustomCache: true, customCache: cache, useFSCache: false };
}

it.each([
  ['files', () => ({})],
  ["the program's own", customCache],
])('remembers what the hub has and lacks, in a cache of %s', async (_, cache) => {
  const env = envOf({ [`a/one/${POOLING}`]: CLS }, cache());
  for (const settings of [{}, OFFLINE, { allowRemoteModels: false }]) {
    const now = { ...env, ...settings };
    expect([await poolingOf('a/one', now), await poolingOf('a/two', now)]).toEqual(['cls', 'mean']);
  }
});

it('needs no cache that can be written', async () => {
  const cacheDir = join(folderOf({ file: '' }), 'file');
  expect(await poolingOf('a/one', envOf({ [`a/one/${POOLING}`]: CLS }, { cacheDir }))).toBe('cls');
});

it.each([
  [/no network/, {}, OFFLINE],
  [/allowRemoteModels/, {}, { allowRemoteModels: false }],
  [/status 503/, { [`a/one/${POOLING}`]: 503 }, {}],
  [/status 403/, { 'a/one/modules.json': 403 }, {}],
  [/b\/one.*status 429/, { 'a/one/config.json': { _name_or_path: 'b/one' }, [`b/one/${POOLING}`]: 429 }, {}],
])('neither guesses nor remembers after a failure with %s', async (message, hub, settings) => {
  const env = envOf({ [`a/one/${POOLING}`]: CLS });
  await expect(poolingOf('a/one', envOf(hub, { ...settings, cacheDir: env.cacheDir }))).rejects.toThrow(message);
  expect(await poolingOf('a/one', env)).toBe('cls');
});

it.each([
  ['converter/small', 'cls'],
  ['converter/Small-ONNX', 'cls'],
  ['tuner/small-legal', 'mean'],
])('follows a conversion to its original, but not a tuned model to its base: %s', async (model, pooling) => {
  const env = envOf({ [`${model}/config.json`]: { _name_or_path: 'maker/small' }, [`maker/small/${POOLING}`]: CLS });
  expect(await poolingOf(model, env)).toBe(pooling);
  expect(await poolingOf(join(env.cacheDir, model), { ...env, ...OFFLINE })).toBe(pooling);
});

it.each([
  ['https://huggingface.co/', 'Bearer made-up'],
  ['https://hub.example/', null],
])("sends a private model's token to the hub alone: %s", async (remoteHost, header) => {
  vi.stubEnv('HF_TOKEN', 'made-up');
  onTestFinished(() => void vi.unstubAllEnvs());
  const env = envOf({}, { remoteHost });
  await poolingOf('a/one', env);
  expect(new Set(env.fetch.mock.calls.map(([, init]) => init.headers.get('authorization')))).toEqual(new Set([header]));
});
