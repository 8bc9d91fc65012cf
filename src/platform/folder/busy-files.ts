// Windows refuses to replace a file that anyone has open, and to open one that is being replaced.
import { existsSync, readFileSync } from 'node:fs';
import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from '../../errors.js';

/** Milliseconds. A virus scanner may have a file open for seconds. */
const PATIENCE = 5000;
const LONGEST_PAUSE = 50;
/** How long a reader waits for a replacement, which a writer that died may have left. */
const GIVING_WAY = 100;
const BUSY_CODES: readonly unknown[] = ['EPERM', 'EACCES', 'EBUSY'];

export async function retryWhileBusy<Result>(call: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + PATIENCE;
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      const isBusy = process.platform === 'win32' && BUSY_CODES.includes(systemCode(error));
      if (!isBusy || performance.now() >= deadline) throw error;
    }
    // At random, so as not to keep step with a reader's timer.
    await sleep(Math.random() * Math.min(tries, LONGEST_PAUSE));
  }
}

/** Reads a file so that it is seldom open when `replacement` is renamed over it, however many readers poll it. */
export async function readGivingWay(path: string, replacement: string): Promise<Buffer> {
  if (process.platform !== 'win32') return fs.readFile(path);
  const deadline = performance.now() + GIVING_WAY;
  while (existsSync(replacement) && performance.now() < deadline) await sleep(5);
  // In one step, or the file would stay open for as long as anything else holds the event loop.
  return retryWhileBusy(async () => readFileSync(path));
}
