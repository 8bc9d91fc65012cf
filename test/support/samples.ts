import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { temporaryFolder } from './index.js';
import { ROOT } from './processes.js';

export const samplesOf = (page) =>
  [...readFileSync(ROOT + page, 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

/** Runs a page's samples as one program. A comment after console.log is what that must print. */
export function expectSamplesToRun(page, env = {}) {
  const cwd = temporaryFolder();
  const program = samplesOf(page).join('\n');
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/numen-search'));
  symlinkSync(`${ROOT}node_modules/@opensearch-project`, join(cwd, 'node_modules/@opensearch-project'));
  writeFileSync(join(cwd, 'sample.mjs'), program);
  const { stdout, stderr } = spawnSync(process.execPath, ['sample.mjs'], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  const promised = [...program.matchAll(/^console\.log.*; \/\/ (.*)/gm)].map(([, output]) => `${output}\n`);
  expect(stdout + stderr).toBe(promised.join(''));
}
