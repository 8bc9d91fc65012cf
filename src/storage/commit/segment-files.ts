import type { Engine } from '../../engine/engine.js';
import { indexClosed } from '../../errors.js';
import { type Directory, SEGMENT_NAME } from '../../platform/folder/directory.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { Segment, SegmentFile } from '../segment.js';
import { openSegmentFile, writeSegmentFile } from '../segment-file.js';
import type { SegmentEntry } from './manifest.js';

/** A segment of this size leaves memory at once. A smaller one waits for a commit or a merge. */
const SPILL_CHARACTERS = 4 * 2 ** 20;
const SPILL_COUNT = 16384;

/** A writer's segment files. One is deleted when no segment uses it and no manifest that could be on disk names it. */
export class SegmentFiles {
  private committed: Set<string>;
  private readonly unused = new Set<string>();
  private readonly sweeps = new SerialQueue();
  private readonly saving = new WeakMap<Segment, Promise<SegmentEntry>>();
  private closed = false;

  constructor(
    readonly directory: Directory,
    private readonly engine: Engine,
    lastCommit: readonly SegmentEntry[],
  ) {
    this.committed = new Set(lastCommit.map(({ name }) => name));
  }

  /** Closing the file that this gives also lets it be deleted. */
  open(entry: SegmentEntry): SegmentFile {
    const file = openSegmentFile(this.directory, this.engine, entry);
    const close = (): void => {
      file.close();
      this.unused.add(entry.name);
      if (!this.committed.has(entry.name)) void this.sweep();
    };
    return { ...file, close };
  }

  /** Deletes what an earlier writer left uncommitted. */
  async recover(): Promise<void> {
    // That writer may have died before its last manifest was durable, and the one before needs its files until then.
    await this.directory.sync();
    for (const name of await this.directory.list()) {
      if (SEGMENT_NAME.test(name) && !this.committed.has(name)) this.unused.add(name);
    }
    await this.sweep();
  }

  async spill(segment: Segment): Promise<void> {
    if (segment.characters >= SPILL_CHARACTERS || segment.count >= SPILL_COUNT) await this.save(segment);
  }

  /** Gives a segment its file, unless it has one, and reads it from there from now on. */
  async save(segment: Segment): Promise<SegmentEntry> {
    if (segment.entry) return segment.entry;
    const saved = this.saving.get(segment) ?? this.moveToFile(segment).finally(() => this.saving.delete(segment));
    this.saving.set(segment, saved);
    return saved;
  }

  /** If this fails, either manifest may be the one that lasts, so the files of both are kept. */
  async commit(manifest: Uint8Array, names: readonly string[]): Promise<void> {
    if (this.closed) throw indexClosed();
    for (const name of names) this.committed.add(name);
    await this.directory.replaceManifest(manifest);
    this.committed = new Set(names);
    await this.sweep();
  }

  /** Afterwards it deletes nothing, since the folder may have another writer. */
  async close(): Promise<void> {
    await this.sweep();
    this.closed = true;
  }

  private async moveToFile(segment: Segment): Promise<SegmentEntry> {
    const entry = await writeSegmentFile(this.directory, this.engine, segment);
    try {
      segment.moveTo(this.open(entry));
    } catch (error) {
      this.unused.add(entry.name);
      throw error;
    }
    return entry;
  }

  private sweep(): Promise<void> {
    return this.sweeps.run(async () => {
      for (const name of this.unused) {
        if (!this.closed && !this.committed.has(name) && (await this.directory.remove(name))) this.unused.delete(name);
      }
    });
  }
}
