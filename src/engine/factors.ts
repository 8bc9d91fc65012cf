// native/search/query.h is the twin of this file.
import { hasBit } from './bitmap.js';
import type { Factors } from './query.js';

/** Far enough from the ends of single precision that no score becomes zero or infinite. */
export const [LEAST_FACTOR, MOST_FACTOR] = [1e-9, 1e9];

export const clampFactor = (factor: number): number =>
  Math.fround(Math.min(Math.max(factor, LEAST_FACTOR), MOST_FACTOR));

/** `position` is that of the document's segment. */
export function factorOf(factors: Factors | undefined, position: number, document: number): number {
  if (!factors) return 1;
  const { boosts, preferences } = factors;
  let product = boosts ? boosts[position][document] : 1;
  for (let at = 0; at < preferences.length; at++)
    if (hasBit(preferences[at].masks[position], document)) product = clampFactor(product * preferences[at].factor);
  return product;
}

const greatestBoosts = new WeakMap<Float32Array, number>();

/** No document of the segment has a greater one. */
export function greatestFactor(factors: Factors | undefined, position: number): number {
  const boosts = factors?.boosts?.[position];
  const greatest = boosts ? (greatestBoosts.get(boosts) ?? boosts.reduce((a, b) => Math.max(a, b), 0)) : 1;
  if (boosts) greatestBoosts.set(boosts, greatest);
  return (factors?.preferences ?? []).reduce((most, { factor }) => clampFactor(most * Math.max(1, factor)), greatest);
}
