// Whole programs on the built package, since a thread's life and the copies of the runtime belong to a process.
import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, it } from 'vitest';
import { loadEmbedder } from '../../src/integrations/neural.js';
import { temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
const RUNTIME = `${ROOT}test/neural/node_modules/@huggingface`;
const CACHE = `${RUNTIME}/transformers/.cache`;

beforeAll(async () => void (await loadEmbedder({ model: MODEL })), 300_000);

function projectOf(body, kind = 'mjs') {
  const cwd = temporaryFolder();
  for (const name of ['dist', 'package.json'])
    cpSync(ROOT + name, join(cwd, 'node_modules/numen-search', name), { recursive: true });
  for (const name of ['crc-32', 'escape-html', 'htmlparser2', 'porter2'])
    symlinkSync(`${ROOT}node_modules/${name}`, join(cwd, 'node_modules', name));
  symlinkSync(RUNTIME, join(cwd, 'node_modules/@huggingface'));
  const load = kind === 'mjs' ? 'await import' : 'require';
  writeFileSync(
    join(cwd, `app.${kind}`),
    `(async () => {
      const { env, pipeline } = ${load}('@huggingface/transformers');
      const { loadEmbedder } = ${load}('numen-search/neural');
      const [model, long, as] = ['${MODEL}', Array(20).fill('tea '.repeat(600)), { as: 'document' }];
      ${body}
    })();`,
  );
  const run = (file = `app.${kind}`) => {
    const { stdout, stderr, status } = spawnSync(process.execPath, [file], { cwd, encoding: 'utf8', timeout: 100_000 });
    return { stdout: stdout.trim(), stderr, status };
  };
  return { cwd, run };
}

const printing = (stdout) => ({ stdout, stderr: '', status: 0 });

it.each(['mjs', 'cjs'])('follows the settings of a .%s program, as they are at each load', (kind) => {
  const body = `
    Object.assign(env, { allowRemoteModels: false, useFSCache: false, localModelPath: '${CACHE}' });
    console.log((await loadEmbedder({ model })).dimension);
    env.localModelPath = 'empty';
    console.log(await loadEmbedder({ model }).catch(({ message }) => /allowRemoteModels=false/.test(message)));`;
  expect(projectOf(body, kind).run()).toEqual(printing('384\ntrue'));
});

const FILE_RESPONSE = `
  const { existsSync, readFileSync } = await import('node:fs');
  const asked = [];
  const responseTo = (url) => {
    const file = '${CACHE}/' + model + url.split('/resolve/main')[1];
    if (!url.includes('/resolve/main') || !existsSync(file)) return undefined;
    asked.push(file.split('/').at(-1));
    const bytes = readFileSync(file);
    return new Response(bytes, { headers: { 'content-length': bytes.length } });
  };
  env.cacheDir = 'cache';`;

it("downloads through the program's own fetch", () => {
  const body = `${FILE_RESPONSE}
    env.fetch = async (url) => responseTo(url) ?? new Response('', { status: 404 });
    console.log((await loadEmbedder({ model })).dimension, asked.includes('model.onnx'));`;
  expect(projectOf(body).run()).toEqual(printing('384 true'));
});

it("fills and reads the program's own cache", () => {
  const body = `${FILE_RESPONSE}
    const kept = new Map();
    env.fetch = async (url) => responseTo(url) ?? new Response('', { status: 404 });
    env.useCustomCache = true;
    env.customCache = {
      // The runtime wants the weights as the path of a file.
      match: async (key) => key.endsWith('.onnx') ? '${CACHE}/' + model + '/onnx/model.onnx' : kept.get(key)?.clone(),
      put: async (key, response) => kept.set(key, response),
    };
    await loadEmbedder({ model });
    const first = asked.splice(0);
    console.log((await loadEmbedder({ model })).dimension, first.includes('tokenizer.json'), asked);`;
  expect(projectOf(body).run()).toEqual(printing('384 true []'));
});

it('leaves the event loop free during a run, and lets the process end after it', () => {
  const body = `
    const { embed } = await loadEmbedder({ model });
    let [turns, isDone] = [0, false];
    embed(long.slice(0, 1), as).then(() => (isDone = true));
    for (; !isDone; turns++) await new Promise(setImmediate);
    console.log(turns > 20);`;
  expect(projectOf(body).run()).toEqual(printing('true'));
});

it('rejects a running call and a waiting one before the loop turns, and goes on working', () => {
  const body = `
    const { embed } = await loadEmbedder({ model });
    const stop = new AbortController();
    const calls = [1, 2].map(() => embed(long, { ...as, signal: stop.signal }).catch((reason) => reason));
    await new Promise(setImmediate);
    stop.abort('stopped');
    console.log(await Promise.race([Promise.all(calls), new Promise(setImmediate)]), (await embed(['tea'], as))[0].length);`;
  expect(projectOf(body).run()).toEqual(printing("[ 'stopped', 'stopped' ] 384"));
});

it('exits cleanly in the middle of a run', () => {
  const body = `(await loadEmbedder({ model })).embed(long, as); setTimeout(() => process.exit(7), 50);`;
  expect(projectOf(body).run()).toEqual({ stdout: '', stderr: '', status: 7 });
});

it("runs beside the program's own use of the runtime", () => {
  const body = `
    const own = await pipeline('feature-extraction', model, { dtype: 'fp32' });
    const [ours] = await (await loadEmbedder({ model })).embed(['green tea'], as);
    const { data } = await own('green tea', { pooling: 'mean', normalize: true });
    console.log(ours.every((value, at) => Math.abs(value - data[at]) < 1e-5));`;
  expect(projectOf(body).run()).toEqual(printing('true'));
});

it('runs from inside a bundle', async () => {
  const { cwd, run } = projectOf('console.log((await loadEmbedder({ model })).dimension);');
  await build({
    entryPoints: [join(cwd, 'app.mjs')],
    outfile: join(cwd, 'out/bundle.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['@huggingface/transformers'],
  });
  expect(run('out/bundle.mjs')).toEqual(printing('384'));
});
