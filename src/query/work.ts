// A search is written once, as a generator that asks for its slow steps. These run it at once, or off the event loop.
import { mustPause, pause } from '../scheduling/pacing.js';

/** A slow step, in both of its forms. `soon` may answer at once too, where that is quicker. */
interface Task<Result> {
  now(): Result;
  soon(): Result | Promise<Result>;
}

/** A bare `yield` is a chance to pause. */
// biome-ignore lint/suspicious/noConfusingVoidType: `void` is what `Steps` yields, and a search delegates to those.
// biome-ignore lint/suspicious/noExplicitAny: each task has its own type of answer, which `perform` restores.
export type Work<Result> = Generator<Task<unknown> | void, Result, any>;

export function* perform<Result>(task: Task<Result>): Work<Result> {
  return yield task;
}

/** For a step that has no synchronous form, such as a caller's model. `searchSync` refuses the options that need one. */
export function waitFor<Result>(start: () => Result | Promise<Result>): Work<Result> {
  return perform({
    now(): never {
      throw new Error('This step cannot run synchronously');
    },
    soon: async () => start(),
  });
}

export function workNow<Result>(work: Work<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next(step.value ? step.value.now() : undefined);
  return step.value;
}

export async function workLater<Result>(work: Work<Result>, signal: AbortSignal | undefined): Promise<Result> {
  for (let answer: unknown; ; ) {
    if (mustPause()) await pause();
    signal?.throwIfAborted();
    const step = work.next(answer);
    if (step.done) return step.value;
    answer = step.value ? step.value.soon() : undefined;
    if (answer instanceof Promise) answer = await answer;
  }
}
