import type { SegmentIndex } from '../../engine/engine.js';
import { NumenError } from '../../errors.js';
import { Directory, LOCK_NAME, MANIFEST, NEXT_MANIFEST } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import { Waiting } from '../../platform/folder/waiting.js';
import type { Copy } from '../copy.js';
import { listsOfCopy } from '../words/listing.js';
import { manifestOf, type WrittenSegment } from './folder-manifest.js';
import { encodeManifest, type Manifest, NEWEST_FORMAT, type WordListEntry } from './manifest.js';
import { openIndexFile, writeModelFile, writeSegmentFile, writeWordListFile } from './segment-io.js';

/** Gives their manifest, and adds their names to `names` as it goes. */
async function writeFiles(copy: Copy, format: number, directory: Directory, names: string[]): Promise<Manifest> {
  const { engine, metadata } = copy;
  const written: WrittenSegment[] = [];
  for await (const segment of copy.segments) {
    const entry = await writeSegmentFile(directory, engine, segment);
    names.push(entry.name);
    written.push({ entry, live: null, writes: segment.writes });
  }
  // The release that wrote an old index can read its backup too, unless a segment had to be written anew.
  if (format < NEWEST_FORMAT && written.every(({ entry }) => entry.format !== NEWEST_FORMAT)) {
    const unnumbered = written.map((segment) => ({ ...segment, writes: undefined }));
    return manifestOf(copy, unnumbered, undefined, metadata, format);
  }
  const [indexes, wordLists]: [SegmentIndex[], WordListEntry[]] = [[], []];
  try {
    for (const { entry } of written) indexes.push(openIndexFile(directory, engine, entry));
    for await (const list of listsOfCopy(
      engine,
      indexes.map((index) => ({ index })),
    )) {
      const entry = await writeWordListFile(directory, engine, list);
      names.push(entry.name);
      wordLists.push({ ...entry, segments: list.segments });
    }
  } finally {
    for (const index of indexes) index.release();
  }
  const model = copy.model && (await writeModelFile(directory, engine, copy.model));
  if (model) names.push(model.name);
  return { ...manifestOf(copy, written, wordLists, metadata), model };
}

/** Writes a new index, verifying every byte that it copies. `format` is that of the last commit. */
export async function writeBackup(copy: Copy, format: number, path: string): Promise<void> {
  const directory = await Directory.forWriting(path);
  const requireEmpty = async (): Promise<void> => {
    if ((await directory.list()).every((name) => name === 'lost+found' || LOCK_NAME.test(name))) return;
    throw new NumenError('INVALID_OPTION', `A backup needs a new or empty folder, and ${path} is not empty`);
  };
  await requireEmpty();
  const lock = await lockFolder(directory.path, new Waiting(0, undefined));
  directory.lock = lock;
  const names: string[] = [];
  try {
    await requireEmpty();
    try {
      await directory.replaceManifest(encodeManifest(await writeFiles(copy, format, directory, names)));
    } catch (error) {
      for (const name of [MANIFEST, NEXT_MANIFEST, ...names]) await directory.remove(name);
      throw error;
    }
  } finally {
    await lock.release();
  }
}
