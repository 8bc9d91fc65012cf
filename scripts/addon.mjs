// Where addons go, and when one is out of date.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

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
