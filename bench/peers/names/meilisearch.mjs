// Starts a Meilisearch of its own on loopback. MEILISEARCH names the program, which conda-forge has.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const PROGRAM = process.env.MEILISEARCH ?? 'meilisearch';
const INDEX = '/indexes/names';
const [POLL_MS, MOST_POLLS] = [100, 3000];

export const version = () => execFileSync(PROGRAM, ['--version'], { encoding: 'utf8' }).trim().split(' ').at(-1);

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function startServer() {
  const folder = mkdtempSync(join(tmpdir(), 'numen-meilisearch-'));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ['--http-addr', address, '--no-analytics'];
  const server = spawn(PROGRAM, flags, { cwd: folder, stdio: 'ignore' });
  const exited = once(server, 'exit');
  process.once('exit', () => server.kill());

  async function call(method, path, body) {
    const request = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(`http://${address}${path}`, request);
    if (!response.ok) throw new Error(`Meilisearch refused ${method} ${path}: ${await response.text()}`);
    return response.json();
  }
  async function stop() {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true });
  }
  await until('start', () => {
    if (server.exitCode !== null) throw new Error(`Meilisearch ended with code ${server.exitCode}`);
    return call('GET', '/health').catch(() => false);
  });
  return { call, stop };
}

async function until(what, isDone) {
  for (let polls = 0; !(await isDone()); polls++) {
    if (polls === MOST_POLLS) throw new Error(`Meilisearch did not ${what} in time`);
    await sleep(POLL_MS);
  }
}

/** The default ranking rules, and then the same with `popularity:desc` as the last. */
export async function build(records) {
  const { call, stop } = await startServer();
  async function change(method, path, body) {
    const { taskUid } = await call(method, INDEX + path, body);
    await until('finish a task', async () => {
      const { status, error } = await call('GET', `/tasks/${taskUid}`);
      if (error) throw new Error(`Meilisearch failed: ${error.message}`);
      return status === 'succeeded';
    });
  }
  await change('PATCH', '/settings', { searchableAttributes: ['name', 'text'] });
  await change('POST', '/documents?primaryKey=id', records);
  const defaultRules = await call('GET', `${INDEX}/settings/ranking-rules`);

  let rulesInForce = defaultRules;
  const searchWith = (rules) => async (q) => {
    if (rules !== rulesInForce) await change('PUT', '/settings/ranking-rules', rules);
    rulesInForce = rules;
    return (await call('POST', `${INDEX}/search`, { q, limit: 1 })).hits[0]?.id;
  };
  return { plain: searchWith(defaultRules), popularity: searchWith([...defaultRules, 'popularity:desc']), close: stop };
}
