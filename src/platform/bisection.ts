/** The first number from `low` up to `high` that fails the test, where all that pass come first. */
export function firstFailing(low: number, high: number, passes: (number: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The same, for an answer that is likely to be near `low`. */
export function firstFailingNear(low: number, high: number, passes: (number: number) => boolean): number {
  let stride = 1;
  for (; low + stride <= high && passes(low + stride - 1); stride *= 2) low += stride;
  return firstFailing(low, Math.min(low + stride - 1, high), passes);
}
