import { messageOf } from '../errors.js';
import type { Timer } from '../platform/event-loop.js';
import { backgroundTimer } from '../platform/event-loop.js';
import { setUncommitted } from '../platform/exit-warning.js';
import { warn } from '../platform/process.js';

/** Milliseconds before a failed automatic commit is tried again. */
const RETRY_DELAY = 1000;

/** Looks after a folder's writes until they are committed: it commits them in time, or warns of them at exit. */
export class UncommittedWrites {
  private timer: Timer | undefined;
  private failing = false;

  constructor(
    private readonly folder: string,
    /** Milliseconds from a write to its automatic commit. */
    private readonly autoCommit: number | undefined,
    private readonly writer: { commitNow(): Promise<void> },
  ) {}

  noteWrite(): void {
    setUncommitted(this.folder, true);
    if (this.autoCommit === undefined) return;
    this.timer = this.timer?.ref() ?? setTimeout(() => this.commit(), this.autoCommit);
  }

  /** There is nothing left to commit, or to warn of. */
  forget(): void {
    setUncommitted(this.folder, false);
    clearTimeout(this.timer);
    this.timer = undefined;
    this.failing = false;
  }

  private commit(): void {
    this.timer = undefined;
    this.writer.commitNow().catch((error) => {
      if (!this.failing) warn(`An automatic commit failed and will be tried again: ${messageOf(error)}`);
      this.failing = true;
      this.timer ??= backgroundTimer(() => this.commit(), RETRY_DELAY);
    });
  }
}
