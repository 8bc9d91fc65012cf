import { afterThisTurn } from '../../platform/event-loop.js';
import { commitTrace } from '../../platform/tracing.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { IndexState } from '../index-state.js';
import type { Snapshot } from '../snapshot.js';
import { listIfLarge } from '../words/listing.js';
import { LEAST_SAVED } from '../words/listing-policy.js';
import { NEWEST_FORMAT } from './manifest.js';
import type { SegmentFiles } from './segment-files.js';

/** Makes the state durable. Commits asked for while one is running share the next. */
export class Committer {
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
    private committedMetadata: unknown,
  ) {
    this.nextMetadata = committedMetadata;
  }

  get metadata(): unknown {
    return this.committedMetadata;
  }

  get isDirty(): boolean {
    return this.changes !== this.committedChanges;
  }

  noteWrite(): void {
    this.changes++;
  }

  /** For a change that leaves the documents as they are, such as a merge. */
  noteUpkeep(): void {
    this.segmentsChanged = true;
  }

  /** Commits merges, to free their sources' files, unless that would commit a write too. Its caller decides those. */
  commitMerges(): Promise<void> {
    return this.commits.run(() => (this.isDirty ? undefined : this.write()));
  }

  /** Resolves once the commits that have been asked for are over. */
  idle(): Promise<void> {
    return this.commits.run(() => undefined);
  }

  /** Commits the state as it is now, whatever is written before the commit starts. */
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
      const { nextMetadata } = this;
      const files = this.files?.withEngine(next.engine);
      await this.traced(next, async () => {
        await listIfLarge(next.engine, next.segments, LEAST_SAVED);
        const prepared = await files?.prepare(next, nextMetadata);
        try {
          lastChance();
          // If this fails and its manifest stays, the next commit must replace that, even with nothing new.
          this.segmentsChanged = true;
          if (prepared) await files?.commitOrRestore(prepared);
        } finally {
          prepared?.release();
        }
      });
      if (this.files) this.files.engine = next.engine;
      this.state.become(next);
      this.state.format = NEWEST_FORMAT;
      this.segmentsChanged = false;
      this.committedChanges = this.changes;
      this.committedMetadata = nextMetadata;
    });
  }

  private async write(): Promise<void> {
    if (!this.isDirty && !this.segmentsChanged) return;
    const { nextMetadata, files } = this;
    const { snapshot, changes } = this.described ?? { snapshot: this.state.snapshot(), changes: this.changes };
    this.described = undefined;
    this.segmentsChanged = snapshot.views !== this.state.views;
    try {
      await this.traced(snapshot, async () => {
        if (!files) return;
        const prepared = await files.prepare(snapshot, nextMetadata);
        await files.commit(prepared).finally(prepared.release);
      });
    } catch (error) {
      this.segmentsChanged = true;
      throw error;
    } finally {
      snapshot.release();
    }
    this.state.format = NEWEST_FORMAT;
    this.committedChanges = changes;
    this.committedMetadata = nextMetadata;
  }

  private traced({ size, views }: Snapshot, commit: () => Promise<void>): Promise<void> {
    const index = this.files?.directory.path;
    return commitTrace.later(() => ({ index, segments: views.length, documents: size }), commit);
  }
}
