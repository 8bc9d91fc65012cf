// What the options `boost` and `prefer` multiply each document's score by.

import type { Bitmap } from '../../engine/engine.js';
import { LEAST_FACTOR, MOST_FACTOR } from '../../engine/factors.js';
import type { Factors, Preference } from '../../engine/query.js';
import type { Steps } from '../../scheduling/pacing.js';
import { RecentlyUsed } from '../../scheduling/recently-used.js';
import { inSteps } from '../../scheduling/steps.js';
import type { Segment } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { DocValues } from '../../storage/values/doc-values.js';
import type { Boost, SearchRequest } from '../request.js';
import { evaluate } from './filter.js';

/** At weight 1, a value of about e to this power doubles a score. */
export const LIFT_DIVISOR = 10;
/** How many sets of boosts a segment keeps the factors of. Each takes four bytes a document, and as much in the addon. */
const CACHED_BOOSTS = 8;
const DOCUMENTS_PER_STEP = 8192;
/** A column of lists can be too long to keep, and then each document's value is read from the file. */
const LISTS_PER_STEP = 256;

/** What a value earns at weight 1: a number by its logarithm, and a date by its age. */
export function liftOf(value: number, decay: Boost['decay']): number {
  if (decay) return 0.5 ** (Math.max(0, decay.now - value) / decay.halfLife);
  return Math.log1p(Math.max(0, value)) / LIFT_DIVISOR;
}

const clamp = (factor: number): number => Math.min(Math.max(factor, LEAST_FACTOR), MOST_FACTOR);

/** A negative weight divides by what the positive one would multiply by, so the factor stays above zero. */
function factorOf({ weight, decay }: Boost, values: DocValues, document: number): number {
  const value = values.valueAt(values.extremeOf(document, true)) as number | undefined;
  if (value === undefined) return 1;
  const factor = clamp(1 + Math.abs(weight) * liftOf(value, decay));
  return weight < 0 ? 1 / factor : factor;
}

function* computeFactors(segment: Segment, boosts: readonly Boost[]): Steps<Float32Array> {
  const values: DocValues[] = [];
  for (const { field } of boosts) {
    values.push(yield* segment.records.values(field));
    yield;
  }
  const factors = new Float32Array(segment.count);
  const step = values.every(({ isSingleValued }) => isSingleValued) ? DOCUMENTS_PER_STEP : LISTS_PER_STEP;
  yield* inSteps(0, factors.length, step, (start, end) => fillFactors(factors, start, end, boosts, values));
  return factors;
}

function fillFactors(
  factors: Float32Array,
  start: number,
  end: number,
  boosts: readonly Boost[],
  values: DocValues[],
): void {
  for (let document = start; document < end; document++) {
    let product = 1;
    for (let at = 0; at < boosts.length; at++) product *= factorOf(boosts[at], values[at], document);
    factors[document] = clamp(product);
  }
}

const caches = new WeakMap<Segment, RecentlyUsed<Float32Array>>();

/** A segment's values never change, so its factors hold for as long as it lives. */
function* cachedFactors(segment: Segment, boosts: readonly Boost[], key: string): Steps<Float32Array> {
  const cache = caches.get(segment) ?? new RecentlyUsed<Float32Array>(CACHED_BOOSTS);
  caches.set(segment, cache);
  const steps = computeFactors(segment, boosts);
  // Another search may finish the same factors during a pause.
  for (;;) {
    const known = cache.get(key);
    if (known) return known;
    const step = steps.next();
    if (step.done) return cache.add(key, step.value);
    yield;
  }
}

/** Undefined if nothing multiplies the scores. They must not be changed. */
export function* factorsOf(
  { views }: Snapshot,
  request: Pick<SearchRequest, 'boosts' | 'preferred'>,
): Steps<Factors | undefined> {
  if (request.boosts.length + request.preferred.length === 0) return undefined;
  const key = JSON.stringify(request.boosts);
  const boosts: Float32Array[] | undefined = request.boosts.length > 0 ? [] : undefined;
  for (const { segment } of views) boosts?.push(yield* cachedFactors(segment, request.boosts, key));
  const preferences: Preference[] = [];
  for (const { filter, factor } of request.preferred) {
    const masks: Bitmap[] = [];
    for (const { segment, live } of views) {
      masks.push(yield* evaluate(filter, segment, live));
      yield;
    }
    preferences.push({ masks, factor });
  }
  return { boosts, preferences };
}
