import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { filesIn, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { frozenCopy, manifestIn, oldIndexOf } from '../support/old-index.js';
import { numen, runScript } from '../support/processes.js';

const run = (command, folder, ...flags) => numen([command, '--index', folder, ...flags]);

it('upgrades an index once', () => {
  const folder = frozenCopy('text');
  expect(run('info', folder).stdout).toMatch(/Format +1, analyser 1/);
  expect(run('upgrade', folder).stdout).toBe('Upgraded 12 documents to format 3, analyser 3.\n');
  expect(run('upgrade', folder).stdout).toBe('The index stays at format 3, analyser 3.\n');
  expect(JSON.parse(run('info', folder, '--json').stdout).index).toMatchObject({ format: 3, analyser: 3 });
});

it('says when the text is not stored', () => {
  const folder = frozenCopy('embedded');
  const reason = expect.stringMatching(/stay at analyser 1.*not stored/);
  expect(run('upgrade', folder)).toMatchObject({ status: 0, stderr: reason });
  expect(JSON.parse(run('upgrade', folder, '--json').stdout)).toEqual({ format: 3, analyser: 1, size: 12, reason });
});

it('creates no index where there is none', () => {
  const folder = join(temporaryFolder(), 'missing');
  expect(run('upgrade', folder)).toMatchObject({ status: 1, stderr: expect.stringMatching(/no index/) });
  expect(existsSync(folder)).toBe(false);
});

it.skipIf(ON_WINDOWS)('finishes the work of a process that was killed with segments half written', async () => {
  const folder = await oldIndexOf(Array.from({ length: 140_000 }, (_, id) => ({ id, text: 'Tür' })));
  const before = manifestIn(folder);
  const { signal } = runScript(`
    const index = await openIndex(${JSON.stringify(folder)});
    await index.upgrade({ onProgress: ({ documents }) => documents > 135_000 && process.kill(process.pid, 'SIGKILL') });
  `);
  expect([signal, manifestIn(folder)]).toEqual(['SIGKILL', before]);
  expect(filesIn(folder).length).toBeGreaterThan(before.segments.length + 1);
  expect(run('upgrade', folder).stdout).toMatch(/^Upgraded 140,000/);
  expect(filesIn(folder)).toHaveLength(manifestIn(folder).segments.length + 1);
});
