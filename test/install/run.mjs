// Installs the tools that these tests need, which the root does not carry, and runs them. Arguments go to vitest.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('.', import.meta.url));
if (!existsSync(`${cwd}node_modules/jest`))
  execFileSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd, stdio: 'inherit' });
execFileSync('npx', ['vitest', 'run', '--config', 'test/install/vitest.config.mjs', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
