// Cross-builds the Linux and Windows addons with zig. It uses the zig on the PATH, or installs one with micromamba.
// Arguments name the platforms to build. With --optional, a machine that has neither keeps the addon that it built.
import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { addonPath, findZig, ROOT, THIS_PLATFORM } from './addon.mjs';

const TARGETS = {
  'linux-x64-glibc': 'x86_64-linux-gnu.2.17',
  'linux-arm64-glibc': 'aarch64-linux-gnu.2.17',
  'linux-x64-musl': 'x86_64-linux-musl',
  'linux-arm64-musl': 'aarch64-linux-musl',
  'win32-x64': 'x86_64-windows-gnu',
};
const require = createRequire(import.meta.url);
const FLAGS = [
  ...['-std=c++20', '-O3', '-DNDEBUG', '-g0', '-fPIC', '-mcpu=baseline', '-ffp-contract=off', '-fvisibility=hidden'],
  '-fomit-frame-pointer',
  ...['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS', '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS', '-Inative'],
  ...['node-addon-api', 'node-api-headers'].map((name) => `-I${require(name).include_dir}`),
];
const run = promisify(execFile);

/**
 * An import library would tie the addon to a program named node.exe. So it fills its own import table as it loads, from
 * whichever program that is: Node under any name, Electron or Bun.
 */
function windowsImports() {
  const { js_native_api_symbols: values, node_api_symbols: runtime } = require('node-api-headers').symbols.v8;
  const entries = [...values, ...runtime].map(
    (name) => `FARPROC __imp_${name} = GetProcAddress(GetModuleHandleW(nullptr), "${name}");\n`,
  );
  const path = 'build-cross/windows-imports.cc';
  writeFileSync(path, `#include <windows.h>\nextern "C" {\n${entries.join('')}}\n`);
  return path;
}

function systemArguments(platform) {
  if (platform.startsWith('win32')) return ['-DNOMINMAX', '-DNAPI_EXTERN=__declspec(dllimport)', windowsImports()];
  return [
    // The C++ runtime is linked in, and the script keeps it from meeting Node's own.
    '-Wl,--version-script=native/binding/exports.map',
    // zig leaves a library's static destructors to the process's exit, so it must not be unloaded when a worker ends.
    '-Wl,-z,nodelete',
  ];
}

/** zig caches each object by its content, so a second build takes a moment. */
async function build(zig, platform) {
  console.error(`Building the addon for ${platform}`);
  // Built apart, since the linker leaves other files beside a Windows library.
  const [output, unfinished] = [addonPath(platform), `build-cross/${platform}/numen.node`];
  mkdirSync(dirname(unfinished), { recursive: true });
  mkdirSync(dirname(output), { recursive: true });
  const link = ['-shared', '-s', '-Wl,--gc-sections'];
  const { stdout: sources } = await run(process.execPath, ['scripts/native-sources.mjs']);
  const inputs = [...sources.trim().split('\n'), ...systemArguments(platform)];
  await run(zig, ['c++', '-target', TARGETS[platform], ...FLAGS, ...link, ...inputs, '-o', unfinished], {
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
