import type { Engine } from '../../engine/engine.js';
import { indexClosed } from '../../errors.js';
import { type Directory, SEGMENT_NAME } from '../../platform/folder/directory.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { Segment } from '../segment.js';
import { writeSegmentFile } from '../segment-file.js';
import type { SegmentEntry } from './manifest.js';
import { openSegment } from './opening.js';

/** A part of this characters or number of documents leaves memory at once. A smaller one waits for a commit or a merge. */
const SPILL_CHARACTERS = 4 * 2 ** 20;
const SPILL_COUNT = 16384;

/** A writer's segment files. One is deleted when no part uses it and no manifest that could be on disk names it. */
export class SegmentFiles {
  private committed = new Set<string>();
  private readonly unused = new Set<string>();
  private readonly sweeps = new SerialQueue();
  private readonly saving = new WeakMap<Segment, Promise<SegmentEntry>>();
  private closed = false;

  constructor(
    readonly directory: Directory,
    private readonly engine: Engine,
  ) {}

  /** Takes over the parts of the last commit, and deletes what an earlier writer left uncommitted. */
  async recover(segments: readonly Segment[]): Promise<void> {
    for (const segment of segments) this.committed.add(this.watch(segment));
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
  async commit(manifest: Buffer, names: readonly string[]): Promise<void> {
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
    this.unused.add(entry.name);
    const { index, records } = openSegment(this.directory, this.engine, entry);
    this.unused.delete(entry.name);
    segment.index.release();
    Object.assign(segment, { index, records, entry });
    this.watch(segment);
    return entry;
  }

  private watch(segment: Segment): string {
    const { name } = segment.entry as SegmentEntry;
    segment.onRelease = () => {
      this.unused.add(name);
      if (!this.committed.has(name)) void this.sweep();
    };
    return name;
  }

  private sweep(): Promise<void> {
    return this.sweeps.run(async () => {
      for (const name of this.unused) {
        if (!this.closed && !this.committed.has(name) && (await this.directory.remove(name))) this.unused.delete(name);
      }
    });
  }
}
