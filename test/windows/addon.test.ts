import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { engineInfo, openIndex } from '../../src/index.js';
import { found, temporaryFolder } from '../support/index.js';
import { ROOT, runScript } from '../support/processes.js';

const ADDON = join(ROOT, 'prebuilds/win32-x64/numen.node');
const LONG_NAMES = Array(4).fill('a long name'.repeat(9));

it('runs on Windows, on the addon', () => {
  const { engine, reason } = engineInfo();
  expect([process.platform, engine, reason, process.env.NUMEN_ADDON]).toEqual([
    'win32',
    'native',
    undefined,
    undefined,
  ]);
});

it('loads in a program that is not named node.exe', () => {
  const host = join(temporaryFolder(), 'host.exe');
  copyFileSync(process.execPath, host);
  const script = `const index = require(${JSON.stringify(join(ROOT, 'dist/index.cjs'))}).createIndex({ engine: 'native' });
    index.add({ id: 7, text: 'kettle' }).then(() => index.search('ketle')).then(({ hits }) => console.log(hits[0].id));`;
  const { stdout, stderr } = spawnSync(host, ['--eval', script], { encoding: 'utf8' });
  expect(stdout + stderr).toBe('7\n');
});

it('loads from a path of more than 260 characters', () => {
  const folder = join(temporaryFolder(), ...LONG_NAMES);
  mkdirSync(folder, { recursive: true });
  copyFileSync(ADDON, join(folder, 'numen.node'));
  const { stdout, stderr } = runScript('console.log(engineInfo().reason ?? engineInfo().engine)', {
    env: { NUMEN_ADDON: join(folder, 'numen.node') },
  });
  expect(stdout + stderr).toBe('native\n');
});

it.each([
  ['has more than 260 characters', (folder) => join(folder, ...LONG_NAMES)],
  ['has a name that ends in a dot', (folder) => join(folder, 'Acme Inc.', 'index')],
  ['has a name outside ASCII', (folder) => join(folder, '索引 🔍')],
  ['is namespaced already', (folder) => `\\\\?\\${join(folder, ...LONG_NAMES)}`],
  ['has forward slashes', (folder) => `${folder.replaceAll('\\', '/')}/up/../index`],
])('opens an index whose path %s', async (_, pathIn) => {
  const path = pathIn(temporaryFolder());
  const writer = await openIndex(path);
  await writer.add({ id: 1, text: 'kettle' });
  await writer.close();
  await using reader = await openIndex(path, { readOnly: true });
  expect([reader.info().engine, await found(reader, 'kettle')]).toEqual(['native', [1]]);
});
