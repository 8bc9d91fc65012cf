import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { ROOT } from '../support/processes.js';

it('checks field names, filters and stored types at compile time', () => {
  const flags = '--ignoreConfig --noEmit --strict --module nodenext --target es2022'.split(' ');
  const tsc = ['node_modules/typescript/bin/tsc', ...flags, 'test/packaging/typed-usage.ts'];
  const { stdout, status } = spawnSync(process.execPath, tsc, { cwd: ROOT, encoding: 'utf8' });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
