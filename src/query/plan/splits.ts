// A word that was typed as one may stand in the text as several: `icecream`, or a phone number.

import { RowAt } from '../../analysis/constants.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Answers } from '../../engine/lookup.js';
import { NONE } from '../../platform/none.js';
import { splitCode } from '../parse/joined-words.js';
import { isCommonWord } from '../words/common-words.js';
import { isListedFunctionWord } from '../words/function-words.js';
import { type Asked, SPLIT_RULES, type SplitRule } from '../words/probes.js';
import { hasDigit, type SoughtWord } from '../words/sought-word.js';
import { type NearWord, nearWordAt } from './corrections.js';

export const MOST_SPLITS = 3;
/** How many ways to start are followed at once. */
const MOST_OPEN = 16;

export type Split = readonly NearWord[];

function shortestOf(parts: Split): number {
  let shortest = parts[0].word.length;
  for (let at = 1; at < parts.length; at++) shortest = Math.min(shortest, parts[at].word.length);
  return shortest;
}

/** The first parts of a split, as the last of them and those before. */
interface Beginning {
  readonly row: number;
  readonly end: number;
  readonly before: Beginning | undefined;
}

function splitOf(answers: Answers, last: Beginning): Split {
  const parts: NearWord[] = [];
  for (let part: Beginning | undefined = last; part; part = part.before) parts.push(nearWordAt(answers, part.row));
  return parts.reverse();
}

/** Adds each way to go on from a beginning by one part, longest first. Only a first part may be one digit. */
function addLonger(before: Beginning | undefined, answers: Answers, probe: number, longer: Beginning[]): void {
  const from = before ? before.end : 0;
  // The rows of one start come in the order of their bytes, and so shortest first.
  for (let row = answers.endRow(probe) - RowAt.size, first = answers.firstRow(probe); row >= first; row -= RowAt.size) {
    if (answers.numbers[row + RowAt.shared] !== from) continue;
    const length = lengthOf(answers.textOf(row));
    if (from === 0 || length > 1) longer.push({ row, end: from + length, before });
  }
}

/** The splits into the fewest words, but for a number, whose groups may be anyhow. */
function findSplits(length: number, answers: Answers, probe: number, rule: SplitRule): readonly Split[] {
  const isNumber = rule === SPLIT_RULES.number;
  const done: Split[] = [];
  let open: Beginning[] = [];
  addLonger(undefined, answers, probe, open);
  for (let count = 2; count <= rule.mostParts && open.length > 0 && (isNumber || done.length === 0); count++) {
    const longer: Beginning[] = [];
    for (let at = 0; at < Math.min(open.length, MOST_OPEN); at++) addLonger(open[at], answers, probe, longer);
    open = [];
    for (let at = 0; at < longer.length; at++) {
      if (longer[at].end === length) done.push(splitOf(answers, longer[at]));
      else open.push(longer[at]);
    }
  }
  if (done.length < 2) return done;
  return done.sort((a, b) => shortestOf(b) - shortestOf(a)).slice(0, isNumber ? MOST_OPEN : MOST_SPLITS);
}

const hasNoFunctionWord = (parts: Split): boolean =>
  !isListedFunctionWord(parts[0].word) && !isListedFunctionWord(parts[1].word);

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
    return splits.length > 0 ? splits.filter(hasNoFunctionWord) : NONE;
  }
  if (!hasDigit(word)) return isKnown ? NONE : findSplits(length, answers, asked.unknownParts, SPLIT_RULES.unknown);
  // The query has the split into thousands already.
  const thousands = splitCode(word)?.join();
  const splits = findSplits(length, answers, asked.unknownParts, SPLIT_RULES.number);
  return splits.filter((parts) => parts.map((part) => part.word).join() !== thousands);
}

const SHORTEST_COMPOUND = 8;

/** The two nouns of a German compound, which a text may have apart. English words are left alone. */
export function compoundsOf({ length }: SoughtWord, asked: Asked, answers: Answers, splits: readonly Split[]): Split[] {
  const linked = asked.linked.flatMap(([position, probe]) =>
    findSplits(length - 1, answers, probe, SPLIT_RULES.compound).filter(([head]) => head.word.length === position),
  );
  return [...(length >= SHORTEST_COMPOUND ? splits : NONE), ...linked].filter(
    (parts) =>
      parts.length === 2 &&
      shortestOf(parts) >= SPLIT_RULES.compound.shortestPart &&
      hasNoFunctionWord(parts) &&
      !parts.every(({ word }) => isCommonWord(word)),
  );
}

/** What only looks like a word at the end of another: `transferring`, `connections`, `wireless`. */
const SUFFIX =
  /^.?(?:ing|ed|er|est|ion|ant|ent|ally|ate|ation|ist|ism|ie|ive|ure|age|ance)s?$|^(?:less|able|ships?|hoods?|like|wards?|wise)$/;
const SHORTEST_TAIL = 4;

/** Whether it is two words run together, as `importerror` is. */
export function isIdentifier(
  { word, isCamelCase }: SoughtWord,
  asked: Asked,
  answers: Answers,
  splits: readonly Split[],
): boolean {
  if (isCamelCase) return true;
  for (
    let row = answers.firstRow(asked.knownParts), end = answers.endRow(asked.knownParts);
    row < end;
    row += RowAt.size
  ) {
    const head = answers.numbers[row + RowAt.textEnd] - answers.numbers[row + RowAt.textStart];
    // A shorter head is not taken for a form anyway.
    if (answers.numbers[row + RowAt.shared] > 0 || 2 * head < word.length || word.length - head < SHORTEST_TAIL)
      continue;
    const tail = word.slice(head);
    if (!SUFFIX.test(tail) && (splits.some((parts) => parts[1].word === tail) || isCommonWord(tail))) return true;
  }
  return false;
}
