import { createEngine } from '../../engine/selection.js';
import { invalidOption, NumenError } from '../../errors.js';
import { UncommittedWrites } from '../../indexing/uncommitted-writes.js';
import { Writer } from '../../indexing/writer.js';
import { Directory, type Lock, MANIFEST, randomName } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import type { Waiting } from '../../platform/folder/waiting.js';
import { warn } from '../../platform/process.js';
import { firstFields, type Settings } from '../../schema/settings.js';
import { CommitFolder } from '../../storage/commit/commit-folder.js';
import { Replay } from '../../storage/commit/log-replay.js';
import { encodeManifest, type Manifest, NEWEST_FORMAT, type WordListEntry } from '../../storage/commit/manifest.js';
import { openState, readManifest } from '../../storage/commit/opening.js';
import { SegmentFiles } from '../../storage/commit/segment-files.js';
import { withModelIn } from '../../storage/commit/segment-io.js';
import type { IndexState } from '../../storage/index-state.js';
import { Segment } from '../../storage/segment.js';
import { WordList } from '../../storage/words/word-list.js';
import { checkAgreement } from '../options/index-settings.js';
import { MemoryLifecycle, type Opening } from './lifecycle.js';

function firstManifest(settings: Settings): Manifest {
  const fields = firstFields(settings);
  return { format: NEWEST_FORMAT, commit: randomName(), settings, fields, segments: [] };
}

/** A word list is worked out from its segments, so a writer can do without one, and commits another. */
function openUnlessDamaged(files: SegmentFiles, entry: WordListEntry): WordList | undefined {
  try {
    return new WordList(files.openWordList(entry), entry.segments.length);
  } catch (error) {
    if (!(error instanceof NumenError && error.code === 'INDEX_CORRUPT')) throw error;
    warn(`A word list will be made again. ${error.message}`);
    return undefined;
  }
}

/** Whatever is wrong with a new index's folder or options is found before anything is written. */
async function checkNewIndex(path: string, opening: Opening): Promise<void> {
  const directory = new Directory(path);
  if ((await directory.list()).includes(MANIFEST)) return;
  createEngine(opening.engine, opening.settingsFor().profile);
  const [foreign] = await directory.foreignNames();
  if (foreign !== undefined)
    throw invalidOption(
      `${path} is not an index, and holds other files, such as ${foreign}. Use a new or empty folder`,
    );
}

/** The one writer of a folder. */
export class WriterLifecycle extends MemoryLifecycle {
  private constructor(
    writer: Writer,
    opening: Opening,
    private readonly files: SegmentFiles,
    private readonly lock: Lock,
  ) {
    super(writer, opening, files.directory.path);
  }

  static async open(
    path: string,
    opening: Opening,
    waiting: Waiting,
    autoCommit: number | undefined,
  ): Promise<WriterLifecycle> {
    await checkNewIndex(path, opening);
    const directory = await Directory.forWriting(path);
    const lock = await lockFolder(directory.path, waiting);
    directory.lock = lock;
    let state: IndexState | undefined;
    try {
      const existing = await readManifest(directory);
      waiting.signal?.throwIfAborted();
      const manifest = existing
        ? { ...existing, settings: checkAgreement(opening.settingsFor, existing.settings, `the index at ${path}`) }
        : firstManifest(opening.settingsFor());
      if (!existing) await directory.replaceManifest(encodeManifest(manifest));
      const { profile, vectors } = manifest.settings;
      const engine = await withModelIn(directory, createEngine(opening.engine, profile, vectors), manifest);
      const files = SegmentFiles.after(manifest, directory, engine);
      const replay = await Replay.of(manifest, directory, engine);
      try {
        state = openState(directory, engine, manifest, replay, {
          segment: (entry, filterable) => Segment.inFile(files.open(entry, filterable)),
          wordList: (entry) => openUnlessDamaged(files, entry),
        });
      } finally {
        replay.release();
      }
      await files.recover(manifest);
      const segments = state.views.map(({ segment }) => segment);
      const commits = new CommitFolder(files, manifest, segments, replay.byteLength);
      const watch = (writer: Writer): UncommittedWrites => new UncommittedWrites(directory.path, autoCommit, writer);
      const writer = new Writer(state, replay.metadata, { commits, watch });
      return new WriterLifecycle(writer, opening, files, lock);
    } catch (error) {
      state?.close();
      await lock.release();
      throw error;
    }
  }

  override async free(): Promise<void> {
    await super.free();
    await this.files.close();
    await this.lock.release();
  }
}
