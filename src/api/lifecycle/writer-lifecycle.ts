import { createEngine } from '../../engine/selection.js';
import { messageOf } from '../../errors.js';
import { Writer } from '../../indexing/writer.js';
import { setUncommitted } from '../../platform/exit-warning.js';
import { Directory, type Lock, MANIFEST, randomName } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import { firstFields, type Settings } from '../../schema/settings.js';
import { encodeManifest, FORMAT_VERSION, type Manifest } from '../../storage/commit/manifest.js';
import { openState, readManifest } from '../../storage/commit/opening.js';
import { SegmentFiles } from '../../storage/commit/segment-files.js';
import { invalidOption } from '../options/checks.js';
import { checkAgreement } from '../options/index-settings.js';
import { MemoryLifecycle, type Opening } from './lifecycle.js';

/** Milliseconds before a failed automatic commit is tried again. */
const RETRY_DELAY = 1000;

function firstManifest(settings: Settings): Manifest {
  const fields = firstFields(settings);
  return { format: FORMAT_VERSION, commit: randomName(), settings, fields, segments: [] };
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
  private timer: NodeJS.Timeout | undefined;
  private failing = false;

  private constructor(
    writer: Writer,
    private readonly files: SegmentFiles,
    private readonly lock: Lock,
    autoCommit: number | undefined,
  ) {
    super(writer);
    writer.onWrite = () => {
      setUncommitted(files.directory.path, true);
      if (autoCommit !== undefined) this.timer = this.timer?.ref() ?? setTimeout(() => this.commitNow(), autoCommit);
    };
    writer.committer.onClean = () => this.forgetWrites();
  }

  static async open(
    path: string,
    opening: Opening,
    lockTimeout: number,
    autoCommit: number | undefined,
  ): Promise<WriterLifecycle> {
    await checkNewIndex(path, opening);
    const directory = await Directory.forWriting(path);
    const lock = await lockFolder(directory.path, lockTimeout);
    directory.lock = lock;
    let state: WriterLifecycle['state'] | undefined;
    try {
      const existing = await readManifest(directory);
      const manifest = existing ?? firstManifest(opening.settingsFor());
      if (existing) checkAgreement(opening.settingsFor, existing.settings, path);
      else await directory.replaceManifest(encodeManifest(manifest));
      state = openState(directory, createEngine(opening.engine, manifest.settings.profile), manifest, []);
      const files = new SegmentFiles(directory, state.engine);
      await files.recover(state.views.map(({ segment }) => segment));
      return new WriterLifecycle(new Writer(state, opening.threads, files, manifest.metadata), files, lock, autoCommit);
    } catch (error) {
      state?.close();
      await lock.release();
      throw error;
    }
  }

  override async finish(commits: boolean): Promise<void> {
    if (!commits) await this.writer.inTurn(() => this.forgetWrites());
    await super.finish(commits);
    this.forgetWrites();
  }

  override async free(): Promise<void> {
    await super.free();
    await this.files.close();
    await this.lock.release();
  }

  /** There is nothing left to commit, or to warn of. */
  private forgetWrites(): void {
    setUncommitted(this.files.directory.path, false);
    clearTimeout(this.timer);
    this.timer = undefined;
    this.failing = false;
  }

  /** It does not wait its turn, so that an endless stream cannot hold back the writes before it. */
  private commitNow(): void {
    this.timer = undefined;
    this.writer.committer.commit().catch((error) => {
      if (!this.failing)
        process.emitWarning(`An automatic commit failed and will be tried again: ${messageOf(error)}`, 'NumenWarning');
      this.failing = true;
      this.timer ??= setTimeout(() => this.commitNow(), RETRY_DELAY).unref();
    });
  }
}
