// The one step of correction: which words of the index a query word may be a misspelling of.

import { Anchor, RowAt } from '../../analysis/constants.js';
import { respell, withinEdits } from '../../analysis/spelling.js';
import { pointsOf } from '../../analysis/unicode.js';
import type { Answers } from '../../engine/lookup.js';
import { NONE } from '../../platform/none.js';
import type { Asked } from '../words/probes.js';
import { differsByDoubling, isFumbled, isLikelySlip } from '../words/slips.js';
import type { SoughtWord } from '../words/sought-word.js';
import type { FamilyCounts } from './family.js';

const MOST_EDITS = 5;
/** A report under `where` names the first of them that a document there has. */
const MOST_NAMED_COMPLETIONS = 8;

/** A word of the index, apart from the answer that gave it. */
export interface NearWord {
  readonly word: string;
  readonly id: number;
  readonly documents: number;
  readonly occurrences: number;
  readonly holders: number;
  /** Whether all of it is near, and not only its start. */
  readonly isWhole: boolean;
}

export const nearWordAt = (answers: Answers, row: number): NearWord => ({
  word: answers.textOf(row),
  id: answers.numbers[row + RowAt.id],
  documents: answers.numbers[row + RowAt.documents],
  occurrences: answers.numbers[row + RowAt.occurrences],
  holders: answers.numbers[row + RowAt.holders],
  isWhole: answers.numbers[row + RowAt.anchors] === Anchor.both,
});

const byHolders = (a: NearWord, b: NearWord): number => b.holders - a.holders || (a.word < b.word ? -1 : 1);

/** Those of a probe that are in at least so many documents, commonest first. */
export function nearWordsOf(answers: Answers, probe: number, least = 0): NearWord[] {
  const words: NearWord[] = [];
  for (let row = answers.firstRow(probe), end = answers.endRow(probe); row < end; row += RowAt.size)
    if (answers.numbers[row + RowAt.holders] >= least) words.push(nearWordAt(answers, row));
  return words.length > 1 ? words.sort(byHolders) : words;
}

/** Up to this length, so many words are one edit away that only a likely slip counts. */
export const SHORT_WORD = 4;

const mayBeMeant = (typed: string, meant: string): boolean => typed.length > SHORT_WORD || isLikelySlip(typed, meant);

/** Whether a row that is one edit from an unfinished word, or starts so, is near enough. */
export function isNearStart(typed: string, answers: Answers, row: number): boolean {
  if (answers.numbers[row + RowAt.anchors] === Anchor.both) return mayBeMeant(typed, answers.textOf(row));
  const meant = answers.textOf(row);
  if (typed.length > SHORT_WORD && typed[0] === meant[0]) return true;
  return isFumbled(typed, meant);
}

/** Thousands of words may start one edit away. This gives the whole ones, or else the commonest of the others. */
function likeliestOf(word: string, answers: Answers, probe: number): NearWord[] {
  const whole: NearWord[] = [];
  const completions: NearWord[] = [];
  for (let row = answers.firstRow(probe), end = answers.endRow(probe), least = 0; row < end; row += RowAt.size) {
    if (!isNearStart(word, answers, row)) continue;
    if (answers.numbers[row + RowAt.anchors] === Anchor.both) whole.push(nearWordAt(answers, row));
    else if (answers.numbers[row + RowAt.holders] >= least) completions.push(nearWordAt(answers, row));
    if (completions.length < 8 * MOST_NAMED_COMPLETIONS) continue;
    completions.sort(byHolders).length = MOST_NAMED_COMPLETIONS;
    least = completions[MOST_NAMED_COMPLETIONS - 1].holders;
  }
  return whole.length > 0 ? whole.sort(byHolders) : completions.sort(byHolders).slice(0, MOST_NAMED_COMPLETIONS);
}

/** A word that does not sound just the same must also share most letters, or random strings would find words. */
function isPlausible(typed: string, meant: string): boolean {
  const edits = Math.min(Math.max(2, Math.floor(typed.length / 3)), MOST_EDITS);
  return withinEdits(pointsOf(typed), pointsOf(meant), edits) || respell(typed) === respell(meant);
}

/** The words nearest to one, commonest first. */
export function nearestWords(word: string, answers: Answers, oneEdit: number, further: number): NearWord[] {
  const close = nearWordsOf(answers, oneEdit).filter((near) => mayBeMeant(word, near.word));
  return close.length > 0 ? close : nearWordsOf(answers, further).filter((near) => isPlausible(word, near.word));
}

/** How many times commoner a neighbour must be to cast doubt on a word. The shorter the word, the more neighbours it has. */
function doubtingRatio(length: number, documents: number): number {
  if (length <= 5) return 10 * documents;
  return documents === 1 ? 2 : 20;
}

/** `runing` may be a form of `rune`, and is likelier `running`. */
export const doubledNeighbours = ({ word }: SoughtWord, asked: Asked, answers: Answers): NearWord[] =>
  nearWordsOf(answers, asked.oneEdit).filter((near) => differsByDoubling(word, near.word));

/** Commonest first. For an unfinished word, they may only start one edit away. */
export function correctionsOf(
  { word, length }: SoughtWord,
  asked: Asked,
  answers: Answers,
  counts: FamilyCounts,
  isKnown: boolean,
): readonly NearWord[] {
  if (!isKnown) {
    const misspelt = likeliestOf(word, answers, asked.misspelt);
    return misspelt.length > 0 ? misspelt : nearestWords(word, answers, asked.oneEdit, asked.further);
  }
  if (counts.itself === 0 || answers.firstRow(asked.oneEdit) === answers.endRow(asked.oneEdit)) return NONE;
  const documents = counts.itself + counts.longer;
  // A word with another ending is a form, and is found as one.
  const stem = word.slice(0, -1);
  const commoner = nearWordsOf(answers, asked.oneEdit, documents * doubtingRatio(length, documents));
  return commoner.filter((near) => !near.word.startsWith(stem));
}
