import { NumenError } from '../../errors.js';
import { Directory, LOCK_NAME, MANIFEST, NEXT_MANIFEST } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import type { Copy } from '../copy.js';
import { manifestOf } from './folder-manifest.js';
import type { SegmentEntry } from './manifest.js';
import { NEWEST_FORMAT } from './manifest.js';
import { writeSegmentFile } from './segment-io.js';

/** Writes a new index, verifying every byte that it copies. `format` is that of the last commit. */
export async function writeBackup(copy: Copy, format: number, path: string): Promise<void> {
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
      for await (const segment of copy.segments) entries.push(await writeSegmentFile(directory, copy.engine, segment));
      // The release that wrote an old index can read its backup too, unless a segment had to be written anew.
      const isAsCommitted = entries.every((entry) => entry.format === undefined);
      const whole = { ...copy, views: entries.map(() => ({ live: null })) };
      await directory.replaceManifest(
        manifestOf(whole, entries, copy.metadata, isAsCommitted ? format : NEWEST_FORMAT),
      );
    } catch (error) {
      for (const name of [MANIFEST, NEXT_MANIFEST, ...entries.map((entry) => entry.name)]) await directory.remove(name);
      throw error;
    }
  } finally {
    await lock.release();
  }
}
