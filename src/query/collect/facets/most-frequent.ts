// The exact top of a facet. Counts are added up by the numbers of their values, and only the leaders are decoded.
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP, sortedInSteps } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { ValueNumbers } from '../value-numbers.js';
import type { Tally } from './tally.js';

export type ValueCount = readonly [value: Value, count: number];

/** A tally, and by ordinal the numbers of its segment's values. */
export interface NumberedTally extends Tally {
  readonly numbers: Uint32Array;
}

/** Decoding a value may read the file. */
const VALUES_PER_STEP = 256;
/** Marks a total whose value has been seen in some pass. */
const SEEN = 2 ** 31;

/** Equal counts go to the lesser value. */
const isAhead = (a: ValueCount, b: ValueCount): boolean => a[1] > b[1] || (a[1] === b[1] && a[0] < b[0]);

function addUp({ ordinals, counts, numbers }: NumberedTally, from: number, to: number, totals: Uint32Array): void {
  for (let at = from; at < to; at++) totals[numbers[ordinals[at]]] += counts[at];
}

/** Keeps the greatest totals in a heap that has the least of them first. It marks each, so as to take it once. */
function keepGreatest(tally: NumberedTally, from: number, to: number, totals: Uint32Array, heap: Uint32Array): void {
  const { ordinals, numbers } = tally;
  for (let place = from; place < to; place++) {
    const total = totals[numbers[ordinals[place]]];
    if (total <= heap[0] || total >= SEEN) continue;
    totals[numbers[ordinals[place]]] += SEEN;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= total) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = total;
  }
}

/** The values that may be on the page. Each segment adds those above the least total, and its first few at it. */
class Leaders {
  readonly numbers = new Set<number>();
  private readonly least: number;
  private readonly mostTies: number;
  private ties = 0;

  constructor(
    private readonly totals: Uint32Array,
    heap: Uint32Array,
  ) {
    this.least = heap[0];
    this.mostTies = heap.reduce((sum, total) => sum + Number(total === this.least), 0);
  }

  choose({ ordinals, numbers }: NumberedTally, from: number, to: number): void {
    const { totals, least } = this;
    if (from === 0) this.ties = this.mostTies;
    for (let at = from; at < to; at++) {
      const total = totals[numbers[ordinals[at]]] & ~SEEN;
      if (total > least || (total === least && this.ties-- > 0)) this.numbers.add(numbers[ordinals[at]]);
    }
  }
}

export function* mostFrequent(
  tallies: readonly NumberedTally[],
  values: ValueNumbers,
  limit: number,
): Steps<ValueCount[]> {
  function* pass(step: number, visit: (tally: NumberedTally, from: number, to: number) => void): Steps<void> {
    let unpaused = 0;
    for (const tally of tallies) {
      for (let from = 0; from < tally.ordinals.length; from += step) {
        const to = Math.min(from + step, tally.ordinals.length);
        visit(tally, from, to);
        unpaused += to - from;
        if (unpaused < step) continue;
        unpaused = 0;
        yield;
      }
    }
  }
  const totals = new Uint32Array(values.size);
  const heap = new Uint32Array(
    Math.min(
      limit,
      tallies.reduce((sum, { ordinals }) => sum + ordinals.length, 0),
    ),
  );
  if (heap.length === 0) return [];
  yield* pass(LIGHT_STEP, (tally, from, to) => addUp(tally, from, to, totals));
  yield* pass(LIGHT_STEP, (tally, from, to) => keepGreatest(tally, from, to, totals, heap));
  const leaders = new Leaders(totals, heap);
  yield* pass(LIGHT_STEP / 4, (tally, from, to) => leaders.choose(tally, from, to));
  const [numbers, counts]: [number[], ValueCount[]] = [[...leaders.numbers], []];
  yield* inSteps(0, numbers.length, VALUES_PER_STEP, (from, to) => {
    for (let at = from; at < to; at++)
      counts.push([values.valueNumbered(numbers[at]) as Value, totals[numbers[at]] & ~SEEN]);
  });
  if (counts.length <= 4 * VALUES_PER_STEP) return counts.sort((a, b) => (isAhead(a, b) ? -1 : 1)).slice(0, limit);
  return (yield* sortedInSteps(counts, (a, b) => isAhead(counts[a], counts[b]))).slice(0, limit);
}
