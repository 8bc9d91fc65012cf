import { setImmediate } from 'node:timers/promises';

/** Long work that can pause at each `yield`. */
export type Steps<Result> = Generator<void, Result, void>;

/** How long JavaScript work may hold the event loop, in milliseconds. */
const SLICE = 4;

/** Tells a long loop when to let the event loop turn. */
export class Pacer {
  private deadline = performance.now() + SLICE;

  get due(): boolean {
    return performance.now() >= this.deadline;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.deadline = performance.now() + SLICE;
  }
}

export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function runPaced<Result>(steps: Steps<Result>, pacer: Pacer = new Pacer()): Promise<Result> {
  for (;;) {
    const step = steps.next();
    if (pacer.due) await pacer.pause();
    if (step.done) return step.value;
  }
}
