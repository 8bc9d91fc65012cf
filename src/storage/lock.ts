// The writer's lock. The kernel ends it with its owner, process or thread, and no stall of the owner can lose it.
import { closeSync, constants, existsSync, openSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ioError, NumenError, systemCode } from '../errors.js';
import { LOCK_NAME, randomName } from './directory.js';

export interface Lock {
  /** Of its file in the folder. */
  readonly name: string;
  release(): Promise<void>;
}

/** The lock, or the name of whoever stands in the way. */
type Attempt = Lock | string;

/** O_EXLOCK of the BSDs and macOS, and libuv's flag for opening with no sharing on Windows. */
const EXCLUSIVE_OPEN = process.platform === 'win32' ? 0x10000000 : 0x20 | constants.O_NONBLOCK;

async function tryExclusiveOpen(folder: string): Promise<Attempt> {
  try {
    const descriptor = openSync(join(folder, 'writer.lock'), constants.O_CREAT | constants.O_RDWR | EXCLUSIVE_OPEN);
    return { name: 'writer.lock', release: async () => closeSync(descriptor) };
  } catch (error) {
    if (systemCode(error) === 'EAGAIN' || systemCode(error) === 'EBUSY') return 'writer.lock';
    throw error;
  }
}

/**
 * Linux has no exclusive open, and Node no flock. Each contender listens on a socket file of its own, and then calls
 * all the others: it holds the lock if none answers. Of two contenders, the later one always finds the earlier.
 */
async function trySocket(folder: string): Promise<Attempt> {
  const { connect, createServer } = await import('node:net');
  const isAlive = (path: string): Promise<boolean> =>
    new Promise((resolve) => {
      const socket = connect(path, () => resolve(Boolean(socket.destroy())));
      socket.on('error', (error) => resolve(systemCode(error) !== 'ECONNREFUSED' && systemCode(error) !== 'ENOENT'));
    });
  // A socket's path is cut at about 108 bytes, and this one is always short.
  const descriptor = openSync(folder, 'r');
  const shortFolder = `/proc/self/fd/${descriptor}`;
  const name = `writer-${randomName()}.lock`;
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    await new Promise((resolve) => server.close(resolve));
    closeSync(descriptor);
  };
  let held = false;
  try {
    await new Promise<void>((resolve, reject) => {
      server.on('error', reject).listen({ path: join(shortFolder, name), exclusive: true, writableAll: true }, resolve);
    });
    for (const other of readdirSync(shortFolder)
      .filter((entry) => entry !== name && LOCK_NAME.test(entry))
      .sort()) {
      if (await isAlive(join(shortFolder, other))) return other;
      rmSync(join(shortFolder, other), { force: true });
    }
    // A rival that called before this socket listened has taken it for dead, and deleted it.
    held = existsSync(join(shortFolder, name));
    return held ? { name, release: unlock } : name;
  } catch (error) {
    // The same, if it happened before the socket's mode was set.
    if (systemCode(error) === 'ENOENT' && existsSync(shortFolder)) return name;
    throw error;
  } finally {
    if (!held) await unlock();
  }
}

export async function lockFolder(folder: string, timeout: number): Promise<Lock> {
  const deadline = performance.now() + timeout;
  const tryLock = process.platform === 'linux' || process.platform === 'android' ? trySocket : tryExclusiveOpen;
  const seen = new Set<string>();
  for (;;) {
    const attempt = await tryLock(folder).catch((error) => Promise.reject(ioError(`lock ${folder}`, error)));
    if (typeof attempt !== 'string') return attempt;
    // Contenders that meet both step back and return under new names, so a name seen twice is an owner's.
    if (seen.has(attempt) && performance.now() >= deadline) {
      throw new NumenError(
        'INDEX_LOCKED',
        `Another writer has ${folder} open. Open it with readOnly, or wait with lockTimeout`,
      );
    }
    seen.add(attempt);
    await sleep(5 + Math.random() * 20);
  }
}
