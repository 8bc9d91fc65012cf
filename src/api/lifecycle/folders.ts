// The two calls that name a folder. Nothing else leads to the code that reads and writes files.
import { invalidOption } from '../../errors.js';
import { Waiting } from '../../platform/folder/waiting.js';
import { absolutePath } from '../../platform/process.js';
import { checkFlag, checkInteger, checkSignal, wrongOption } from '../options/checks.js';
import type { Lifecycle, Opening } from './lifecycle.js';
import { ReaderLifecycle } from './reader-lifecycle.js';
import { WriterLifecycle } from './writer-lifecycle.js';

export { writeBackup } from '../../storage/commit/backup.js';

/** The longest delay that a timer takes. */
const MAX_DELAY = 2 ** 31 - 1;

export function checkPath(path: unknown): string {
  const absolute = absolutePath(path);
  if (absolute !== undefined) return absolute;
  throw wrongOption('The path of an index', 'a string or a file URL', path);
}

export function openInFolder(
  givenPath: unknown,
  options: Record<string, unknown>,
  opening: Opening,
): Promise<Lifecycle> {
  const path = checkPath(givenPath);
  const [autoCommit, autoRefresh] = ['autoCommit', 'autoRefresh'].map((name) =>
    options[name] === undefined ? undefined : checkInteger(options[name], name, 0, MAX_DELAY),
  );
  const { lockTimeout = 0 } = options;
  const timeout = lockTimeout === Number.POSITIVE_INFINITY ? lockTimeout : checkInteger(lockTimeout, 'lockTimeout', 0);
  const waiting = new Waiting(timeout, checkSignal(options.signal));
  waiting.signal?.throwIfAborted();
  const readOnly = checkFlag(options.readOnly, 'readOnly');
  if (readOnly && autoCommit !== undefined) throw invalidOption('autoCommit is for a writer, and readOnly is set');
  if (!readOnly && autoRefresh !== undefined) throw invalidOption('autoRefresh is for a reader: set readOnly too');
  return readOnly
    ? ReaderLifecycle.open(path, opening, waiting, autoRefresh)
    : WriterLifecycle.open(path, opening, waiting, autoCommit);
}
