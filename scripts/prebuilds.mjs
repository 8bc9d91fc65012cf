// Cross-builds the Linux addons with zig. It uses the zig on the PATH, or installs one with micromamba.
// Arguments name the platforms to build. With --optional, a machine that has neither keeps the addon that it built.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { addonPath, ROOT, THIS_PLATFORM } from './addon.mjs';

const ZIG_VERSION = '0.15.2';
const TARGETS = {
  'linux-x64-glibc': 'x86_64-linux-gnu.2.17',
  'linux-arm64-glibc': 'aarch64-linux-gnu.2.17',
  'linux-x64-musl': 'x86_64-linux-musl',
  'linux-arm64-musl': 'aarch64-linux-musl',
};
const require = createRequire(import.meta.url);
const FLAGS = [
  ...['-std=c++20', '-O3', '-DNDEBUG', '-g0', '-fPIC', '-mcpu=baseline', '-ffp-contract=off', '-fvisibility=hidden'],
  '-fomit-frame-pointer',
  ...['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS', '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS', '-Inative'],
  ...['node-addon-api', 'node-api-headers'].map((name) => `-I${require(name).include_dir}`),
];
const run = promisify(execFile);
const works = (command, flag) => spawnSync(command, [flag]).status === 0;

async function findZig() {
  const prefix = join(tmpdir(), `numen-zig-${ZIG_VERSION}`);
  if (works('zig', 'version')) return 'zig';
  if (!existsSync(join(prefix, 'bin/zig'))) {
    console.error(`Installing zig ${ZIG_VERSION} with micromamba`);
    await run('micromamba', ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', `zig=${ZIG_VERSION}`]);
  }
  return join(prefix, 'bin/zig');
}

/**
 * All but the kernels go in a few large units, which compile several times faster and let calls between files be
 * inlined. The kernels stay apart, since they use the same names.
 */
function compilationUnits() {
  const all = readdirSync('native', { recursive: true })
    .filter((name) => name.endsWith('.cc'))
    .sort();
  mkdirSync('build-cross', { recursive: true });
  const units = [
    ['analysis', 'segment'],
    ['search', 'binding'],
  ].map((folders) => {
    const path = `build-cross/${folders.join('-')}.cc`;
    const names = all.filter((name) => folders.includes(dirname(name)));
    writeFileSync(path, names.map((name) => `#include "${name}"\n`).join(''));
    return path;
  });
  return [...units, ...all.filter((name) => name.startsWith('kernels')).map((name) => join('native', name))];
}

/** zig caches each object by its content, so a second build takes a moment. */
async function build(zig, platform) {
  console.error(`Building the addon for ${platform}`);
  const [output, unfinished] = [addonPath(platform), `${addonPath(platform)}.part`];
  mkdirSync(dirname(output), { recursive: true });
  // The C++ runtime is linked in, and the script keeps it from meeting Node's own.
  const link = ['-shared', '-s', '-Wl,--gc-sections', '-Wl,--version-script=native/binding/exports.map'];
  await run(zig, ['c++', '-target', TARGETS[platform], ...FLAGS, ...link, ...compilationUnits(), '-o', unfinished], {
    maxBuffer: 2 ** 28,
  });
  renameSync(unfinished, output);
}

process.chdir(ROOT);
const { values, positionals } = parseArgs({ options: { optional: { type: 'boolean' } }, allowPositionals: true });
const zig = await findZig().catch((error) => {
  if (!values.optional) throw new Error('Cross-building needs zig, or micromamba to install it', { cause: error });
  console.error(`There is no zig, so the package has no addon but for ${THIS_PLATFORM}, as built on this machine.`);
});
for (const platform of zig ? (positionals.length > 0 ? positionals : Object.keys(TARGETS)) : [])
  await build(zig, platform);
