import { Anchor } from '../../analysis/constants.js';
import type { Profile } from '../../analysis/profile.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import { WEIGHTS } from './weights.js';

/** Early grams count for more: the start of a word carries its meaning, and the end its grammar. */
export function gramWeight(end: number): number {
  return 1 / (1 + end * WEIGHTS.gramDecay);
}

/**
 * The share of a query word's features that another word has: the grams of `^word$`, and the word as a whole. The
 * other word holds the first `shared` of its `length` code points, with the anchors given.
 */
function shareOfFeatures({ ngrams }: Profile, length: number, shared: number, anchors: number): number {
  if (anchors === (Anchor.start | Anchor.end)) return FULL_SIMILARITY;
  const first = anchors & Anchor.start ? 0 : 1;
  const last = anchors & Anchor.end ? length + 1 : shared;
  let total = 0;
  let held = 0;
  for (const [size, weight] of ngrams) {
    total += weight * gramWeight(length + 1);
    for (let end = size - 1; end <= length + 1; end++) {
      total += weight * gramWeight(end);
      if (end - size + 1 >= first && end <= last) held += weight * gramWeight(end);
    }
  }
  return Math.max(1, Math.round(Math.min(held / total, WEIGHTS.nearCeiling) * FULL_SIMILARITY));
}

/** There are few cases, and a query meets the same ones again and again. */
const similarities = new WeakMap<Profile, number[][]>();

export function similarity(profile: Profile, length: number, shared: number, anchors: number): number {
  const byLength = similarities.get(profile) ?? (similarities.set(profile, []).get(profile) as number[][]);
  byLength[length] ??= new Array(4 * (length + 1)).fill(0);
  byLength[length][4 * shared + anchors] ||= shareOfFeatures(profile, length, shared, anchors);
  return byLength[length][4 * shared + anchors];
}
