import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { hasAddon } from '../support/engines.js';
import { runScript } from '../support/processes.js';

const canEmulate = hasAddon && process.arch === 'x64' && spawnSync('qemu-x86_64', ['--version']).status === 0;

const SEARCH = `
  const hits = [];
  for (const profile of ['paper', 'text']) {
    const index = createIndex({ profile, hash: 'crc32c', store: false });
    await index.add(Array.from({ length: 300 }, (_, id) => ({ id, text: 'naïve lamp ' + id % 7 + ' shade'.repeat(id % 5) })));
    hits.push(await index.search('lamp shades 3'));
  }
  console.log(JSON.stringify({ kernel: engineInfo().kernel, hits }));`;

it.runIf(canEmulate).each([
  ['Nehalem', 'sse42'],
  ['core2duo', 'scalar'],
])('on a %s CPU picks %s, with the same hits', (cpu, kernel) => {
  const emulated = JSON.parse(runScript(SEARCH, { launcher: ['qemu-x86_64', '-cpu', cpu] }).stdout);
  expect(emulated).toEqual({ kernel, hits: JSON.parse(runScript(SEARCH).stdout).hits });
});
