// Installs and builds whatever is missing or out of date. With no compiler it says so, and leaves the fallback.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const ADDON = 'build/Release/numen.node';

function lastChange(path) {
  const status = statSync(path);
  return Math.max(
    status.mtimeMs,
    ...(status.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : []),
  );
}

const isStale = (output, inputs) =>
  !existsSync(output) || inputs.some((input) => lastChange(input) > statSync(output).mtimeMs);

function install() {
  console.error('Installing dependencies');
  const { status } = spawnSync('npm ci --ignore-scripts --include=dev --no-audit --no-fund', {
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(1);
}

function buildAddon() {
  console.error('Building the native addon');
  // The headers beside the running Node spare a download.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include/node/node_api.h')) ? [`--nodedir=${prefix}`] : [];
  const gyp = [
    'node_modules/node-gyp/bin/node-gyp.js',
    'configure',
    'build',
    '--jobs=max',
    '--loglevel=error',
    ...headers,
  ];
  const { status, stderr } = spawnSync(process.execPath, gyp, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status === 0) return;
  // An addon from older sources would not match the TypeScript.
  rmSync(ADDON, { force: true });
  const cause = stderr.split('\n').filter((line) => /error|not found|no such file|could not find/i.test(line));
  console.error(
    `The native addon was not built, so the TypeScript fallback will run. It needs Python, make and a C++20 compiler.\n${cause.slice(0, 5).join('\n')}`,
  );
  if (process.argv.includes('--require-native')) process.exit(1);
}

if (!existsSync('node_modules/esbuild') || !existsSync('node_modules/vitest')) install();
if (isStale(ADDON, ['native', 'binding.gyp'])) buildAddon();
if (isStale('dist/cli.cjs', ['src', 'package.json', 'scripts/bundle.mjs'])) await import('./bundle.mjs');
