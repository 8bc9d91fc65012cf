import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import timers from 'node:timers';

/** Calls back once this turn's other work is done. Taken now, so that a test's fake timers cannot swallow the call. */
export const afterThisTurn: (callback: () => void) => void = timers.setImmediate;

export type Timer = NodeJS.Timeout;

/** A timer that does not keep the process alive. */
export function backgroundTimer(callback: () => void, delay: number): Timer {
  return setTimeout(callback, delay).unref();
}

export type CallerContext = Pick<AsyncResource, 'runInAsyncScope'>;

/** What every AsyncLocalStorage holds now, for work that starts later. It costs far less than a bound function. */
export const callerContext = (): CallerContext => new AsyncResource('NumenTask');

/** Tells whether the running code was called by `run`, directly or through anything that it awaits. */
export class AsyncScope {
  private readonly storage = new AsyncLocalStorage<boolean>();
  private hasEnded = false;

  get isInside(): boolean {
    return this.storage.getStore() === true;
  }

  run<Result>(call: () => Result): Result {
    return this.hasEnded ? call() : this.storage.run(true, call);
  }

  /** Until this is called, a scope slows every promise of the process. */
  end(): void {
    this.hasEnded = true;
    this.storage.disable();
  }
}
