// An index takes its options when it is created. So the empty one left by a first run that failed, or was killed, would
// refuse the corrected flags of the second. A marker file tells it from an index that is empty on purpose.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openIndex } from '../index.js';
import { MANIFEST } from '../platform/folder/directory.js';

const MARKER = 'first-run.unfinished';

export const hasIndex = (folder: string): boolean => existsSync(join(folder, MANIFEST));

export const markFirstRun = (folder: string): Promise<void> => writeFile(join(folder, MARKER), '');

export const unmarkFirstRun = (folder: string): Promise<void> => rm(join(folder, MARKER), { force: true });

/** Removes the index of an unfinished first run, unless something has been committed to it. */
export async function discardFirstRun(folder: string): Promise<void> {
  if (!existsSync(join(folder, MARKER))) return;
  if (!hasIndex(folder)) return unmarkFirstRun(folder);
  // Opening takes the lock, so that a run still going is left alone, and deletes the files that were never committed.
  await using index = await openIndex(folder);
  if (index.size === 0 && index.metadata === undefined) await rm(join(folder, MANIFEST));
  await unmarkFirstRun(folder);
}
