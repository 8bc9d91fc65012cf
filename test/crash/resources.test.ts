import { expect, it } from 'vitest';
import { hasAddon } from '../support/engines.js';
import { temporaryFolder } from '../support/index.js';
import { ROOT, runScript } from '../support/processes.js';

const ON_LINUX = process.platform === 'linux';
const DOCUMENTS = `Array.from({ length: 40000 }, (_, id) => ({ id, text: 'common words of entry ' + id }))`;

it.runIf(hasAddon && ON_LINUX)(
  "loads and searches while Node's thread pool is stuck, on no more threads than asked",
  () => {
    const { stdout, stderr } = runScript(
      `const fs = await import('node:fs');
     const fifo = ${JSON.stringify(`${temporaryFolder()}/fifo`)};
     (await import('node:child_process')).execFileSync('mkfifo', [fifo]);
     // Opening a pipe holds the pool's one thread until a writer comes.
     fs.open(fifo, 'r', () => undefined);
     const countThreads = () => fs.readdirSync('/proc/self/task').length;
     const before = countThreads();
     const index = createIndex({ threads: 1 });
     await index.add(${DOCUMENTS});
     const options = { syntax: true, count: true };
     const results = await Promise.all(Array.from({ length: 16 }, () => index.search('"common words"', options)));
     console.log(results.at(-1).total, countThreads() - before);
     fs.openSync(fifo, 'w');`,
      { env: { UV_THREADPOOL_SIZE: '1' } },
    );
    expect(stdout + stderr).toBe('40000 1\n');
  },
);

it.runIf(hasAddon)('survives workers that end in the middle of their native work', async () => {
  const program = `const { parentPort } = require('node:worker_threads');
    const index = require(${JSON.stringify(`${ROOT}dist/index.cjs`)}).createIndex({ threads: 3 });
    index.add(${DOCUMENTS}).then(() => {
      for (let at = 0; at < 50; at++) index.search('"common words"', { syntax: true });
      index.add(${DOCUMENTS});
      parentPort.postMessage(0);
    });`;
  // In a process where only the workers load the addon, so that it is unloaded with each.
  const { stdout, stderr, status } = runScript(
    `const { Worker } = await import('node:worker_threads');
     for (let round = 0; round < 6; round++) {
       const worker = new Worker(${JSON.stringify(program)}, { eval: true, execArgv: [] });
       await new Promise((resolve) => worker.on('message', () => setTimeout(resolve, round * 3)));
       await worker.terminate();
     }
     console.log('alive');`,
  );
  expect([stdout + stderr, status]).toEqual(['alive\n', 0]);
});

it('keeps little of what it has read from large documents', () => {
  const { stdout, stderr } = runScript(
    `const folder = ${JSON.stringify(temporaryFolder())};
     const index = await openIndex(folder, { fields: ['title'] });
     await index.add(Array.from({ length: 30 }, (_, id) => ({ id, text: 'entry '.repeat(800000) })));
     await index.commit();
     const used = async () => {
       gc();
       await new Promise((resolve) => setTimeout(resolve, 10));
       gc();
       return process.memoryUsage().heapUsed;
     };
     const before = await used();
     let characters = 0;
     for await (const { text } of index.documents()) characters += text.length;
     console.log(characters, (await used()) - before < 40e6);
     await index.close();`,
    { flags: ['--expose-gc'] },
  );
  expect(stdout + stderr).toBe('144000000 true\n');
});

// ASan has an allocator of its own, which keeps freed memory, so under it the resident size says nothing of ours.
it.runIf(hasAddon && ON_LINUX && !process.env.ASAN_OPTIONS)('gives a small index no huge page of its own', () => {
  const { stdout, stderr } = runScript(
    `const documents = Array.from({ length: 17000 }, (_, id) => ({ id, text: 'entry number ' + id * 7919 }));
     const indexes = [];
     const fill = async () => {
       while (indexes.push(createIndex({ store: false })) % 40) await indexes.at(-1).add(documents);
       gc();
       return process.memoryUsage.rss();
     };
     const before = await fill();
     const { bytes } = indexes[0].info().segments[0];
     console.log((bytes > 400e3 && bytes < 800e3) || bytes, ((await fill()) - before) / 40 < 1.6e6);`,
    { flags: ['--expose-gc'] },
  );
  expect(stdout + stderr).toBe('true true\n');
});

it('deletes the files of an unfinished iterator once it is garbage', () => {
  const { stdout, stderr } = runScript(
    `const { readdirSync } = await import('node:fs');
     const folder = ${JSON.stringify(temporaryFolder())};
     const segments = () => readdirSync(folder).filter((name) => name.endsWith('.segment')).length;
     const index = await openIndex(folder);
     await index.add([{ id: 1 }, { id: 2 }]);
     await index.commit();
     await index.compact();
     globalThis.iterator = index.documents();
     await iterator.next();
     await index.add({ id: 3 }, { replace: 'all' });
     await index.commit();
     await index.compact();
     console.log(segments());
     iterator = undefined;
     for (let tries = 0; tries < 500 && segments() > 1; tries++) await new Promise((resolve) => setTimeout(resolve, 10, gc()));
     console.log(segments());
     await index.close();`,
    { flags: ['--expose-gc'] },
  );
  expect(stdout + stderr).toBe('2\n1\n');
});
