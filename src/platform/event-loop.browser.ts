// See event-loop.ts.

/** A message comes sooner than a timer, which browsers hold back by 4 ms, and in a hidden tab by a second. */
function inNewTask(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(null);
}

/**
 * An edge runtime, which has no `location`, cancels a request that waits for another's task. So there, work never leaves
 * the task that began it.
 */
export const afterThisTurn: (callback: () => void) => void =
  'location' in globalThis ? inNewTask : (callback) => queueMicrotask(callback);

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
