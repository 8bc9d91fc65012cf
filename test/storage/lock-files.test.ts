import fs, { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Server } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openIndex } from '../../src/index.js';
import { expectFailure, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { canUnshare, ENTRY, runScript } from '../support/processes.js';

const locksIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.lock'));

function runAs(platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
}

/** Has `open(plainOpen, path)` open each lock file. Gives the inodes of those that are open, by descriptor. */
function replaceLockOpen(open) {
  const { openSync, closeSync } = fs;
  const inodes = new Map();
  fs.openSync = (path, ...rest) => {
    if (!String(path).endsWith('writer.lock')) return openSync(path, ...rest);
    const descriptor = open(() => openSync(path, fs.constants.O_CREAT | fs.constants.O_RDWR), path);
    inodes.set(descriptor, fs.fstatSync(descriptor).ino);
    return descriptor;
  };
  fs.closeSync = (descriptor) => {
    inodes.delete(descriptor);
    closeSync(descriptor);
  };
  syncBuiltinESMExports();
  onTestFinished(() => {
    Object.assign(fs, { openSync, closeSync });
    syncBuiltinESMExports();
  });
  return inodes;
}

function failWith(code) {
  throw Object.assign(new Error(code), { code });
}

/** Linux ignores O_EXLOCK, so this stands in for the kernel of macOS. */
function runAsMacOS() {
  runAs('darwin');
  const inodes = replaceLockOpen((plainOpen, path) =>
    [...inodes.values()].includes(fs.statSync(path, { throwIfNoEntry: false })?.ino) ? failWith('EAGAIN') : plainOpen(),
  );
}

describe('where a file cannot be opened exclusively', () => {
  async function expectOnlyReading(breakLock) {
    const [folder, target] = [temporaryFolder(), temporaryFolder()];
    const writer = await openIndex(folder);
    await writer.add({ id: 'kept' });
    await writer.close();
    if (process.platform === 'linux') runAs('darwin');
    const stillOpen = breakLock();
    await expectFailure(() => openIndex(folder, { lockTimeout: 600_000 }), 'IO_ERROR', /exclusively.*Node.*readOnly/);
    await using reader = await openIndex(folder, { readOnly: true });
    await expectFailure(() => reader.backup(target), 'IO_ERROR', /exclusively/);
    expect(await reader.get('kept')).toEqual({ id: 'kept' });
    return stillOpen;
  }

  it.runIf(process.platform === 'linux')('refuses to write on a kernel that ignores the flag', async () => {
    await expectOnlyReading(() => undefined);
  });

  it.each([
    ['a runtime that drops the flag', (plainOpen) => plainOpen()],
    ['a file system that refuses the flag', () => failWith('ENOTSUP')],
  ])('refuses to write on %s, and leaves no file open', async (_, open) => {
    expect((await expectOnlyReading(() => replaceLockOpen(open))).size).toBe(0);
  });
});

// Windows does not let a lock file be deleted.
describe.skipIf(ON_WINDOWS).each([...new Set([process.platform, 'darwin'])])('with the lock of %s', (platform) => {
  async function openThenDeleteLock(folder) {
    // The addon is looked for once, and must be looked for under the real name.
    await (await openIndex(folder)).close();
    if (platform !== process.platform) runAsMacOS();
    const index = await openIndex(folder);
    const [name] = locksIn(folder);
    rmSync(join(folder, name));
    return { index, name };
  }

  it.each(['open', 'closed'])('never overwrites the commit of a later writer that is %s', async (state) => {
    const folder = temporaryFolder();
    const { index: first } = await openThenDeleteLock(folder);
    await using second = await openIndex(folder);
    await second.add({ id: 'second' });
    await (state === 'open' ? second.commit() : second.close());
    await first.add({ id: 'first' });
    await expectFailure(() => first.commit(), 'IO_ERROR', /lock file/);
    await first.close({ commit: false });
    await using reader = await openIndex(folder, { readOnly: true });
    expect([reader.size, await reader.get('second')]).toEqual([1, { id: 'second' }]);
  });

  it('does not take another file of the same name for its lock', async () => {
    const folder = temporaryFolder();
    const { index, name } = await openThenDeleteLock(folder);
    writeFileSync(join(folder, name), '');
    await expectFailure(() => index.commit({ metadata: 1 }), 'IO_ERROR', /lock file/);
    await index.close({ commit: false });
  });
});

describe('a folder can be copied after', () => {
  const inWorker = (open) => `const { Worker } = await import('node:worker_threads');
    const code = \`import('${ENTRY}').then(async ({ openIndex }) => { ${open} (await import('node:worker_threads')).parentPort.postMessage(0); setInterval(() => 0, 1000); })\`;
    const worker = new Worker(code, { eval: true, execArgv: [] });
    await new Promise((resolve) => worker.on('message', resolve));`;

  it.each([
    ['process.exit()', (open) => `${open} process.exit();`],
    ['an uncaught error', (open) => `${open} throw new Error('uncaught');`],
    ['an exit with nothing left to do', (open) => open],
    ['process.exit() with the writer in a worker', (open) => `${inWorker(open)} process.exit();`],
    ['worker.terminate()', (open) => `${inWorker(open)} await worker.terminate();`],
  ])('%s', async (_, script) => {
    const [folder, copy] = [temporaryFolder(), temporaryFolder()];
    runScript(script("await (await openIndex(process.env.FOLDER)).commit({ metadata: 'kept' });"), {
      env: { FOLDER: folder },
    });
    cpSync(folder, copy, { recursive: true });
    await using index = await openIndex(copy);
    expect(index.metadata).toBe('kept');
  });
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  function replaceListen(listen) {
    const spy = vi.spyOn(Server.prototype, 'listen').mockImplementation(listen);
    onTestFinished(() => spy.mockRestore());
  }

  it('keeps the lock through an exit while the manifest is being replaced', () => {
    const folder = temporaryFolder();
    runScript(`const index = await openIndex(${JSON.stringify(folder)});
      (await import('node:fs/promises')).default.rename = () => process.exit();
      await index.commit({ metadata: 1 });`);
    expect(locksIn(folder)).toHaveLength(1);
  });

  it('leaves no listener for the exit once every index is closed', async () => {
    const before = process.listenerCount('exit');
    const indexes = await Promise.all([openIndex(temporaryFolder()), openIndex(temporaryFolder())]);
    for (const index of indexes) await index.close();
    expect(process.listenerCount('exit')).toBe(before);
  });

  it.each(['EPERM', 'EIO', 'ENOTSUP', 'EACCES'])('names a file system that refuses sockets with %s', async (code) => {
    const [folder, target] = [temporaryFolder(), temporaryFolder()];
    await (await openIndex(folder)).close();
    replaceListen(function () {
      this.emit('error', Object.assign(new Error(code), { code }));
    });
    await expectFailure(() => openIndex(folder, { lockTimeout: 600_000 }), 'IO_ERROR', /socket.*file system.*volume/);
    await using reader = await openIndex(folder, { readOnly: true });
    await expectFailure(() => reader.backup(target), 'IO_ERROR', /socket.*file system/);
    expect([readdirSync(folder), readdirSync(target)]).toEqual([['manifest.numen'], []]);
  });

  it('refuses a file system whose sockets cannot be called, where two writers would both get in', async () => {
    replaceListen(({ path }, listening) => listening(writeFileSync(path, '')));
    const folder = temporaryFolder();
    await expectFailure(() => openIndex(folder), 'IO_ERROR', /socket.*file system/);
    expect(readdirSync(folder)).toEqual([]);
  });

  it.runIf(canUnshare('-m'))('names a missing /proc', () => {
    const { stdout } = runScript(
      `await openIndex(${JSON.stringify(temporaryFolder())}).catch((error) => console.log(error.code, error.message));`,
      { launcher: ['unshare', '-r', '-m', 'sh', '-c', 'mount -t tmpfs none /proc && exec "$@"', 'sh'] },
    );
    expect(stdout).toMatch(/^IO_ERROR .* needs \/proc/);
  });
});
