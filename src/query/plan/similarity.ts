import { Anchor, MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Profile } from '../../analysis/profile.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import { WEIGHTS } from './weights.js';

/** Early grams count for more: the start of a word carries its meaning, and the end its grammar. */
export function gramWeight(end: number): number {
  return 1 / (1 + end * WEIGHTS.gramDecay);
}

/** By position, the weights of the grams that end before it. */
const WEIGHTS_BEFORE = new Float64Array(MAX_WORD_LENGTH + 3);
for (let end = 1; end < WEIGHTS_BEFORE.length; end++)
  WEIGHTS_BEFORE[end] = WEIGHTS_BEFORE[end - 1] + gramWeight(end - 1);

/** Of the grams that end from one position to another. */
function weightBetween(first: number, last: number): number {
  const end = Math.min(last + 1, WEIGHTS_BEFORE.length - 1);
  return WEIGHTS_BEFORE[end] - WEIGHTS_BEFORE[Math.min(first, end)];
}

/**
 * The share of a query word's features that another word has: the grams of `^word$`, and the word as a whole. The
 * other word holds the first `shared` of its `length` code points, with the anchors given.
 */
export function similarity({ ngrams }: Profile, length: number, shared: number, anchors: number): number {
  if (anchors === Anchor.both) return FULL_SIMILARITY;
  const first = anchors & Anchor.start ? 0 : 1;
  const last = anchors & Anchor.end ? length + 1 : shared;
  let total = 0;
  let held = 0;
  for (let at = 0; at < ngrams.length; at++) {
    const size = ngrams[at][0];
    const weight = ngrams[at][1];
    total += weight * (gramWeight(length + 1) + weightBetween(size - 1, length + 1));
    held += weight * weightBetween(first + size - 1, last);
  }
  return Math.max(1, Math.round(Math.min(held / total, WEIGHTS.nearCeiling) * FULL_SIMILARITY));
}
