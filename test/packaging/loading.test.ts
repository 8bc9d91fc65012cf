import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { describe, expect, it } from 'vitest';
import { addonPath } from '../../scripts/addon.mjs';
import { hasAddon } from '../support/engines.js';
import { temporaryFolder } from '../support/index.js';
import { ENTRY, ROOT, runScript } from '../support/processes.js';

const SEARCH = `
  const index = createIndex();
  await index.add([{ id: 1, text: 'brass lamp' }, { id: 2, text: 'oak table' }]);
  const refusal = await (async () => createIndex({ engine: 'native' }))().then(() => null, (error) => error.code);
  console.log(JSON.stringify({ ...engineInfo(), refusal, hits: (await index.search('lamps')).hits }));`;
const report = (options) => JSON.parse(runScript(SEARCH, options).stdout);

function expectFallback(options, reason) {
  const { engine, hits, refusal, ...info } = report(options);
  expect({ engine, refusal }).toEqual({ engine: 'fallback', refusal: 'ENGINE_UNAVAILABLE' });
  expect(info.reason).toMatch(reason);
  expect(hits).toHaveLength(1);
  expect(hits).toEqual(report().hits);
}

it('falls back, and says why, when the addon is missing', () => {
  expectFallback({ env: { NUMEN_ADDON: join(temporaryFolder(), 'numen.node') } }, /missing/);
});

describe.runIf(hasAddon && process.platform === 'linux')('with an addon that cannot load', () => {
  const altered = (alter) => {
    const path = join(temporaryFolder(), 'numen.node');
    writeFileSync(path, alter(readFileSync(addonPath())));
    return { env: { NUMEN_ADDON: path } };
  };

  it.each([0, 10, 5000, 100_000])('falls back when it is cut to %i bytes', (length) => {
    expectFallback(
      altered((bytes) => bytes.subarray(0, length)),
      /truncated/,
    );
  });

  it('falls back when it is for another CPU', () => {
    const MIPS = 8;
    expectFallback(
      altered((bytes) => bytes.fill(MIPS, 18, 19)),
      /built for another CPU/,
    );
  });

  it('falls back under --no-addons', () => {
    expectFallback({ flags: ['--no-addons'] }, /disabled/);
  });
});

it.runIf(hasAddon)('reports a forced choice that it cannot follow', () => {
  expect(report({ env: { NUMEN_KERNEL: 'scalar' } }).kernel).toBe('scalar');
  expect(report({ env: { NUMEN_KERNEL: 'quantum' } }).reason).toMatch(/NUMEN_KERNEL=quantum is ignored/);
  expect(report({ env: { NUMEN_ENGINE: 'fallback' } })).toMatchObject({ engine: 'fallback', refusal: null });
});

it('shares one NumenError between import and require', async () => {
  const require = createRequire(import.meta.url);
  const script = `
    const { NumenError } = await import('${ENTRY}');
    const required = (await import('node:module')).createRequire('${ENTRY}')('./index.cjs');
    console.log(NumenError === required.NumenError);`;
  expect(runScript(script).stdout).toBe('true\n');
  await expect(require('../../dist/evaluation.cjs').loadDataset(7)).rejects.toBeInstanceOf(
    require('../../dist/index.cjs').NumenError,
  );
});

describe('in worker threads', () => {
  const start = (body) =>
    new Worker(
      `const { parentPort } = require('node:worker_threads');
       const { createIndex, engineInfo } = require(${JSON.stringify(`${ROOT}dist/index.cjs`)});
       const documents = Array.from({ length: 20000 }, (_, id) => ({ id, text: 'word' + (id % 977) + ' shared text' }));
       (async () => { const index = createIndex(); ${body} })();`,
      { eval: true },
    );

  it('runs in four at once', async () => {
    const body = `await index.add(documents);
      parentPort.postMessage([engineInfo().engine, await index.searchMany(['word5 text', 'shard'], { count: true })]);`;
    const answers = await Promise.all([1, 2, 3, 4].map(async () => (await once(start(body), 'message'))[0]));
    expect(answers[0][0]).toBe(hasAddon ? 'native' : 'fallback');
    expect(answers[0][1][1].total).toBe(20000);
    for (const answer of answers) expect(answer).toEqual(answers[0]);
  });

  it('survives their being terminated in the middle of native work', async () => {
    const body = `for (;;) { await index.add(documents); parentPort.postMessage(0); await index.searchMany(['text']); }`;
    const terminated = [0, 2, 5, 11].map(async (delay) => {
      const worker = start(body);
      await once(worker, 'message');
      await new Promise((resolve) => setTimeout(resolve, delay));
      return worker.terminate();
    });
    expect(await Promise.all(terminated)).toEqual([1, 1, 1, 1]);
  });
});
