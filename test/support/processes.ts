import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const ENTRY = new URL('../../dist/index.js', import.meta.url).href;

const nodeArguments = (code) => [
  '--input-type=module',
  '--eval',
  `import { createIndex, engineInfo, openIndex } from '${ENTRY}';\n${code}`,
];

/** Runs a module that has the built package's main names in scope. */
export function runScript(code, { env = {}, flags = [], launcher = [] } = {}) {
  const [command, ...rest] = [...launcher, process.execPath, ...flags, ...nodeArguments(code)];
  return spawnSync(command, rest, { encoding: 'utf8', env: { ...process.env, ...env }, timeout: 100_000 });
}

export function startScript(code, env = {}) {
  const child = spawn(process.execPath, nodeArguments(code), {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, closed, lines, nextLine: async () => (await lines.next()).value };
}

export function numen(args, options = {}) {
  return spawnSync(process.execPath, [`${ROOT}dist/cli.cjs`, ...args], { encoding: 'utf8', ...options });
}

/** Whether this system lets a process have a namespace of its own. */
export const canUnshare = (kind) => spawnSync('unshare', ['-r', kind, 'true']).status === 0;
