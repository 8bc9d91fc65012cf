// See event-loop.ts.

/** Those that wait for a later turn, oldest first. */
const waiting: (() => void)[] = [];

/** A message comes sooner than a timer, which browsers hold back by 4 ms, and in a hidden tab by a second. */
function inNewTask(task: () => void): void {
  if (typeof MessageChannel !== 'function' || !('location' in globalThis)) return void setTimeout(task);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    task();
  };
  port2.postMessage(null);
}

/** An edge runtime drops the timers of a request that has ended. So each task also runs any older callback that is left. */
export function afterThisTurn(callback: () => void): void {
  const own = (): void => callback();
  waiting.push(own);
  inNewTask(() => {
    for (const due of waiting.splice(0, waiting.indexOf(own) + 1)) due();
  });
}

export type Timer = ReturnType<typeof setTimeout>;

export const backgroundTimer = (callback: () => void, delay: number): Timer => setTimeout(callback, delay);

export interface CallerContext {
  runInAsyncScope<Result>(call: () => Result): Result;
}

/** There is no asynchronous context to keep. */
export const callerContext = (): CallerContext => ({ runInAsyncScope: (call) => call() });

/** It knows only of the code that runs before the first `await`. */
export class AsyncScope {
  isInside = false;

  run<Result>(call: () => Result): Result {
    this.isInside = true;
    try {
      return call();
    } finally {
      this.isInside = false;
    }
  }

  end(): void {
    // It holds nothing.
  }
}
