// The exact top of a facet. Each segment offers its most promising values, and only those are decoded.
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP, sortedInSteps } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { Counts } from '../../../storage/values/doc-values.js';
import { addUpBounds, type Tally } from './facet-bounds.js';

export type ValueCount = readonly [value: Value, count: number];

/** Up to this many values of all segments together are simply decoded. */
const FEW_VALUES = 1024;
/** What a segment offers beyond the limit, in case some of its bounds are too high. */
const SPARE_VALUES = 8;
const FINGERPRINTS = 2 ** 32;
/** Decoding a value may read the file. */
const VALUES_PER_STEP = 256;

/** Equal counts go to the lesser value. */
const isAhead = (a: ValueCount, b: ValueCount): boolean => a[1] > b[1] || (a[1] === b[1] && a[0] < b[0]);

/** Keeps the greatest bounds in a heap that has the least of them first. */
function keepGreatest(heap: Uint32Array, bounds: Counts, from: number, to: number): void {
  for (let ordinal = from; ordinal < to; ordinal++) {
    const bound = bounds[ordinal];
    if (bound <= heap[0]) continue;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= bound) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = bound;
  }
}

/** Adds the ordinals whose bound is above `least`, and the first `ties` of those at it. Gives how many of these are left. */
function choose(bounds: Counts, from: number, to: number, least: number, ties: number, chosen: number[]): number {
  for (let ordinal = from; ordinal < to; ordinal++) {
    if (bounds[ordinal] > least || (ties > 0 && bounds[ordinal] === least && ties-- > 0)) chosen.push(ordinal);
  }
  return ties;
}

/**
 * Adds to `totals` the `depth` values of a segment that lead by their bounds. Gives the last of them with its bound,
 * unless the segment has no more.
 */
function* offer(tally: Tally, depth: number, totals: Map<Value, number>): Steps<ValueCount | undefined> {
  const { dictionary, counts, bounds } = tally;
  const heap = new Uint32Array(depth < tally.mostValues ? depth : 0);
  if (heap.length > 0) yield* inSteps(0, bounds.length, LIGHT_STEP, (from, to) => keepGreatest(heap, bounds, from, to));
  const least = heap[0] ?? 0;
  let ties = least === 0 ? 0 : heap.reduce((sum, bound) => sum + Number(bound === least), 0);
  let last: ValueCount | undefined;
  for (let start = 0; start < bounds.length; start += LIGHT_STEP) {
    const chosen: number[] = [];
    ties = choose(bounds, start, Math.min(start + LIGHT_STEP, bounds.length), least, ties, chosen);
    yield* inSteps(0, chosen.length, VALUES_PER_STEP, (from, to) => {
      for (const ordinal of chosen.slice(from, to)) {
        const value = dictionary.at(ordinal);
        totals.set(value, (totals.get(value) ?? 0) + counts[ordinal]);
        if (bounds[ordinal] === least) last = [value, least];
      }
    });
    yield;
  }
  return last;
}

function* leadersOf(totals: Map<Value, number>, limit: number): Steps<ValueCount[]> {
  const entries: ValueCount[] = [];
  for (const entry of totals) if (entries.push(entry) % (LIGHT_STEP / 8) === 0) yield;
  return (yield* sortedInSteps(entries, (a, b) => isAhead(entries[a], entries[b]))).slice(0, limit);
}

/**
 * A value has the same bound in every segment, so all of them offer in one order. Call the earliest place where one of
 * them stopped the frontier. A value up to there has its whole total, and no other value can get ahead of it.
 */
export function* mostFrequent(tallies: readonly Tally[], limit: number): Steps<ValueCount[]> {
  const values = tallies.reduce((sum, { mostValues }) => sum + mostValues, 0);
  const areFew = values <= Math.max(FEW_VALUES, limit);
  if (!areFew) yield* addUpBounds(tallies);
  for (let widening = areFew ? Infinity : 1; ; widening *= 4) {
    const totals = new Map<Value, number>();
    let frontier: ValueCount | undefined;
    for (const tally of tallies) {
      const likelyCollisions = Math.floor((tally.mostValues * values) / FINGERPRINTS);
      const last = yield* offer(tally, widening * (limit + SPARE_VALUES + 2 * likelyCollisions), totals);
      if (last && (!frontier || isAhead(last, frontier))) frontier = last;
    }
    const leaders = yield* leadersOf(totals, limit);
    if (!frontier || (leaders.length === limit && !isAhead(frontier, leaders[limit - 1]))) return leaders;
  }
}
