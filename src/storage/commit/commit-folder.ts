import type { Changes } from '../changes.js';
import type { Segment } from '../segment.js';
import type { Snapshot } from '../snapshot.js';
import { LogWriter } from './log-writer.js';
import { type Manifest, NEWEST_FORMAT } from './manifest.js';
import type { SegmentFiles } from './segment-files.js';

/** The two ways in which a commit reaches the disk: as a line of the log, or as segments and a manifest. */
export class CommitFolder {
  private isLogged: boolean;
  /** Undefined while no log can follow the manifest: it is being replaced, or is not one that this writer would write. */
  private log: LogWriter | undefined;
  /** The log of the last commit that succeeded. */
  private lastLog: LogWriter | undefined;

  constructor(
    readonly files: SegmentFiles,
    manifest: Manifest,
    segments: readonly Segment[],
    /** Of the whole commits in the manifest's log. */
    logBytes: number,
  ) {
    this.isLogged = manifest.log !== undefined;
    if (this.isLogged) this.lastLog = new LogWriter(files, manifest, logBytes);
    else if (manifest.format === NEWEST_FORMAT && !files.lagsBehindLists(segments)) this.follow(manifest);
  }

  /** Whether the manifest on disk may name a log. */
  get hasLog(): boolean {
    return this.isLogged;
  }

  hasRoomFor(changes: readonly Changes[]): boolean {
    return this.log?.hasRoomFor(changes) ?? false;
  }

  /** Call only if there was room when the changes were taken, and no manifest has been begun since. */
  append(changes: readonly Changes[], fields: readonly string[], metadata: unknown): Promise<void> {
    this.isLogged = true;
    return (this.log as LogWriter).append(changes, fields, metadata);
  }

  async save(snapshot: Snapshot, metadata: unknown): Promise<void> {
    await this.endLog();
    const { manifest, release } = await this.files.prepare(snapshot, metadata);
    await this.files.commit(manifest).finally(release);
    this.follow(manifest);
  }

  /** Likewise for segments of another engine. After a failure, it puts the last manifest back if it can. */
  async saveInstead(next: Snapshot, metadata: unknown, beforeManifest: () => void): Promise<void> {
    const files = this.files.withEngine(next.engine);
    await this.endLog();
    const { manifest, release } = await files.prepare(next, metadata);
    try {
      beforeManifest();
      await files.commitOrRestore(manifest);
    } finally {
      release();
    }
    this.files.engine = next.engine;
    this.follow(manifest);
  }

  /** A log that cannot be sealed still holds its commits, and a caller who gives up on a full disk must be able to. */
  async close(): Promise<void> {
    await this.lastLog?.seal().catch(() => undefined);
    await this.endLog();
  }

  private endLog(): Promise<void> | undefined {
    this.log = undefined;
    return this.lastLog?.close();
  }

  private follow(manifest: Manifest): void {
    this.log = this.lastLog = new LogWriter(this.files, manifest);
    this.isLogged = false;
  }
}
