// Long JavaScript work shares one slice of each turn of the event loop, however many calls and indexes are busy.
import { afterThisTurn } from '../platform/event-loop.js';

/** Long work that can pause at each `yield`. */
export type Steps<Result> = Generator<void, Result, void>;

/** In milliseconds. */
const SLICE = 4;
/** How many paused tasks one turn may resume. */
const MOST_RESUMED = 256;

/** Undefined until some work of this turn has asked. */
let deadline: number | undefined;
const paused: (() => void)[] = [];
let wakeUps = 0;
/** How long `runEagerly` has worked in this turn. Undefined until it has. */
let eagerTime: number | undefined;

function forgetDeadline(): void {
  deadline = undefined;
}

/** Such a callback can run before any timer or socket has had a turn. After a slice that ran far over, those go first. */
function endSlice(): void {
  if (paused.length > 0 && performance.now() > (deadline as number) + SLICE) afterThisTurn(forgetDeadline);
  else forgetDeadline();
}

/** Whether it is time to let the event loop turn. */
export function mustPause(): boolean {
  if (deadline !== undefined) return performance.now() >= deadline;
  deadline = performance.now() + SLICE;
  afterThisTurn(endSlice);
  return false;
}

/** Resolves in a later turn. Paused tasks resume in the order in which they paused. */
export function pause(): Promise<void> {
  return new Promise((resume) => {
    paused.push(resume);
    scheduleWakeUps();
  });
}

/** Each task needs a callback of its own, since it runs only once that callback has returned. */
function scheduleWakeUps(): void {
  for (; wakeUps < Math.min(paused.length, MOST_RESUMED); wakeUps++) afterThisTurn(wakeUp);
}

function wakeUp(): void {
  wakeUps--;
  if (!mustPause()) paused.shift()?.();
  scheduleWakeUps();
}

export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function runPaced<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    if (mustPause()) await pause();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

function forgetEagerTime(): void {
  eagerTime = undefined;
}

/**
 * Gives the result itself if the steps end within a slice, and otherwise paces what is left. Whatever else the turn has
 * done does not put them off, but much work of this kind does, and what `prepare` takes counts toward that.
 */
export function runEagerly<Result>(prepare: () => Steps<Result>): Result | Promise<Result> {
  if (eagerTime === undefined) afterThisTurn(forgetEagerTime);
  eagerTime ??= 0;
  const start = performance.now();
  const steps = prepare();
  if (eagerTime >= SLICE) return runPaced(steps);
  const end = performance.now() + SLICE;
  let step = steps.next();
  while (!step.done && performance.now() < end) step = steps.next();
  eagerTime += performance.now() - start;
  return step.done ? step.value : runPaced(steps);
}
