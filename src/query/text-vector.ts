import { analyserOf } from '../analysis/analyser.js';
import { HASHERS } from '../analysis/crc.js';
import type { Profile } from '../analysis/profile.js';
import { isExtra, Role, type Word } from '../analysis/text-words.js';
import { lengthOf } from '../analysis/unicode.js';
import { saturate, scaleOf } from '../engine/scoring.js';
import { toByteString } from '../platform/bytes.js';
import { kindWeight } from './plan/parts.js';
import { gramWeight } from './plan/similarity.js';
import { WEIGHTS } from './plan/weights.js';

/** A word's features, each with its share of the word. The whole word starts with a space, so that no gram equals it. */
function featuresOf({ ngrams }: Profile, { text, role }: Word): [string, number][] {
  const points = role === Role.word ? ['^', ...text, '$'] : [];
  const features: [string, number][] = [[` ${text}`, 0]];
  for (const [size, weight] of ngrams) {
    features[0][1] += weight * gramWeight(points.length);
    for (let end = size; end <= points.length; end++)
      features.push([points.slice(end - size, end).join(''), weight * gramWeight(end - 1)]);
  }
  const total = features.reduce((sum, [, share]) => sum + share, 0);
  return features.map(([feature, share]) => [feature, share / total]);
}

/**
 * The `text` profile as a vector: grams, whole words and pairs of words. A document's values saturate and shrink with
 * its length. A query's hold the weights of its words, without the rarity that only an index knows.
 */
export function textVector(profile: Profile, text: string, asQuery: boolean): Map<number, number> {
  const values = new Map<number, number>();
  const add = (feature: string, queryWeight: number): void => {
    const bucket = HASHERS[profile.hash](toByteString(feature)) % profile.dimension;
    values.set(bucket, (values.get(bucket) ?? 0) + (asQuery ? queryWeight : 1));
  };
  let length = 0;
  let previous: { word: Word; weight: number } | undefined;
  for (const word of analyserOf(profile).wordsOf(text)) {
    if (asQuery && word.role === Role.part) continue;
    const weight = kindWeight(word.role, lengthOf(word.text));
    for (const [feature, share] of featuresOf(profile, word)) add(feature, weight * share);
    if (isExtra(word.role)) continue;
    if (word.role === Role.word && previous?.word.role === Role.word) {
      add(
        `${previous.word.text} ${word.text}`,
        (WEIGHTS.pair * Math.sqrt(weight * previous.weight)) / (WEIGHTS.saturation + 1),
      );
    }
    previous = { word, weight };
    length++;
  }
  const scale = scaleOf(length);
  if (!asQuery) for (const [bucket, count] of values) values.set(bucket, saturate(count, WEIGHTS.saturation) * scale);
  return values;
}
