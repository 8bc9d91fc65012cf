import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openIndex } from '../../src/index.js';
import { temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

const pages = ['README.md', ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`)].filter((name) => name.endsWith('.md'));
const samplesOf = (page) => [...readFileSync(ROOT + page, 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

// A comment after console.log is what it must print.
it.each(pages.filter((page) => samplesOf(page).length > 0))('runs the samples of %s', (page) => {
  const cwd = temporaryFolder();
  const program = samplesOf(page).join('\n');
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/numen-search'));
  writeFileSync(join(cwd, 'sample.mjs'), program);
  const { stdout, stderr } = spawnSync(process.execPath, ['sample.mjs'], { cwd, encoding: 'utf8' });
  const promised = [...program.matchAll(/^console\.log.*; \/\/ (.*)/gm)].map(([, output]) => `${output}\n`);
  expect(stdout + stderr).toBe(promised.join(''));
});

it('writes in the primary, reads in cluster workers, and commits on SIGTERM', async () => {
  const folder = temporaryFolder();
  const primary = spawn(process.execPath, [`${ROOT}docs/example/cluster.mjs`, folder], { env: { ...process.env, PORT: '0' } });
  onTestFinished(() => void primary.kill('SIGKILL'));
  const address = String((await once(primary.stdout, 'data'))[0]).trim();
  const hits = async () => (await (await fetch(`${address}?q=kettel`, { headers: { connection: 'close' } })).json()).hits;
  primary.stdin.write('a steel kettle\n');
  await expect.poll(hits, { timeout: 30_000 }).toHaveLength(1);
  await new Promise((resolve) => primary.stdin.write('written just before the signal\n', resolve));
  await hits();
  primary.kill('SIGTERM');
  expect(await once(primary, 'exit')).toEqual([0, null]);
  await using index = await openIndex(folder);
  expect(index.size).toBe(2);
});
