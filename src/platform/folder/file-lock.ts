// The lock of macOS, the BSDs and Windows: a file that only one may have open.
import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { NumenError, systemCode } from '../../errors.js';
import { inodeOf, type Lock } from './directory.js';

const NAME = 'writer.lock';
/** O_EXLOCK of the BSDs and macOS, and libuv's flag for opening with no sharing on Windows. */
const EXCLUSIVE_OPEN = process.platform === 'win32' ? 0x10000000 : 0x20 | constants.O_NONBLOCK;

function noExclusiveOpen(folder: string, cause?: unknown): NumenError {
  return new NumenError(
    'IO_ERROR',
    `Could not lock ${folder}: this runtime or file system cannot open a file exclusively, so a second writer could ` +
      'overwrite commits. Write with Node to a local disk, or open the index with readOnly',
    cause ? { cause } : undefined,
  );
}

/** Gives the descriptor, or undefined if the file is held, even by this thread. */
function openExclusively(folder: string): number | undefined {
  try {
    return openSync(join(folder, NAME), constants.O_CREAT | constants.O_RDWR | EXCLUSIVE_OPEN);
  } catch (error) {
    const code = systemCode(error);
    if (code === 'EAGAIN' || code === 'EBUSY') return undefined;
    throw code === 'ENOTSUP' || code === 'EOPNOTSUPP' ? noExclusiveOpen(folder, error) : error;
  }
}

/** A runtime or a file system may ignore the flag without an error. Only a rival that is turned away proves the lock. */
function requireHeld(folder: string): void {
  const rival = openExclusively(folder);
  if (rival === undefined) return;
  closeSync(rival);
  throw noExclusiveOpen(folder);
}

/** Gives the lock, or the name of the file that another holds. */
export async function tryFileLock(folder: string): Promise<Lock | string> {
  const descriptor = openExclusively(folder);
  if (descriptor === undefined) return NAME;
  try {
    requireHeld(folder);
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  return {
    isCommitting: false,
    // Every writer uses this name, so a file that has it may be a later writer's.
    isInPlace: () => inodeOf(join(folder, NAME)) === fstatSync(descriptor, { bigint: true }).ino,
    release: async () => closeSync(descriptor),
  };
}
