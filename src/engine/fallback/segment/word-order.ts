import type { Steps } from '../../../scheduling/pacing.js';
import { ascendingOrder } from '../../../scheduling/radix-sort.js';
import { HEAVY_STEP, inSteps, sortedOrder } from '../../../scheduling/steps.js';
import { halfOf } from './sorted-words.js';

/** The positions of some distinct byte strings, in their order. Only those that share eight bytes are compared. */
export function* sortWords(words: readonly string[]): Steps<Uint32Array> {
  const [high, low] = [new Uint32Array(words.length), new Uint32Array(words.length)];
  yield* inSteps(0, words.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      high[at] = halfOf(words[at], 0);
      low[at] = halfOf(words[at], 4);
    }
  });
  const order = yield* ascendingOrder([low, high]);
  for (let first = 0, end = 1, unpaused = 0; first < order.length; first = end++) {
    const leader = order[first];
    while (end < order.length && high[order[end]] === high[leader] && low[order[end]] === low[leader]) end++;
    if (end - first > HEAVY_STEP) yield* sortMany(words, order.subarray(first, end));
    else if (end - first > 1) order.subarray(first, end).sort((a, b) => (words[a] < words[b] ? -1 : 1));
    unpaused += end - first;
    if (unpaused < HEAVY_STEP) continue;
    unpaused = 0;
    yield;
  }
  return order;
}

/** Codes and addresses can share their start by the hundred thousand, and one sort of those would hold the event loop. */
function* sortMany(words: readonly string[], positions: Uint32Array): Steps<void> {
  const order = yield* sortedOrder(positions.length, (a, b) => words[positions[a]] < words[positions[b]]);
  positions.set(order.map((at) => positions[at]));
}
