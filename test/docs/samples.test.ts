import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';
import { expectSamplesToRun, samplesOf } from '../support/samples.js';

const pages = ['README.md', ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

// These need real models or a real cluster, so `test:neural` and `test:opensearch` run them. One swaps a symlink.
const ELSEWHERE = ['docs/rag.md', 'docs/opensearch.md', ...(ON_WINDOWS ? ['docs/deployment.md'] : [])];

it.each(pages.filter((page) => samplesOf(page).length > 0 && !ELSEWHERE.includes(page)))(
  'runs the samples of %s',
  (page) => expectSamplesToRun(page),
);

it.skipIf(ON_WINDOWS)('has identical workers take turns to drain an outbox, through a kill', async () => {
  const place = temporaryFolder();
  const workers = [0, 1, 2].map(() => {
    const child = spawn(process.execPath, [`${ROOT}docs/example/worker.mjs`, `${place}/index`, `${place}/outbox`]);
    const worker = { child, output: '', exit: once(child, 'exit') };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (worker.output += data));
    onTestFinished(() => void child.kill('SIGKILL'));
    return worker;
  });
  const soon = (read) => expect.poll(read, { timeout: 30_000 });
  const ask = async ({ output }, query, options) =>
    (await fetch(`${/http\S+/.exec(output)}?q=${query}`, { headers: { connection: 'close' }, ...options })).json();
  const post = (worker, document) => ask(worker, '', { method: 'POST', body: JSON.stringify(document) });
  const writers = () => workers.filter(({ output }) => output.includes('writing'));
  await soon(() => workers.every(({ output }) => output.includes('http'))).toBe(true);
  const [first, ...others] = [...writers(), ...workers.filter((worker) => !writers().includes(worker))];
  for (const document of [{ id: 1, text: 'a crème kettle' }, { text: 'no id' }, { id: 2, text: 'kettle' }])
    await post(others[0], document);
  await soon(async () => (await ask(others[1], 'kettel')).hits).toHaveLength(2);
  expect(writers()).toEqual([first]);

  first.child.kill('SIGKILL');
  await post(others[1], { id: 3, text: 'the kettle after the kill' });
  await soon(async () => (await ask(others[0], 'kettle')).hits).toHaveLength(3);
  expect(writers()).toHaveLength(2);
  for (const { child } of others) child.kill('SIGTERM');
  for (const { exit } of others) expect(await exit).toEqual([0, null]);
  expect(
    workers
      .map(({ output }) => output)
      .join('')
      .match(/Skipped/g),
  ).toHaveLength(1);
  await using index = await openIndex(`${place}/index`);
  expect(index.size).toBe(3);
});
