/** Gives a promise if the turn of a task that has succeeded must go on for a while. */
type Rest = () => Promise<void> | undefined;

interface Entry {
  task(): unknown;
  readonly rest: Rest | undefined;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  next: Entry | undefined;
}

function takeTurn({ task, rest }: Entry): unknown {
  const result = task();
  if (!rest) return result;
  const afterRest = (value: unknown): unknown => rest()?.then(() => value) ?? value;
  return result instanceof Promise ? result.then(afterRest) : afterRest(result);
}

/**
 * Runs tasks one at a time, in call order. A task that finds the queue empty starts at once. Thousands may wait, so each
 * costs one entry and one promise, and no suspended function.
 */
export class SerialQueue {
  /** The task that is running, and the last of those that follow it. */
  private first: Entry | undefined;
  private last: Entry | undefined;

  run<Result>(task: () => Result | Promise<Result>, rest?: Rest): Promise<Result> {
    return new Promise((resolve, reject) => {
      const entry: Entry = { task, rest, resolve, reject, next: undefined };
      if (this.last) this.last.next = entry;
      this.last = entry;
      if (!this.first) this.runFrom(entry);
    });
  }

  private runFrom(entry: Entry | undefined): void {
    for (this.first = entry; this.first; this.first = this.first.next) {
      const running = this.first;
      try {
        const result = takeTurn(running);
        if (result instanceof Promise) {
          void result.then(running.resolve, running.reject).then(() => this.runFrom(running.next));
          return;
        }
        running.resolve(result);
      } catch (error) {
        running.reject(error);
      }
    }
    this.last = undefined;
  }
}
