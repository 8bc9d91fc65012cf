// A word that was typed as one may stand in the text as several: `icecream`, or a phone number.

import { RowAt } from '../../analysis/constants.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Answers } from '../../engine/lookup.js';
import { splitCode } from '../parse/joined-words.js';
import { isListedFunctionWord } from '../words/function-words.js';
import { type Asked, SPLIT_RULES, type SplitRule } from '../words/probes.js';
import { isCode, type SoughtWord } from '../words/sought-word.js';
import { type NearWord, nearWordAt } from './corrections.js';

export const MOST_SPLITS = 3;
/** How many ways to start are followed at once. */
const MOST_OPEN = 16;
const NONE: readonly never[] = [];

export type Split = readonly NearWord[];

const shortestOf = (parts: Split): number => Math.min(...parts.map(({ word }) => word.length));

/** Whether any of the parts ends where the word does. Most words have some first part, and no last. */
function hasLastPart(length: number, answers: Answers, probe: number): boolean {
  for (let row = answers.firstRow(probe), end = answers.endRow(probe); row < end; row += RowAt.size)
    if (answers.numbers[row + RowAt.shared] + lengthOf(answers.textOf(row)) === length) return true;
  return false;
}

/** By where they start, longest first. */
function partsOf(answers: Answers, probe: number): NearWord[][] {
  const parts: NearWord[][] = [];
  for (let row = answers.firstRow(probe), end = answers.endRow(probe); row < end; row += RowAt.size) {
    const start = answers.numbers[row + RowAt.shared];
    parts[start] = [...(parts[start] ?? []), nearWordAt(answers, row)].sort((a, b) => b.word.length - a.word.length);
  }
  return parts;
}

/** The splits into the fewest words, but for a number, whose groups may be anyhow. Only its first may be one digit. */
function findSplits(length: number, answers: Answers, probe: number, rule: SplitRule): readonly Split[] {
  if (!hasLastPart(length, answers, probe)) return NONE;
  const isNumber = rule === SPLIT_RULES.number;
  const parts = partsOf(answers, probe);
  const done: Split[] = [];
  let open = [{ split: NONE as Split, from: 0 }];
  for (let count = 1; count <= rule.mostParts && (isNumber || done.length === 0); count++) {
    const next: typeof open = [];
    for (const { split, from } of open) {
      for (const part of parts[from] ?? NONE) {
        const end = from + lengthOf(part.word);
        if (from > 0 && end - from < 2) continue;
        if (end === length) done.push([...split, part]);
        else next.push({ split: [...split, part], from: end });
      }
    }
    open = next.slice(0, MOST_OPEN);
  }
  return done.sort((a, b) => shortestOf(b) - shortestOf(a)).slice(0, isNumber ? MOST_OPEN : MOST_SPLITS);
}

/** `isHeld` says whether the index has the word itself, and `isKnown` whether it has some spelling or form of it. */
export function splitsOf(
  { word, length }: SoughtWord,
  asked: Asked,
  answers: Answers,
  isKnown: boolean,
  isHeld: boolean,
): readonly Split[] {
  if (isKnown && answers.firstRow(asked.unknownParts) === answers.endRow(asked.unknownParts)) {
    const splits = isHeld ? findSplits(length, answers, asked.knownParts, SPLIT_RULES.known) : NONE;
    // A word of the index is split only into two true words, so that `therapist` is not `the rapist`.
    return splits.length > 0 ? splits.filter((parts) => !parts.some((part) => isListedFunctionWord(part.word))) : NONE;
  }
  if (!isCode(word)) return isKnown ? NONE : findSplits(length, answers, asked.unknownParts, SPLIT_RULES.unknown);
  // The query has the split into thousands already.
  const thousands = splitCode(word)?.join();
  const splits = findSplits(length, answers, asked.unknownParts, SPLIT_RULES.number);
  return splits.filter((parts) => parts.map((part) => part.word).join() !== thousands);
}
