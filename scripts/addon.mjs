// Where addons go, when one is out of date, and the compiler that cross-builds them.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ZIG_VERSION = '0.15.2';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const { glibcVersionRuntime } = process.report.getReport().header;
const libc = process.platform === 'linux' ? [glibcVersionRuntime ? 'glibc' : 'musl'] : [];
export const THIS_PLATFORM = [process.platform, process.arch, ...libc].join('-');

export const addonPath = (platform = THIS_PLATFORM) => join(ROOT, 'prebuilds', platform, 'numen.node');

function lastChange(path) {
  const status = statSync(path);
  const inner = status.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(status.mtimeMs, ...inner);
}

export const isStale = (output, inputs) =>
  !existsSync(output) || inputs.some((input) => lastChange(join(ROOT, input)) > statSync(output).mtimeMs);

/** The zig on the PATH, or else one that micromamba installs. */
export async function findZig() {
  const prefix = join(tmpdir(), `numen-zig-${ZIG_VERSION}`);
  if (spawnSync('zig', ['version']).status === 0) return 'zig';
  if (!existsSync(join(prefix, 'bin/zig'))) {
    console.error(`Installing zig ${ZIG_VERSION} with micromamba`);
    await promisify(execFile)('micromamba', [
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--channel',
      'conda-forge',
      `zig=${ZIG_VERSION}`,
    ]);
  }
  return join(prefix, 'bin/zig');
}
