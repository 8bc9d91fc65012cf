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

it.skipIf(ON_WINDOWS)('writes in the primary, reads in cluster workers, and commits on SIGTERM', async () => {
  const folder = temporaryFolder();
  const primary = spawn(process.execPath, [`${ROOT}docs/example/cluster.mjs`, folder], {
    env: { ...process.env, PORT: '0' },
  });
  onTestFinished(() => void primary.kill('SIGKILL'));
  const address = String((await once(primary.stdout, 'data'))[0]).trim();
  const hits = async () =>
    (await (await fetch(`${address}?q=kettel`, { headers: { connection: 'close' } })).json()).hits;
  primary.stdin.write('a steel kettle\n');
  await expect.poll(hits, { timeout: 30_000 }).toHaveLength(1);
  await new Promise((resolve) => primary.stdin.write('written just before the signal\n', resolve));
  await hits();
  primary.kill('SIGTERM');
  expect(await once(primary, 'exit')).toEqual([0, null]);
  await using index = await openIndex(folder);
  expect(index.size).toBe(2);
});
