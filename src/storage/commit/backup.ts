import { NumenError } from '../../errors.js';
import { Directory, LOCK_NAME, MANIFEST, NEXT_MANIFEST } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import type { Snapshot } from '../snapshot.js';
import { manifestOf } from './folder-manifest.js';
import type { SegmentEntry } from './manifest.js';
import { NEWEST_FORMAT } from './manifest.js';
import { writeSegmentFile } from './segment-io.js';

/** Writes a snapshot as a new index, verifying every byte that it copies. `format` is that of the last commit. */
export async function writeBackup(snapshot: Snapshot, metadata: unknown, format: number, path: string): Promise<void> {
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
      // The backup of an old index must serve to go back to the old release.
      const isAsCommitted = snapshot.views.every(({ segment }) => segment.isFormat1);
      await directory.replaceManifest(manifestOf(snapshot, entries, metadata, isAsCommitted ? format : NEWEST_FORMAT));
    } catch (error) {
      for (const name of [MANIFEST, NEXT_MANIFEST, ...entries.map((entry) => entry.name)]) await directory.remove(name);
      throw error;
    }
  } finally {
    await lock.release();
  }
}
