import { afterThisTurn } from '../../platform/event-loop.js';
import { commitTrace } from '../../platform/tracing.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import { type Changes, MOST_LOG_BYTES } from '../changes.js';
import type { IndexState } from '../index-state.js';
import type { Snapshot } from '../snapshot.js';
import { listIfLarge } from '../words/listing.js';
import { LEAST_SAVED } from '../words/listing-policy.js';
import type { CommitFolder } from './commit-folder.js';
import { NEWEST_FORMAT } from './manifest.js';

/** The state as a commit is to leave it. */
interface Moment {
  /** How many of each there have been. */
  readonly writes: number;
  readonly upkeeps: number;
  readonly fields: readonly string[];
  readonly size: number;
  readonly segments: number;
  /** Taken only if the log may not do, since it seals the open segment. */
  readonly snapshot: Snapshot | undefined;
}

/** Decides what each commit holds, and when it runs. Commits asked for while one is running share the next. */
export class Committer {
  private writes = 0;
  private upkeeps = 0;
  private committed = { writes: 0, upkeeps: 0 };
  private nextMetadata: unknown;
  /** The writes up to the latest moment, which no running commit holds. */
  private changes: Changes[] = [];
  /** The moment that the next commit's metadata describes, unless a later commit has asked for more. */
  private described: Moment | undefined;
  private waiting: Promise<void> | undefined;
  private readonly commits = new SerialQueue();

  constructor(
    private readonly state: IndexState,
    /** Undefined in memory. */
    private readonly folder: CommitFolder | undefined,
    private committedMetadata: unknown,
  ) {
    this.nextMetadata = committedMetadata;
    if (folder) state.takeChanges();
  }

  get metadata(): unknown {
    return this.committedMetadata;
  }

  get isDirty(): boolean {
    return this.writes !== this.committed.writes;
  }

  noteWrite(): void {
    this.writes++;
  }

  /** Has the next commit write a manifest, for a change that leaves the documents as they are, such as a merge. */
  noteUpkeep(): void {
    if (this.folder) this.upkeeps++;
  }

  /** Has the next commit leave no log. */
  noteLogUnwanted(): void {
    if (this.isDirty || this.folder?.hasLog) this.noteUpkeep();
  }

  /** Whether to commit a merge that frees so many bytes of files. Small ones must not keep ending the log. */
  isWorthManifest(freedBytes: number): boolean {
    return this.folder !== undefined && (freedBytes >= MOST_LOG_BYTES || !(this.isDirty || this.folder.hasLog));
  }

  /** Commits merges, to free their sources' files, unless that would commit a write too. Its caller decides those. */
  commitMerges(): Promise<void> {
    return this.commits.run(() => (this.isDirty ? undefined : this.write()));
  }

  /** Resolves once the commits that have been asked for are over. Call last. */
  close(): Promise<void> {
    return this.commits.run(() => this.folder?.close());
  }

  /** Commits the state as it is now, whatever is written before the commit starts. */
  commitWith(metadata: unknown): Promise<void> {
    this.writes++;
    const moment = this.capture(JSON.stringify(metadata).length);
    const committed = this.commit();
    this.nextMetadata = metadata;
    this.described = moment;
    return committed;
  }

  commit(): Promise<void> {
    this.described?.snapshot?.release();
    this.described = undefined;
    this.waiting ??= this.commits.run(async () => {
      // Lets every commit of this turn of the event loop join.
      await new Promise<void>(afterThisTurn);
      this.waiting = undefined;
      await this.write();
    });
    return this.waiting;
  }

  /**
   * Commits the state's documents in another form, and only then makes that the state, so that a failure changes
   * nothing. No write may be applied meanwhile. `lastChance` may throw, to call it off.
   */
  commitInstead(next: Snapshot, lastChance: () => void): Promise<void> {
    return this.commits.run(async () => {
      const { nextMetadata, folder, state } = this;
      const beforeManifest = (): void => {
        lastChance();
        // If this fails and its manifest stays, the next commit must replace that, even with nothing new.
        this.noteUpkeep();
      };
      await this.traced({ size: next.size, segments: next.views.length }, async () => {
        await listIfLarge(next.engine, next.segments, LEAST_SAVED);
        await (folder ? folder.saveInstead(next, nextMetadata, beforeManifest) : lastChance());
      });
      state.become(next);
      if (folder) state.takeChanges();
      this.changes.length = 0;
      this.noteCommitted({ writes: this.writes, upkeeps: this.upkeeps }, nextMetadata);
    });
  }

  private get isDue(): boolean {
    return this.isDirty || this.upkeeps !== this.committed.upkeeps;
  }

  private fitsLog(changes: readonly Changes[]): boolean {
    return this.upkeeps === this.committed.upkeeps && this.folder?.hasRoomFor(changes) === true;
  }

  private capture(metadataLength = 0): Moment {
    const { state, folder, writes, upkeeps } = this;
    if (folder) this.changes.push(state.takeChanges().withMetadata(metadataLength));
    const snapshot = folder && !this.fitsLog(this.changes) ? state.snapshot() : undefined;
    const segments = state.views.length + (state.open ? 1 : 0);
    return { writes, upkeeps, fields: [...state.fields], size: state.size, segments, snapshot };
  }

  private async write(): Promise<void> {
    if (!this.isDue) return;
    const { nextMetadata, folder } = this;
    const moment = this.described ?? this.capture();
    const changes = this.changes.splice(0);
    this.described = undefined;
    // An upkeep that was noted since the moment waits for the next commit, since the moment may have no snapshot.
    const snapshot = this.fitsLog(changes) ? undefined : moment.snapshot;
    const newMetadata = nextMetadata === this.committedMetadata ? undefined : nextMetadata;
    try {
      await this.traced(moment, async () =>
        snapshot ? folder?.save(snapshot, nextMetadata) : folder?.append(changes, moment.fields, newMetadata),
      );
    } catch (error) {
      if (snapshot) this.noteUpkeep();
      else this.changes = [...changes, ...this.changes];
      throw error;
    } finally {
      moment.snapshot?.release();
    }
    const upkeeps = Math.max(this.committed.upkeeps, snapshot ? moment.upkeeps : 0);
    this.noteCommitted({ writes: moment.writes, upkeeps }, nextMetadata);
  }

  private noteCommitted(counts: Pick<Moment, 'writes' | 'upkeeps'>, metadata: unknown): void {
    this.state.format = NEWEST_FORMAT;
    this.committed = counts;
    this.committedMetadata = metadata;
  }

  private traced({ size, segments }: Pick<Moment, 'size' | 'segments'>, commit: () => Promise<void>): Promise<void> {
    return commitTrace.later(() => ({ index: this.folder?.files.directory.path, segments, documents: size }), commit);
  }
}
