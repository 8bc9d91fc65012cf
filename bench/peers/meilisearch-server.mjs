// Starts a Meilisearch of its own on loopback. MEILISEARCH names the program, which conda-forge has.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const PROGRAM = process.env.MEILISEARCH ?? 'meilisearch';
const INDEX = '/indexes/texts';
const LONGEST_WAIT_MS = 300_000;

export const version = () => execFileSync(PROGRAM, ['--version'], { encoding: 'utf8' }).trim().split(' ').at(-1);

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function until(what, pollMs, isDone) {
  for (let polls = 0; !(await isDone()); polls++) {
    if (polls * pollMs >= LONGEST_WAIT_MS) throw new Error(`Meilisearch did not ${what} in time`);
    await sleep(pollMs);
  }
}

/** The server keeps its data in `folder`. The paths of `call` and `change` are within its one index. */
export async function startServer(folder, pollMs = 50) {
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ['--http-addr', address, '--no-analytics', '--log-level', 'OFF'];
  const server = spawn(PROGRAM, flags, { cwd: folder, stdio: 'ignore' });
  await once(server, 'spawn');
  const exited = once(server, 'exit');
  process.once('exit', () => server.kill());
  // `fetch` would add more to a keystroke than the server takes.
  const agent = new Agent({ keepAlive: true });

  async function send(method, path, body) {
    const options = { method, agent, headers: { 'content-type': 'application/json' } };
    const [response] = await once(request(`http://${address}${path}`, options).end(JSON.stringify(body)), 'response');
    const answer = await json(response);
    if (response.statusCode >= 300) throw new Error(`Meilisearch refused ${method} ${path}: ${answer.message}`);
    return answer;
  }
  const call = (method, path, body) => send(method, INDEX + path, body);
  async function change(method, path, body) {
    const { taskUid } = await call(method, path, body);
    await until('finish a task', pollMs, async () => {
      const { status, error } = await send('GET', `/tasks/${taskUid}`);
      if (error) throw new Error(`Meilisearch failed: ${error.message}`);
      return status === 'succeeded';
    });
  }
  async function stop() {
    agent.destroy();
    server.kill();
    await exited;
  }
  await until('start', pollMs, () => {
    if (server.exitCode !== null) throw new Error(`Meilisearch ended with code ${server.exitCode}`);
    return send('GET', '/health').catch(() => false);
  });
  return { call, change, stop };
}
