import { clearBit, fullBitmap, listBits } from '../engine/bitmap.js';
import { messageOf } from '../errors.js';
import { Queue } from '../scheduling/serial-queue.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { Contents } from '../storage/index-state.js';
import { MemoryRecords } from '../storage/records/records.js';
import { countLive, isLive, liveBits, Part, type Slot, slotOf } from '../storage/segment.js';
import { compaction, isBehind, liveWeight, nextMerge } from './merge-policy.js';

/** Milliseconds before a merge is tried again after a failure, such as a full disk. */
const RETRY_DELAY = 5000;

/** Merges segments in the background, one merge at a time. Searches and writes go on meanwhile. */
export class Merger {
  /** Called after a merge has taken effect. */
  onMerged: (() => Promise<void>) | undefined;
  private readonly merges = new Queue();
  private scheduled: Promise<void> | undefined;
  private retry: NodeJS.Timeout | undefined;
  private failing = false;

  constructor(
    private readonly contents: Contents,

    private readonly files: SegmentFiles | undefined,
  ) {}

  schedule(): void {
    if (this.scheduled || this.retry) return;
    // Not at once: the write that asked for it is still changing the segments.
    this.scheduled = Promise.resolve().then(() => this.merges.run(() => this.mergeNext()));
  }

  /** Resolves when writes may go on. Undefined if they need not wait. */
  backPressure(): Promise<void> | undefined {
    return this.scheduled && isBehind(this.contents.slots) ? this.scheduled.then(() => this.backPressure()) : undefined;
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

  compact(threads: number): Promise<void> {
    return this.merges.run(async () => {
      this.contents.seal();
      // Only the parts of this moment, so that a busy writer cannot keep it going for ever.
      const parts = new Set(this.contents.slots.map(({ part }) => part));
      for (;;) {
        const [run] = compaction(this.contents.slots.filter(({ part }) => parts.has(part)));
        if (!run) return;
        for (const { part } of this.contents.slots) {
          parts.delete(part);
          if (part === run[run.length - 1].part) break;
        }
        await this.merge(run, threads);
      }
    });
  }

  private async mergeNext(): Promise<void> {
    const run = nextMerge(this.contents.slots);
    try {
      if (run) await this.merge(run, 1);
      this.failing = false;
    } catch (error) {
      if (!this.failing)
        process.emitWarning(`A merge failed and will be tried again: ${messageOf(error)}`, 'NumenWarning');
      this.failing = true;
      this.retry = setTimeout(() => {
        this.retry = undefined;
        this.schedule();
      }, RETRY_DELAY).unref();
    }
    this.scheduled = undefined;
    if (run) this.schedule();
  }

  private async merge(run: readonly Slot[], threads: number): Promise<void> {
    const { engine, settings } = this.contents;
    const held = run.map(({ part }) => part.hold());
    try {
      const records = new MemoryRecords(settings.filterable.length);
      for (const slot of run) await records.copy(slot.part.records, liveBits(slot));
      const segment = await engine.merge(
        run.map(({ part }) => part.segment),
        run.map(({ live }) => live),
        threads,
      );
      const weight = run.reduce((sum, slot) => sum + liveWeight(slot), 0);
      const merged = new Part(segment, records, countLive(run), Math.ceil(weight));
      held.push(merged);
      await this.files?.spill(merged);
      await this.contents.rearranging.run(() => this.install(run, merged));
    } finally {
      for (const part of held) part.release();
    }
    await this.onMerged?.();
  }

  /** Puts the merged part in the place of its sources, less whatever was removed from them during the merge. */
  private install(run: readonly Slot[], merged: Part): void {
    const { slots } = this.contents;
    const live = fullBitmap(merged.count);
    let first = 0;
    for (const then of run) {
      const now = slots.find(({ part }) => part === then.part);
      for (const [offset, document] of now === then ? [] : listBits(liveBits(then)).entries()) {
        if (!now || !isLive(now, document)) clearBit(live, first + offset);
      }
      first += then.liveCount;
    }
    const isSource = (slot: Slot): boolean => run.some(({ part }) => part === slot.part);
    const place = slots.findIndex(isSource);
    this.contents.replaceSlots(
      slots.flatMap((slot, at) => (at === place ? [slotOf(merged, live)] : isSource(slot) ? [] : [slot])),
    );
  }
}
