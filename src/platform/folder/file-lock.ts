// The lock of macOS, the BSDs and Windows: a file that only one may have open.
import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { systemCode } from '../../errors.js';
import { inodeOf, type Lock } from './directory.js';

const NAME = 'writer.lock';
/** O_EXLOCK of the BSDs and macOS, and libuv's flag for opening with no sharing on Windows. */
const EXCLUSIVE_OPEN = process.platform === 'win32' ? 0x10000000 : 0x20 | constants.O_NONBLOCK;

/** Gives the lock, or the name of the file that another holds. */
export async function tryFileLock(folder: string): Promise<Lock | string> {
  const path = join(folder, NAME);
  try {
    const descriptor = openSync(path, constants.O_CREAT | constants.O_RDWR | EXCLUSIVE_OPEN);
    return {
      isCommitting: false,
      // Every writer uses this name, so a file that has it may be a later writer's.
      isInPlace: () => inodeOf(path) === fstatSync(descriptor, { bigint: true }).ino,
      release: async () => closeSync(descriptor),
    };
  } catch (error) {
    if (systemCode(error) === 'EAGAIN' || systemCode(error) === 'EBUSY') return NAME;
    throw error;
  }
}
