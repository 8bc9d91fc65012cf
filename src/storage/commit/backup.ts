import { NumenError } from '../../errors.js';
import { Directory, LOCK_NAME, MANIFEST, NEXT_MANIFEST } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import { writeSegmentFile } from '../segment-file.js';
import type { Snapshot } from '../snapshot.js';
import type { SegmentEntry } from './manifest.js';
import { manifestOf } from './manifest.js';

/** Writes a snapshot as a new index, verifying every byte that it copies. */
export async function writeBackup(snapshot: Snapshot, metadata: unknown, path: string): Promise<void> {
  const directory = await Directory.forWriting(path);
  const requireEmpty = async (): Promise<void> => {
    if ((await directory.list()).every((name) => name === 'lost+found' || LOCK_NAME.test(name))) return;
    throw new NumenError('INVALID_OPTION', `A backup needs a new or empty folder, and ${path} is not empty`);
  };
  await requireEmpty();
  const lock = await lockFolder(directory.path, 0);
  directory.lock = lock;
  const entries: SegmentEntry[] = [];
  try {
    await requireEmpty();
    try {
      for (const { segment } of snapshot.views)
        entries.push(await writeSegmentFile(directory, snapshot.engine, segment));
      await directory.replaceManifest(manifestOf(snapshot, entries, metadata));
    } catch (error) {
      for (const name of [MANIFEST, NEXT_MANIFEST, ...entries.map((entry) => entry.name)]) await directory.remove(name);
      throw error;
    }
  } finally {
    await lock.release();
  }
}
