// The lock of Linux, which has no exclusive open, while Node has no flock. Each contender listens on a socket file of
// its own, and then calls all the others: it holds the lock if none answers. Of two, the later always finds the earlier.
import { closeSync, existsSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { NumenError, systemCode } from '../../errors.js';
import { inodeOf, LOCK_NAME, type Lock, randomName } from './directory.js';

/** The locks that this thread holds, and the paths of their sockets. */
const held = new Map<Lock, string>();

/** `process.exit()` closes no server, and a socket that stays in the folder trips programs that copy it. */
function removeSockets(): void {
  for (const [lock, path] of held) {
    try {
      // Calls that wait in the thread pool still run after this, and must not meet the next writer.
      if (!lock.isCommitting) rmSync(path, { force: true });
    } catch {
      // The next writer deletes it.
    }
  }
}

function hold(path: string, unlock: () => Promise<void>): Lock {
  const inode = inodeOf(path);
  const lock: Lock = {
    isCommitting: false,
    isInPlace: () => inode !== undefined && inodeOf(path) === inode,
    release: () => {
      held.delete(lock);
      if (held.size === 0) process.off('exit', removeSockets);
      return unlock();
    },
  };
  if (held.size === 0) process.on('exit', removeSockets);
  held.set(lock, path);
  return lock;
}

async function answers(path: string): Promise<boolean> {
  const { connect } = await import('node:net');
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(Boolean(socket.destroy())));
    socket.on('error', (error) => resolve(systemCode(error) !== 'ECONNREFUSED' && systemCode(error) !== 'ENOENT'));
  });
}

function listen(server: Server, path: string): Promise<void> {
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen({ path, exclusive: true, writableAll: true }, resolve);
  });
}

/** File systems refuse a socket with all kinds of codes. A plain file tells that from a full or forbidden folder. */
function takesPlainFile(path: string): boolean {
  try {
    writeFileSync(path, '');
    rmSync(path, { force: true });
    return true;
  } catch {
    return false;
  }
}

function noSockets(folder: string, cause?: unknown): NumenError {
  return new NumenError(
    'IO_ERROR',
    `Could not lock ${folder}: the writer's lock is a socket file, and this file system does not support those. ` +
      'Keep the index on a local disk or in a Docker volume, or open it with readOnly',
    cause ? { cause } : undefined,
  );
}

/** Gives the lock, or the name of the socket that stands in the way. */
export async function trySocketLock(folder: string): Promise<Lock | string> {
  const { createServer } = await import('node:net');
  // A socket's path is cut at about 108 bytes, and this one is always short.
  const descriptor = openSync(folder, 'r');
  const shortFolder = `/proc/self/fd/${descriptor}`;
  const name = `writer-${randomName()}.lock`;
  const path = join(shortFolder, name);
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    await new Promise((resolve) => server.close(resolve));
    closeSync(descriptor);
  };
  let lock: Lock | undefined;
  try {
    if (!existsSync(shortFolder)) throw new Error("the writer's lock needs /proc, which is not mounted");
    try {
      await listen(server, path);
    } catch (error) {
      // A rival that called before this socket listened has taken it for dead, and deleted it before its mode was set.
      if (systemCode(error) === 'ENOENT') return name;
      throw takesPlainFile(path) ? noSockets(folder, error) : error;
    }
    // Where a socket can be made but not called, every writer would take the others for dead.
    if (!(await answers(path)) && existsSync(path)) {
      rmSync(path, { force: true });
      throw noSockets(folder);
    }
    const others = readdirSync(shortFolder).filter((entry) => entry !== name && LOCK_NAME.test(entry));
    for (const other of others.sort()) {
      if (await answers(join(shortFolder, other))) return other;
      rmSync(join(shortFolder, other), { force: true });
    }
    // Such a rival may also have deleted it later.
    if (existsSync(path)) lock = hold(path, unlock);
    return lock ?? name;
  } finally {
    if (!lock) await unlock();
  }
}
