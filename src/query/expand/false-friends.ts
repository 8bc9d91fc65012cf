// The engines reach words by their letters alone. These rules drop those that only look like the query word.

import { Anchor, MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import { withinEdits } from '../../analysis/spelling.js';
import { pointsOf } from '../../analysis/unicode.js';
import type { Expansion } from '../../engine/engine.js';
import { ExpansionAt } from '../../engine/engine.js';
import { addsEnding, isForm } from './forms.js';
import type { Lookup } from './lookup.js';
import { isUnfinished } from './lookup.js';
import type { WordSource } from './word-source.js';
import { countHolders, isItself, positionsOf, startsWithAll } from './word-source.js';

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

/** The positions of the records to leave out. */
export function falseFriends(lookup: Lookup, expansion: Expansion, source: WordSource): Set<number> {
  const { length } = lookup;
  const isInside = (at: number): boolean => (expansion[at + ExpansionAt.anchors] & Anchor.start) === 0;
  const isLonger = (at: number): boolean => startsWithAll(expansion, at, length) && !isItself(expansion, at);
  const holders = countHolders(expansion, (at) => isItself(expansion, at));
  const drownsIn = (others: (at: number) => boolean): boolean =>
    length <= SHORT_WORD && holders >= LEAST_HOLDERS && countHolders(expansion, others) > DROWNING * holders;

  const doubtsLonger = !isUnfinished(lookup) && (length < MIN_FRAGMENT || drownsIn(isLonger));
  const mayBeTypo = holders === 0 && !lookup.corrects;
  const doubtful = positionsOf(expansion, (at) => {
    const shared = expansion[at + ExpansionAt.shared];
    return shared < length ? shared <= DOUBTFUL_SHARED || mayBeTypo : doubtsLonger && isLonger(at);
  });
  const dropped = new Set(drownsIn(isInside) ? positionsOf(expansion, isInside) : []);
  // What only starts other words has no forms of its own.
  if (isUnfinished(lookup) && holders === 0 && countHolders(expansion, isLonger) > 0) return new Set(doubtful);
  for (const [at, other] of source.textsAt(expansion, doubtful).entries())
    if (!isTrueFriend(lookup, other)) dropped.add(doubtful[at]);
  return dropped;
}
