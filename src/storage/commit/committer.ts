import { setImmediate } from 'node:timers/promises';
import { NumenError } from '../../errors.js';
import { Directory, LOCK_NAME, MANIFEST, NEXT_MANIFEST, randomName } from '../../platform/folder/directory.js';
import { lockFolder } from '../../platform/folder/lock.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { IndexState } from '../index-state.js';
import { writeSegmentFile } from '../segment-file.js';
import type { Snapshot } from '../snapshot.js';
import { encodeBitmap, encodeManifest, FORMAT_VERSION, type SegmentEntry } from './manifest.js';
import type { SegmentFiles } from './segment-files.js';

function manifestOf(
  { settings, fields, views }: Snapshot,
  entries: readonly SegmentEntry[],
  metadata: unknown,
): Buffer {
  const segments = views.map(({ live }, at) => (live ? { ...entries[at], live: encodeBitmap(live) } : entries[at]));
  return encodeManifest({ format: FORMAT_VERSION, commit: randomName(), settings, fields, metadata, segments });
}

/** Makes the state durable. Commits asked for while one is running share the next. */
export class Committer {
  /** Called when there are no uncommitted writes any more. */
  onClean: (() => void) | undefined;
  private changes = 0;
  private committedChanges = 0;
  private segmentsChanged = false;
  private nextMetadata: unknown;
  /** The moment that the next commit's metadata describes, unless a later commit has asked for more. */
  private described: { snapshot: Snapshot; changes: number } | undefined;
  private waiting: Promise<void> | undefined;
  private readonly commits = new SerialQueue();

  constructor(
    private readonly state: IndexState,
    private readonly files: SegmentFiles | undefined,
    public metadata: unknown,
  ) {
    this.nextMetadata = metadata;
  }

  get isDirty(): boolean {
    return this.changes !== this.committedChanges;
  }

  noteWrite(): void {
    this.changes++;
  }

  noteMerge(): Promise<void> {
    this.segmentsChanged = true;
    return this.commitMerges();
  }

  /** Commits merges, to free their sources' files, unless that would commit a write too. Its caller decides those. */
  commitMerges(): Promise<void> {
    return this.commits.run(() => (this.isDirty ? undefined : this.write()));
  }

  /** Resolves once the commits that have been asked for are over. */
  idle(): Promise<void> {
    return this.commits.run(() => undefined);
  }

  /** Commits the state as they are now, whatever is written before the commit starts. */
  commitWith(metadata: unknown): Promise<void> {
    const snapshot = this.state.snapshot();
    const committed = this.commit();
    this.nextMetadata = metadata;
    this.described = { snapshot, changes: ++this.changes };
    return committed;
  }

  commit(): Promise<void> {
    this.described?.snapshot.release();
    this.described = undefined;
    this.waiting ??= this.commits.run(async () => {
      // Lets every commit of this turn of the event loop join.
      await setImmediate();
      this.waiting = undefined;
      await this.write();
    });
    return this.waiting;
  }

  private async write(): Promise<void> {
    if (!this.isDirty && !this.segmentsChanged) return;
    const { nextMetadata, files } = this;
    const { snapshot, changes } = this.described ?? { snapshot: this.state.snapshot(), changes: this.changes };
    this.described = undefined;
    this.segmentsChanged = snapshot.views !== this.state.views;
    try {
      if (files) {
        const entries: SegmentEntry[] = [];
        for (const { segment } of snapshot.views) entries.push(await files.save(segment));
        await files.commit(
          manifestOf(snapshot, entries, nextMetadata),
          entries.map(({ name }) => name),
        );
      }
    } catch (error) {
      this.segmentsChanged = true;
      throw error;
    } finally {
      snapshot.release();
    }
    this.committedChanges = changes;
    this.metadata = nextMetadata;
    if (!this.isDirty) this.onClean?.();
  }
}

/** Writes a snapshot as a new index, verifying every byte that it copies. */
export async function writeCopy(snapshot: Snapshot, metadata: unknown, path: string): Promise<void> {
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
