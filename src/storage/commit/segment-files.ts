import type { Engine } from '../../engine/engine.js';
import { indexClosed } from '../../errors.js';
import { type Directory, SEGMENT_NAME } from '../../platform/folder/directory.js';
import { Queue } from '../../scheduling/serial-queue.js';
import type { Part } from '../segment.js';
import { writeSegmentFile } from '../segment-file.js';
import type { SegmentEntry } from './manifest.js';
import { openPart } from './opening.js';

/** A part of this weight or number of documents leaves memory at once. A smaller one waits for a commit or a merge. */
const SPILL_WEIGHT = 4 * 2 ** 20;
const SPILL_COUNT = 16384;

/** A writer's segment files. One is deleted when no part uses it and no manifest that could be on disk names it. */
export class SegmentFiles {
  private committed = new Set<string>();
  private readonly unused = new Set<string>();
  private readonly sweeps = new Queue();
  private readonly saving = new WeakMap<Part, Promise<SegmentEntry>>();
  private closed = false;

  constructor(
    readonly directory: Directory,
    private readonly engine: Engine,
  ) {}

  /** Takes over the parts of the last commit, and deletes what an earlier writer left uncommitted. */
  async recover(parts: readonly Part[]): Promise<void> {
    for (const part of parts) this.committed.add(this.watch(part));
    // That writer may have died before its last manifest was durable, and the one before needs its files until then.
    await this.directory.sync();
    for (const name of await this.directory.list()) {
      if (SEGMENT_NAME.test(name) && !this.committed.has(name)) this.unused.add(name);
    }
    await this.sweep();
  }

  async spill(part: Part): Promise<void> {
    if (part.weight >= SPILL_WEIGHT || part.count >= SPILL_COUNT) await this.save(part);
  }

  /** Gives a part its file, unless it has one, and reads it from there from now on. */
  async save(part: Part): Promise<SegmentEntry> {
    if (part.entry) return part.entry;
    const saved = this.saving.get(part) ?? this.moveToFile(part).finally(() => this.saving.delete(part));
    this.saving.set(part, saved);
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

  private async moveToFile(part: Part): Promise<SegmentEntry> {
    const entry = await writeSegmentFile(this.directory, this.engine, part);
    this.unused.add(entry.name);
    const { segment, records } = openPart(this.directory, this.engine, entry);
    this.unused.delete(entry.name);
    part.segment.release();
    Object.assign(part, { segment, records, entry });
    this.watch(part);
    return entry;
  }

  private watch(part: Part): string {
    const { name } = part.entry as SegmentEntry;
    part.onRelease = () => {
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
