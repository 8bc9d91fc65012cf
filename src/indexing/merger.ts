import { messageOf } from '../errors.js';
import type { Timer } from '../platform/event-loop.js';
import { backgroundTimer } from '../platform/event-loop.js';
import { warn } from '../platform/process.js';
import { mergeTrace } from '../platform/tracing.js';
import { SerialQueue } from '../scheduling/serial-queue.js';
import type { Committer } from '../storage/commit/committer.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { IndexState } from '../storage/index-state.js';
import { countLive, type Segment, type SegmentView, viewsOfCopies, whenBuilt } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';
import { listIfLarge, listTogether } from '../storage/words/listing.js';
import {
  bytesOfWords,
  groupsToListAfresh,
  LEAST_EAGER,
  LEAST_SAVED,
  nextListing,
} from '../storage/words/listing-policy.js';
import { compaction, isBehind, nextMerge } from './merge-policy.js';
import { mergeSegments } from './merge-segments.js';

/** Milliseconds before a merge is tried again after a failure, such as a full disk. */
const RETRY_DELAY = 5000;

/**
 * Looks after the segments in the background, one task at a time: it moves large new ones to files, merges them, and
 * then joins their word lists. Searches and writes go on meanwhile.
 */
export class Merger {
  private readonly merges = new SerialQueue();
  private scheduled: Promise<void> | undefined;
  private retry: Timer | undefined;
  private failing = false;
  private isStopped = false;
  private seenRevision: number;
  private frozen = new Set<Segment>();

  constructor(
    private readonly state: IndexState,
    private readonly files: SegmentFiles | undefined,
    private readonly committer: Committer,
  ) {
    this.seenRevision = state.revision;
  }

  /** Call after anything that may have changed the segments. It starts whatever merges are then due. */
  noteChanges(): void {
    if (this.seenRevision === this.state.revision) return;
    this.seenRevision = this.state.revision;
    this.schedule();
  }

  /** Those that are built. */
  private get segments(): Segment[] {
    return this.state.views.map(({ segment }) => segment).filter(({ building }) => !building);
  }

  /** Those that are being built, or are too large to stay in memory. */
  private get unfinished(): Segment[] {
    return this.state.views
      .map(({ segment }) => segment)
      .filter((segment) => segment.building || this.files?.isToSpill(segment));
  }

  private schedule(): void {
    if (this.scheduled || this.retry || this.isStopped) return;
    // Not at once: the write that asked for it is still changing the segments.
    this.scheduled = Promise.resolve().then(() => this.merges.run(() => this.mergeNext()));
  }

  /** Resolves when writes may go on. Undefined if they need not wait. */
  backPressure(): Promise<void> | undefined {
    const mustWait = this.scheduled && (isBehind(this.state.views) || this.unfinished.length > 1);
    return mustWait ? this.scheduled?.then(() => this.backPressure()) : undefined;
  }

  /** Resolves when no merge runs, none is due, and no failed one will be tried again by itself. */
  async settle(): Promise<void> {
    do {
      await this.scheduled;
      await this.merges.run(() => undefined);
      clearTimeout(this.retry);
      this.retry = undefined;
    } while (this.scheduled);
  }

  /** Spares the next process that opens the folder a long wait for its first search. A commit must follow. */
  async listForReaders(): Promise<void> {
    await this.merges.run(() => this.listNext(LEAST_SAVED, this.state.engine.threads));
    if (this.files?.lagsBehindLists(this.segments)) this.committer.noteUpkeep();
  }

  /** No background merge starts after this. */
  stop(): void {
    this.isStopped = true;
  }

  /** A snapshot whose segments join no background merge until `thaw`. Later ones still do. The caller must release it. */
  freeze(): Promise<Snapshot> {
    return this.merges.run(() => {
      const snapshot = this.state.snapshot();
      this.frozen = new Set(snapshot.segments);
      return snapshot;
    });
  }

  thaw(): void {
    this.frozen.clear();
    this.schedule();
  }

  compact(): Promise<void> {
    return this.merges.run(async () => {
      this.state.seal();
      // Only the segments of this moment, so that a busy writer cannot keep it going for ever.
      const segments = new Set(this.state.views.map(({ segment }) => segment));
      await whenBuilt([...segments]);
      for (;;) {
        const [run] = compaction(this.state.views.filter(({ segment }) => segments.has(segment)));
        if (!run) return this.relist(groupsToListAfresh(this.segments), this.state.engine.threads);
        for (const { segment } of this.state.views) {
          segments.delete(segment);
          if (segment === run[run.length - 1].segment) break;
        }
        await this.merge(run, this.state.engine.threads);
      }
    });
  }

  private async mergeNext(): Promise<void> {
    const { views, revision } = this.state;
    const [unfinished] = this.unfinished;
    const run = unfinished ? undefined : nextMerge(views.filter(({ segment }) => !this.frozen.has(segment)));
    let hasListed = false;
    try {
      if (unfinished) await this.finish(unfinished);
      else if (run) await this.merge(run, 1);
      else hasListed = await this.listNext(LEAST_EAGER, 1);
      this.failing = false;
    } catch (error) {
      if (!this.failing) warn(`A merge failed and will be tried again: ${messageOf(error)}`);
      this.failing = true;
      this.retry = backgroundTimer(() => {
        this.retry = undefined;
        this.schedule();
      }, RETRY_DELAY);
    }
    const goesOn = (unfinished ?? run) !== undefined || hasListed || this.state.revision !== revision;
    this.scheduled = undefined;
    this.seenRevision = this.state.revision;
    if (goesOn) this.schedule();
  }

  private async finish(segment: Segment): Promise<void> {
    segment.hold();
    try {
      await segment.building;
      await this.files?.spill(segment);
    } finally {
      segment.release();
    }
  }

  private async merge(run: readonly SegmentView[], threads: number): Promise<void> {
    const context = (): object => ({
      index: this.files?.directory.path,
      segments: run.length,
      documents: countLive(run),
    });
    const fileBytes = run.reduce((sum, { segment }) => sum + (segment.entry?.byteLength ?? 0), 0);
    await mergeTrace.later(context, () => this.replaceByOne(run, threads));
    if (this.committer.isWorthManifest(fileBytes)) await this.commitUpkeep();
  }

  /** Tells whether a list of at least so many bytes of words was due. */
  private async listNext(least: number, threads: number): Promise<boolean> {
    const due = nextListing(this.segments, Number.POSITIVE_INFINITY);
    if (bytesOfWords(due) < least) return false;
    await this.relist([due], threads);
    return true;
  }

  private async relist(groups: readonly Segment[][], threads: number): Promise<void> {
    const held = groups.flat().map((segment) => segment.hold());
    try {
      for (const group of groups) await listTogether(this.state.engine, group, threads);
    } finally {
      for (const segment of held) segment.release();
    }
    this.state.forgetSnapshot();
    if (this.files?.lagsBehindLists(this.segments)) await this.commitUpkeep();
  }

  private async commitUpkeep(): Promise<void> {
    this.committer.noteUpkeep();
    await this.committer.commitMerges();
  }

  private async replaceByOne(run: readonly SegmentView[], threads: number): Promise<void> {
    const held = run.map(({ segment }) => segment.hold());
    try {
      const merged = await mergeSegments(this.state, run, threads);
      held.push(merged);
      await this.files?.spill(merged);
      await listIfLarge(this.state.engine, [merged]);
      await this.state.rearranging.run(() => this.install(run, merged));
    } finally {
      for (const segment of held) segment.release();
    }
  }

  /** Puts the merged segment in the place of its sources, less whatever was removed from them during the merge. */
  private install(run: readonly SegmentView[], merged: Segment): void {
    const { views } = this.state;
    const isSource = (view: SegmentView): boolean => run.some(({ segment }) => segment === view.segment);
    const place = views.findIndex(isSource);
    this.state.replaceViews(
      views.flatMap((view, at) => (at === place ? viewsOfCopies([merged], run, views) : isSource(view) ? [] : [view])),
    );
  }
}
