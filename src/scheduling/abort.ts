/** One listener serves all the calls that share a signal. Node warns of a leak at eleven. */
const waitingOn = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

function onAbort(this: AbortSignal): void {
  for (const reject of waitingOn.get(this) ?? []) reject(this.reason);
}

/**
 * Rejects as soon as the signal aborts, and leaves the task to notice and tidy up. A task calls `ignoreAbort` once it
 * has done something that it cannot take back.
 */
export function abortable<Result>(
  signal: AbortSignal | undefined,
  task: (ignoreAbort: () => void) => Promise<Result>,
): Promise<Result> {
  if (!signal) return task(() => undefined);
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const waiting = waitingOn.get(signal) ?? new Set();
    waitingOn.set(signal, waiting);
    if (waiting.size === 0) signal.addEventListener('abort', onAbort);
    waiting.add(reject);
    const stopListening = (): void => {
      if (waiting.delete(reject) && waiting.size === 0) signal.removeEventListener('abort', onAbort);
    };
    (async () => task(stopListening))().finally(stopListening).then(resolve, reject);
  });
}
