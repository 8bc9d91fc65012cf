import { type CallerContext, callerContext } from '../platform/event-loop.js';

/** A wait between a task's success and its result. */
export interface Rest {
  readonly over: Promise<void>;
  /** Whether the tasks that follow must wait too, and not only this one's caller. */
  readonly holdsQueue: boolean;
}

/** `hasBacklog` tells whether other tasks are waiting. */
type RestAfter = (hasBacklog: boolean) => Rest | undefined;

interface Entry {
  task(): unknown;
  readonly restAfter: RestAfter | undefined;
  /** Undefined for a task that starts at once, and so is in its caller's context already. */
  readonly context: CallerContext | undefined;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  next: Entry | undefined;
}

/**
 * Runs tasks one at a time, in call order, each in its caller's async context. A task that finds the queue empty starts at
 * once. Thousands may wait, so each costs an entry, a context and a promise, and no suspended function.
 */
export class SerialQueue {
  /** The task that is running, and the last of those that follow it. */
  private first: Entry | undefined;
  private last: Entry | undefined;

  get isIdle(): boolean {
    return this.first === undefined;
  }

  get hasBacklog(): boolean {
    return this.first?.next !== undefined;
  }

  /** Drops every task that has not started. */
  rejectBacklog(error: unknown): void {
    const { first } = this;
    if (!first) return;
    for (let entry = first.next; entry; entry = entry.next) entry.reject(error);
    first.next = undefined;
    this.last = first;
  }

  run<Result>(task: () => Result | Promise<Result>, restAfter?: RestAfter): Promise<Result> {
    return new Promise((resolve, reject) => {
      const context = this.isIdle ? undefined : callerContext();
      const entry: Entry = { task, restAfter, context, resolve, reject, next: undefined };
      if (this.last) this.last.next = entry;
      this.last = entry;
      if (this.isIdle) this.runFrom(entry);
    });
  }

  private runFrom(entry: Entry | undefined): void {
    for (this.first = entry; this.first; this.first = this.first.next) {
      const running = this.first;
      try {
        const result = running.context ? running.context.runInAsyncScope(running.task) : running.task();
        if (result instanceof Promise) {
          result.then(
            (value) => {
              if (this.deliver(running, value)) this.runFrom(running.next);
            },
            (error) => this.failAndGoOn(running, error),
          );
          return;
        }
        if (!this.deliver(running, result)) return;
      } catch (error) {
        running.reject(error);
      }
    }
    this.last = undefined;
  }

  /**
   * Tells whether the next task may start now. If not, it starts when the rest is over. Either way that is before the
   * caller hears, whose next task must not wait for a turn that has ended.
   */
  private deliver(entry: Entry, result: unknown): boolean {
    const rest = entry.restAfter?.(entry.next !== undefined);
    if (!rest) entry.resolve(result);
    const endRest = (settle: (outcome: unknown) => void, outcome: unknown): void => {
      settle(outcome);
      if (rest?.holdsQueue) this.runFrom(entry.next);
    };
    rest?.over.then(
      () => endRest(entry.resolve, result),
      (error) => endRest(entry.reject, error),
    );
    return !rest?.holdsQueue;
  }

  private failAndGoOn(entry: Entry, error: unknown): void {
    entry.reject(error);
    this.runFrom(entry.next);
  }
}
