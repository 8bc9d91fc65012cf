import { toByteString } from '../platform/bytes.js';
import { HASHERS, nextPoint } from './crc.js';
import { PaperWords } from './paper-words.js';
import type { Profile } from './profile.js';

export interface FeatureCounts {
  /** Ascending. */
  readonly features: Uint32Array;
  readonly counts: Uint32Array;
}

/** Gives the feature and the weight of each gram of `^word$`. The word is a byte string. */
export function forEachGram(profile: Profile, word: string, visit: (feature: number, weight: number) => void): void {
  const hash = HASHERS[profile.hash];
  const wrapped = `^${word}$`;
  for (const [length, weight] of profile.ngrams) {
    let end = 0;
    for (let i = 0; i < length; i++) end = nextPoint(wrapped, end);
    for (let start = 0; end <= wrapped.length; start = nextPoint(wrapped, start), end = nextPoint(wrapped, end)) {
      visit(hash(wrapped.slice(start, end)) % profile.dimension, weight);
    }
  }
}

export function countFeatures(profile: Profile, text: string): FeatureCounts {
  const totals = new Map<number, number>();
  const add = (feature: number, weight: number): void => void totals.set(feature, (totals.get(feature) ?? 0) + weight);
  new PaperWords((word) => forEachGram(profile, toByteString(word), add)).split(text, 0, text.length);
  const features = new Uint32Array(totals.keys()).sort();
  return { features, counts: features.map((feature) => totals.get(feature) as number) };
}

/** ln(1 + count) from the basic operations alone, which round alike everywhere. Library logarithms do not. */
function computeLogCount(count: number): number {
  let mantissa = count + 1;
  let exponent = 0;
  for (; mantissa > 1.5; exponent++) mantissa /= 2;
  const ratio = (mantissa - 1) / (mantissa + 1);
  let series = 0;
  for (let odd = 23; odd >= 1; odd -= 2) series = series * (ratio * ratio) + 1 / odd;
  return exponent * Math.LN2 + 2 * ratio * series;
}

const SMALL_LOG_COUNTS = Float64Array.from({ length: 256 }, (_, count) => computeLogCount(count));

export function logCount(count: number): number {
  return count < SMALL_LOG_COUNTS.length ? SMALL_LOG_COUNTS[count] : computeLogCount(count);
}
