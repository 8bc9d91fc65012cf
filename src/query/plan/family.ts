// A word's family is what its letters reach: itself, its forms, its completions and the words that contain it. The
// engines go by letters alone, and these rules drop the words that only look like it.

import { Anchor, MIN_FRAGMENT, Reach, RowAt } from '../../analysis/constants.js';
import type { Profile } from '../../analysis/profile.js';
import { withinEdits } from '../../analysis/spelling.js';
import { pointsOf } from '../../analysis/unicode.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Answers } from '../../engine/lookup.js';
import { addsEnding, isForm } from '../words/forms.js';
import { isUnfinished, type SoughtWord } from '../words/sought-word.js';
import type { MatchList } from './match-list.js';
import { similarity } from './similarity.js';
import { WEIGHTS } from './weights.js';

/** Words that share no more than this may well be unrelated, as `lamp` and `lamb` are. */
const DOUBTFUL_SHARED = 4;
/** A word of up to this length is in many others by chance. */
const SHORT_WORD = 5;
/** A short word is a word in its own right from this many documents on. */
const LEAST_DOCUMENTS = 3;
/** It drowns where other words bring this many times its own documents. */
const DROWNING = 3;

/** How many documents have the words of a family. A document counts once for each word. */
export interface FamilyCounts {
  readonly itself: number;
  /** The other words that start with all of it. */
  readonly longer: number;
  /** The words that hold it elsewhere. */
  readonly inside: number;
}

export function countFamily(length: number, answers: Answers, probe: number): FamilyCounts {
  const { numbers } = answers;
  const counts = { itself: 0, longer: 0, inside: 0 };
  for (let row = answers.firstRow(probe), end = answers.endRow(probe); row < end; row += RowAt.size) {
    const anchors = numbers[row + RowAt.anchors];
    if (anchors === Anchor.both) counts.itself = numbers[row + RowAt.holders];
    else if (anchors !== Anchor.start) counts.inside += numbers[row + RowAt.holders];
    else if (numbers[row + RowAt.shared] === length) counts.longer += numbers[row + RowAt.holders];
  }
  return counts;
}

/** `keybord` starts like `keyboard`, but no ending tells them apart. */
function isMisspelling(word: string, other: string): boolean {
  return !other.startsWith(word.slice(0, -1)) && withinEdits(pointsOf(word), pointsOf(other), 1);
}

/** The one test of a word that starts alike. */
function isRelated({ word, length, reach, corrects }: SoughtWord, other: string, shared: number): boolean {
  if (!(reach & Reach.forms)) return false;
  if (shared === length) return length < MIN_FRAGMENT ? isForm(word, other) : addsEnding(word, other);
  return isForm(word, other) && (corrects || !isMisspelling(word, other));
}

/** `trust`, from 0 to 1, multiplies each similarity. A word that only starts like an identifier gets the least there is. */
export function addFamily(
  sought: SoughtWord,
  answers: Answers,
  probe: number,
  trust: number,
  profile: Profile,
  list: MatchList,
  isIdentifier = false,
): FamilyCounts {
  const { length } = sought;
  const { numbers } = answers;
  const counts = countFamily(length, answers, probe);
  const isOpen = isUnfinished(sought);
  const drownsAt =
    length <= SHORT_WORD && counts.itself >= LEAST_DOCUMENTS ? DROWNING * counts.itself : Number.MAX_VALUE;
  const doubtsLonger = !isOpen && (length < MIN_FRAGMENT || counts.longer > drownsAt);
  const doubtfulShared = counts.itself === 0 && !sought.corrects ? length : DOUBTFUL_SHARED;
  const mayRepeat = list.ids.length > 0;
  // Neighbours are mostly alike in what they share and where.
  let lastOverlap = -1;
  let lastSimilarity = 0;
  for (let row = answers.firstRow(probe), end = answers.endRow(probe); row < end; row += RowAt.size) {
    const shared = numbers[row + RowAt.shared];
    const anchors = numbers[row + RowAt.anchors];
    if (anchors === Anchor.start) {
      const isDoubtful = shared < length ? shared <= doubtfulShared : doubtsLonger;
      if (isDoubtful && !isRelated(sought, answers.textOf(row), shared)) continue;
    } else if (anchors !== Anchor.both && counts.inside > drownsAt) continue;
    if (shared * 4 + anchors !== lastOverlap) {
      lastOverlap = shared * 4 + anchors;
      // Any word that an unfinished one may become is nearly as good as the word itself.
      const completes = isOpen && anchors === Anchor.start && shared === length;
      const whole = completes ? WEIGHTS.nearCeiling * FULL_SIMILARITY : similarity(profile, length, shared, anchors);
      lastSimilarity = isIdentifier && shared < length - 1 ? 1 : Math.max(1, Math.round(whole * trust));
    }
    const isRun = numbers[row + RowAt.textStart] === numbers[row + RowAt.textEnd];
    if (isRun) list.addCompletions(answers, row, sought.word, lastSimilarity);
    else list.addRow(answers, row, lastSimilarity, mayRepeat);
  }
  return counts;
}
