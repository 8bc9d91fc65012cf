// Installs and builds whatever is missing or out of date. With no compiler it says so, and leaves the fallback.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addonPath, isStale, ROOT } from './addon.mjs';

process.chdir(ROOT);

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
  if (status === 0) {
    mkdirSync(dirname(addonPath()), { recursive: true });
    return copyFileSync('build/Release/numen.node', addonPath());
  }
  const cause = stderr.split('\n').filter((line) => /error|not found|no such file|could not find/i.test(line));
  console.error(
    `The native addon was not built, so the TypeScript fallback will run. It needs Python, make and a C++20 compiler.\n${cause.slice(0, 5).join('\n')}`,
  );
  if (process.argv.includes('--require-native')) process.exit(1);
}

if (!existsSync('node_modules/esbuild') || !existsSync('node_modules/vitest')) install();
// An addon from older sources would not match the TypeScript.
for (const platform of existsSync('prebuilds') ? readdirSync('prebuilds') : []) {
  if (isStale(addonPath(platform), ['native', 'binding.gyp']))
    rmSync(dirname(addonPath(platform)), { recursive: true });
}
if (!existsSync(addonPath())) buildAddon();
if (isStale('dist/cli.cjs', ['src', 'package.json', 'scripts/bundle.mjs'])) await import('./bundle.mjs');
