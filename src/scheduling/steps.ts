// Loops and sorts that can pause, for work whose size the caller's data decides.
import type { Steps } from './pacing.js';

/** For items that take nanoseconds each, such as those of a typed array. */
export const LIGHT_STEP = 65536;
/** For items that take up to a microsecond each, such as strings. */
export const HEAVY_STEP = 2048;

/** Hands `work` the range from `start` up to `end` in parts, with a chance to pause after each full one. */
export function* inSteps(
  start: number,
  end: number,
  step: number,
  work: (from: number, to: number) => void,
): Steps<void> {
  for (let from = start; from < end; from += step) {
    work(from, Math.min(from + step, end));
    if (from + step <= end) yield;
  }
}

/** The numbers below `count`. */
export function* countingUp(count: number): Steps<Uint32Array> {
  const numbers = new Uint32Array(count);
  yield* inSteps(0, count, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) numbers[at] = at;
  });
  return numbers;
}

/** The numbers below `count`, sorted. It is a merge sort, so those that tie stay ascending. */
export function* sortedOrder(count: number, isBefore: (a: number, b: number) => boolean): Steps<Uint32Array> {
  let source = yield* countingUp(count);
  let target: Uint32Array = new Uint32Array(count);
  for (let width = 1; width < count; width *= 2) {
    // The two runs that are being merged. A pause may come in the middle of them.
    let [left, middle, right, end] = [0, 0, 0, 0];
    let areInOrder = false;
    yield* inSteps(0, count, 4 * HEAVY_STEP, (from, to) => {
      for (let at = from; at < to; at++) {
        if (at === end) {
          left = at;
          middle = right = Math.min(at + width, count);
          end = Math.min(middle + width, count);
          areInOrder = middle === end || (width > 2 && !isBefore(source[middle], source[middle - 1]));
        }
        const takesRight = left === middle || (!areInOrder && right < end && isBefore(source[right], source[left]));
        target[at] = source[takesRight ? right++ : left++];
      }
    });
    [source, target] = [target, source];
  }
  return source;
}

/** A sorted copy. `isBefore` is given the positions of two items, and those that tie keep their order. */
export function* sortedInSteps<Item>(
  items: readonly Item[],
  isBefore: (a: number, b: number) => boolean,
): Steps<Item[]> {
  const order = yield* sortedOrder(items.length, isBefore);
  const sorted: Item[] = [];
  yield* inSteps(0, order.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) sorted.push(items[order[at]]);
  });
  return sorted;
}

/** Work that is done once. Whoever needs its result carries it on from where the last caller paused. */
export class SharedSteps<Result> {
  private running: Steps<Result> | undefined;
  private finished: { readonly value: Result } | undefined;

  constructor(private readonly start: () => Steps<Result>) {}

  *result(): Steps<Result> {
    while (!this.finished) {
      const steps = this.running ?? this.start();
      // If the step throws, the next caller starts afresh.
      this.running = undefined;
      const step = steps.next();
      if (step.done) this.finished = step;
      else {
        this.running = steps;
        yield;
      }
    }
    return this.finished.value;
  }
}

/** In bytes, how much is copied in one step. */
export const COPY_STEP = 2 ** 20;
