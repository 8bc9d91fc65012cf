// The options that steer a search by vector, on an index of either kind.
import type { Nearness } from '../../query/request.js';
import { checkFlag, checkNumber } from './checks.js';

export const NEARNESS_OPTIONS = ['minSimilarity', 'exact', 'effort'];

/** A vector's cosine with itself may come out this far below 1. */
const ROUNDING = 2e-6;

export function checkNearness(
  { exact, effort = 1, minSimilarity }: Record<string, unknown>,
  metric = 'cosine',
): Nearness {
  const most = metric === 'cosine' ? 1 : Number.MAX_VALUE;
  const checkedEffort = checkNumber(effort, 'effort', 0.01, 1000);
  return {
    effort: checkFlag(exact, 'exact') ? 0 : checkedEffort,
    least:
      minSimilarity === undefined
        ? Number.NEGATIVE_INFINITY
        : checkNumber(minSimilarity, 'minSimilarity', -most, most) - (metric === 'cosine' ? ROUNDING : 0),
  };
}

export function checkDiversity({ diversity = 0 }: Record<string, unknown>): number {
  return checkNumber(diversity, 'diversity', 0, 1);
}
