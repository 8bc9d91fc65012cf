import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import type { Counts, DocValues } from '../../../storage/values/doc-values.js';

/** With more values than this for each match, sorting the matches' ordinals is quicker than a pass over all the counts. */
const SPARSE_VALUES_PER_MATCH = 32;

/** What the matches of one segment hold: some ordinals, ascending, and how many have each. */
export interface Tally {
  readonly ordinals: Uint32Array;
  readonly counts: Uint32Array;
}

/** Gives where it stopped in the tally. */
function copyFilled(byOrdinal: Counts, from: number, to: number, { ordinals, counts }: Tally, start: number): number {
  let size = start;
  for (let ordinal = from; ordinal < to; ordinal++) {
    if (byOrdinal[ordinal] === 0) continue;
    ordinals[size] = ordinal;
    counts[size++] = byOrdinal[ordinal];
  }
  return size;
}

function roomFor(size: number): Tally {
  const both = new Uint32Array(2 * size);
  return { ordinals: both.subarray(0, size), counts: both.subarray(size) };
}

const firstOf = ({ ordinals, counts }: Tally, size: number): Tally => ({
  ordinals: ordinals.subarray(0, size),
  counts: counts.subarray(0, size),
});

export function* tallyOfCounts(byOrdinal: Counts): Steps<Tally> {
  const tally = roomFor(byOrdinal.length);
  let size = 0;
  yield* inSteps(0, byOrdinal.length, LIGHT_STEP, (from, to) => {
    size = copyFilled(byOrdinal, from, to, tally, size);
  });
  return firstOf(tally, size);
}

export function* tallyOf(values: DocValues, documents: Uint16Array): Steps<Tally> {
  const size = documents.length;
  if (!values.isSingleValued || size * SPARSE_VALUES_PER_MATCH > values.missing)
    return yield* tallyOfCounts(yield* values.count(documents));
  const tally = roomFor(size);
  let filled = 0;
  for (const ordinal of Uint32Array.from(documents, (document) => values.extremeOf(document, false)).sort()) {
    if (ordinal >= values.missing) break;
    if (filled === 0 || tally.ordinals[filled - 1] !== ordinal) tally.ordinals[filled++] = ordinal;
    tally.counts[filled - 1]++;
  }
  return firstOf(tally, filled);
}
