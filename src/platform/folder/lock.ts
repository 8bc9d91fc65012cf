// The writer's lock. The kernel ends it with its owner, process or thread, and no stall of the owner can lose it.
import { setTimeout as sleep } from 'node:timers/promises';
import { ioError, NumenError } from '../../errors.js';
import type { Lock } from './directory.js';
import { tryFileLock } from './file-lock.js';
import { trySocketLock } from './socket-lock.js';

export async function lockFolder(folder: string, timeout: number): Promise<Lock> {
  const deadline = performance.now() + timeout;
  const tryLock = process.platform === 'linux' || process.platform === 'android' ? trySocketLock : tryFileLock;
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
