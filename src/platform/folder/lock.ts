// The writer's lock. The kernel ends it with its owner, process or thread, and no stall of the owner can lose it.
import { ioError, NumenError } from '../../errors.js';
import { identityOf, type Lock } from './directory.js';
import { tryFileLock } from './file-lock.js';
import { trySocketLock } from './socket-lock.js';
import type { Waiting } from './waiting.js';

/** A hot reload loads this module anew, so the folders that are locked here are kept where each copy finds them. */
const LOCKED_HERE = Symbol.for('numen-search.locked-folders');

function lockedHere(): Map<string, Lock> {
  const shared = globalThis as { [LOCKED_HERE]?: Map<string, Lock> };
  shared[LOCKED_HERE] ??= new Map();
  return shared[LOCKED_HERE];
}

function registered(lock: Lock, identity: string): Lock {
  const { release } = lock;
  lockedHere().set(identity, lock);
  lock.release = () => {
    if (lockedHere().get(identity) === lock) lockedHere().delete(identity);
    return release();
  };
  return lock;
}

function lockedError(folder: string, identity: string): NumenError {
  const message = lockedHere().get(identity)?.isInPlace()
    ? `This process has ${folder} open for writing already. Use that index, or close it first. After a hot reload, keep it on globalThis`
    : `Another writer has ${folder} open. Open it with readOnly, or wait with lockTimeout`;
  return new NumenError('INDEX_LOCKED', message);
}

export async function lockFolder(folder: string, waiting: Waiting): Promise<Lock> {
  const tryLock = process.platform === 'linux' || process.platform === 'android' ? trySocketLock : tryFileLock;
  const attempt = async (): Promise<[string, Lock | string]> => [identityOf(folder) ?? folder, await tryLock(folder)];
  const seen = new Set<string>();
  for (;;) {
    const [identity, lock] = await attempt().catch((error) => Promise.reject(ioError(`lock ${folder}`, error)));
    if (typeof lock !== 'string') return registered(lock, identity);
    // Contenders that meet both step back and return under new names, so a name seen twice is an owner's.
    if (waiting.isOver && seen.has(lock)) throw lockedError(folder, identity);
    if (waiting.isOver) seen.add(lock);
    await waiting.pause();
  }
}
