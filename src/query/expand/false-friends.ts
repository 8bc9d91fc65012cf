// The engines reach words by their letters alone. These rules drop those that only look like the query word.

import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import { withinEdits } from '../../analysis/spelling.js';
import { pointsOf } from '../../analysis/unicode.js';
import type { Expansion } from '../../engine/engine.js';
import { ExpansionAt } from '../../engine/engine.js';
import { addsEnding, isForm } from './forms.js';
import type { Lookup } from './lookup.js';
import { isMidWord, isUnfinished } from './lookup.js';
import { LEFT_OUT } from './match-list.js';
import type { WordSource } from './word-source.js';
import { holdersOf, isInside, isItself } from './word-source.js';

/** Words that share no more than this may well be unrelated, as `lamp` and `lamb` are. */
const DOUBTFUL_SHARED = 4;
/** A word of up to this length is in many others by chance. */
const SHORT_WORD = 5;
/** A short word is a word in its own right from this many documents on. */
const LEAST_HOLDERS = 3;
/** It drowns where other words bring this many times its own documents. */
const DROWNING = 3;

/** `keybord` starts like `keyboard`, but no ending tells them apart. */
function isMisspelling(word: string, other: string): boolean {
  return !other.startsWith(word.slice(0, -1)) && withinEdits(pointsOf(word), pointsOf(other), 1);
}

function isTrueFriend({ word, length, reach, corrects }: Lookup, other: string): boolean {
  if (!(reach & Reach.forms)) return false;
  if (other.startsWith(word)) return length < MIN_FRAGMENT ? isForm(word, other) : addsEnding(word, other);
  return isForm(word, other) && (corrects || !isMisspelling(word, other));
}

/** Marks them as left out. There is a similarity for each record. */
export function leaveOutFalseFriends(
  lookup: Lookup,
  expansion: Expansion,
  source: WordSource,
  similarities: number[],
): void {
  const { length } = lookup;
  const holders = holdersOf(expansion, length);
  const drownsIn = (others: number): boolean =>
    length <= SHORT_WORD && holders.itself >= LEAST_HOLDERS && others > DROWNING * holders.itself;
  const dropsInside = drownsIn(holders.inside);
  const doubtsLonger = !isUnfinished(lookup) && (length < MIN_FRAGMENT || drownsIn(holders.longer));
  const mayBeTypo = holders.itself === 0 && !lookup.corrects;

  const doubtful: number[] = [];
  for (let at = 0; at < expansion.length; at += ExpansionAt.size) {
    const shared = expansion[at + ExpansionAt.shared];
    if (isInside(expansion, at)) {
      if (dropsInside) similarities[at / ExpansionAt.size] = LEFT_OUT;
    } else if (shared < length ? shared <= DOUBTFUL_SHARED || mayBeTypo : doubtsLonger && !isItself(expansion, at)) {
      doubtful.push(at);
    }
  }
  // What only starts other words has no forms of its own.
  const texts = isMidWord(lookup, holders) ? undefined : source.textsAt(expansion, doubtful);
  // Most words are in many segments.
  const verdicts = new Map<string, boolean>();
  for (let which = 0; which < doubtful.length; which++) {
    let isKept = texts !== undefined && verdicts.get(texts[which]);
    if (texts && isKept === undefined) {
      isKept = isTrueFriend(lookup, texts[which]);
      verdicts.set(texts[which], isKept);
    }
    if (!isKept) similarities[doubtful[which] / ExpansionAt.size] = LEFT_OUT;
  }
}
