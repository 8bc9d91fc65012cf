import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { expectFailure, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { canUnshare, ROOT, runScript, startScript } from '../support/processes.js';

const holder = (folder) => `await openIndex(${JSON.stringify(folder)}); console.log('open'); process.stdin.resume();`;

it('lets one writer in at a time', async () => {
  const folder = temporaryFolder();
  const attempts = await Promise.allSettled(Array.from({ length: 6 }, () => openIndex(folder)));
  expect(attempts.map(({ reason }) => reason?.code).sort()).toEqual([...Array(5).fill('INDEX_LOCKED'), undefined]);
  const waiting = openIndex(folder, { lockTimeout: 60_000 });
  await attempts.find(({ value }) => value).value.close();
  await (await waiting).close();
});

it('loses no update among processes that take turns', async () => {
  const folder = temporaryFolder();
  const script = `for (let turn = 0; turn < 8; turn++) {
    const index = await openIndex(${JSON.stringify(folder)}, { lockTimeout: 60000 });
    await index.commit({ metadata: (index.metadata ?? 0) + 1 });
    await index.close();
  }`;
  await Promise.all([1, 2, 3, 4].map(() => startScript(script).closed));
  await using index = await openIndex(folder);
  expect(index.metadata).toBe(32);
});

it('stays with a stalled owner, and ends with a killed one', async () => {
  const folder = temporaryFolder();
  const { child, closed, nextLine } = startScript(holder(folder));
  await nextLine();
  if (!ON_WINDOWS) child.kill('SIGSTOP');
  await expectFailure(() => openIndex(folder, { lockTimeout: 200 }), 'INDEX_LOCKED', folder);
  child.kill('SIGKILL');
  await closed;
  await (await openIndex(folder)).close();
});

it('ends with a terminated worker', async () => {
  const folder = temporaryFolder();
  const worker = new Worker(
    `const { parentPort, workerData: [entry, folder] } = require('node:worker_threads');
     require(entry).openIndex(folder).then(() => { parentPort.postMessage(0); for (;;); });`,
    { eval: true, workerData: [`${ROOT}dist/index.cjs`, folder] },
  );
  await once(worker, 'message');
  await expectFailure(() => openIndex(folder), 'INDEX_LOCKED');
  await worker.terminate();
  await (await openIndex(folder)).close();
});

it.runIf(canUnshare('-n'))('holds across network namespaces, as between containers', async () => {
  const folder = temporaryFolder();
  await using _writer = await openIndex(folder);
  const script = `await openIndex(${JSON.stringify(folder)}).catch((error) => console.log(error.code));`;
  expect(runScript(script, { launcher: ['unshare', '-r', '-n'] }).stdout).toBe('INDEX_LOCKED\n');
});

it.runIf(process.platform === 'linux')('keeps to the socket that writers of other versions use', async () => {
  const folder = temporaryFolder();
  const other = createServer((socket) => socket.destroy()).listen(join(folder, 'writer-0123456789abcdef.lock'));
  await once(other, 'listening');
  await expectFailure(() => openIndex(folder), 'INDEX_LOCKED');
  await once(other.close(), 'close');
  await using _writer = await openIndex(folder);
  const names = readdirSync(folder).filter((name) => /^writer-[0-9a-f]{16}\.lock$/.test(name));
  expect(names).toHaveLength(1);
  const call = connect(join(folder, names[0]));
  await once(call, 'connect');
  call.destroy();
});
