// Which of some candidates a probe reaches, where no engine has the words. Each is tested as a segment would.
import { Anchor, Reach } from '../../analysis/constants.js';
import type { Hasher } from '../../analysis/crc.js';
import { Letters, type NameKey, nameWorth } from '../../analysis/name-match.js';
import { nearTest } from '../../analysis/near-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import { KeyedWord } from '../../analysis/word-keys.js';
import { type Overlap, overlapOf } from '../../analysis/word-match.js';
import type { Probe } from '../../engine/lookup.js';
import { toByteString } from '../../platform/bytes.js';

export interface ReachedWord extends Overlap {
  readonly word: string;
}

export interface Candidate {
  readonly word: string;
  readonly bytes: string;
}

const walkedTo = (word: string, isEqual: boolean, shared = 0): ReachedWord => ({
  word,
  shared,
  anchors: Anchor.start | (isEqual ? Anchor.end : 0),
});

/** Every stretch of the word that some split could have. */
export function partsOf({ word, shortestPart, mostParts }: Probe): ReachedWord[] {
  const points = [...word];
  const parts: ReachedWord[] = [];
  const isEdge = (at: number): boolean => at === 0 || at === points.length;
  const cuts = [...points.keys(), points.length].filter(
    (at) => isEdge(at) || Math.min(at, points.length - at) >= shortestPart,
  );
  for (const start of cuts) {
    for (const end of cuts.filter((at) => at - start >= shortestPart && at - start < points.length))
      if (mostParts > 2 || isEdge(start) || isEdge(end))
        parts.push(walkedTo(points.slice(start, end).join(''), true, start));
  }
  return parts;
}

/** A word is misspelt in the ways that a name of one word is. */
function misspeltAs(text: string, reach: number, candidates: readonly Candidate[]): ReachedWord[] {
  const levels = { whole: 1, respacedWhole: 1, start: 0, unfinished: 0, respacedShare: 1, coverageShare: 0 };
  const whole: NameKey = { text, allowsEdit: true, fields: null, ...levels };
  const open = { ...whole, unfinished: reach & Reach.completions ? 1 : 0 };
  const typed = new Letters([text]);
  return candidates.flatMap(({ word }) => {
    const letters = new Letters([word]);
    return nameWorth(open, typed, letters) > 0 ? [walkedTo(word, nameWorth(whole, typed, letters) > 0)] : [];
  });
}

function overlapping(word: string, reach: number, candidates: readonly Candidate[], hash: Hasher): ReachedWord[] {
  const bytes = toByteString(word);
  // Any match holds the word's first three bytes, which rules out most candidates cheaply.
  const others = candidates.filter((other) => other.word !== word && other.bytes.includes(bytes.slice(0, 3)));
  return [{ word, bytes }, ...others].flatMap((other) => {
    const overlap = overlapOf(bytes, other.bytes, reach);
    const isFound = overlap && (overlap.anchors & Anchor.start || new KeyedWord(other.bytes, hash).isFiled);
    return isFound ? [{ word: other.word, ...overlap }] : [];
  });
}

const holding = (text: string, candidates: readonly Candidate[]): ReachedWord[] =>
  candidates.flatMap(({ word }) => (word.includes(text, 1) ? { word, shared: lengthOf(text), anchors: 0 } : []));

/** For any reach but `parts` and `run`. The word itself is always among those that it overlaps. */
export function reachedAmong(
  word: string,
  reach: number,
  candidates: readonly Candidate[],
  hash: Hasher,
): ReachedWord[] {
  if (reach === Reach.anywhere) return holding(word, candidates);
  if (reach & Reach.misspelt) return misspeltAs(word, reach, candidates);
  if (reach < Reach.oneEdit) return overlapping(word, reach, candidates, hash);
  const isNear = nearTest(new KeyedWord(toByteString(word), hash), reach);
  return candidates.filter(({ bytes }) => isNear(bytes)).map((near) => walkedTo(near.word, true));
}
