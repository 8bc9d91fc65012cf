import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const NODE = [process.execPath, '--max-old-space-size=8192'];

/** A system that gave no figures, and why. The run goes on without it. */
export class Failure extends Error {}

function failureOf(stderr) {
  if (/heap out of memory/.test(stderr)) return new Failure('passed 8 GB');
  if (/ERR_MODULE_NOT_FOUND|ModuleNotFoundError|failed to execute|spawn \S+ ENOENT|locate the bindings/.test(stderr))
    return new Failure('not installed');
  console.error(stderr);
  return new Failure('failed');
}

/** Starts a command on the first `cores` cores, in this folder. */
export function spawnPinned(command, cores, options) {
  const cwd = fileURLToPath(new URL('.', import.meta.url));
  return spawn('taskset', ['-c', `0-${cores - 1}`, ...command], { cwd, ...options });
}

/** Runs a command on the first `cores` cores, with `job` as JSON on its input, and parses its last line of output. */
export async function runPinned(command, job, cores, mostMinutes = 3) {
  // A group of its own, so that a server which it starts ends with it.
  const child = spawnPinned(command, cores, { detached: true });
  const stop = () => process.kill(-child.pid, 'SIGKILL');
  const deadline = AbortSignal.timeout(mostMinutes * 60_000);
  deadline.addEventListener('abort', stop);
  process.once('exit', stop);
  // A child that fails before it reads its job is reported by its exit code.
  child.stdin.on('error', () => {}).end(JSON.stringify(job));
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]).finally(() => {
    deadline.removeEventListener('abort', stop);
    process.off('exit', stop);
  });
  if (status === 0) return JSON.parse(stdout.trim().split('\n').at(-1));
  throw deadline.aborted ? new Failure(`passed ${mostMinutes} minutes`) : failureOf(stderr);
}
