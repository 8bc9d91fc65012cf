// Finds the stretches of a query that have synonyms.
import { withinEdits } from '../../analysis/spelling.js';
import { Role, type Word } from '../../analysis/text-words.js';
import { pointsOf } from '../../analysis/unicode.js';
import { sharedStart } from '../../platform/shared-start.js';
import type { Tolerance } from '../../schema/settings.js';
import { isCommonWord } from '../words/common-words.js';
import { addsEnding } from '../words/forms.js';
import { Language } from '../words/function-words.js';
import { inflectionsOf } from '../words/inflections.js';
import type { SynonymTable, Wording } from './synonym-table.js';

/** How many words of synonyms one query takes. With its own, they keep its terms within the engines' limit. */
const MOST_WORDS = 512;
/** In a longer query, only an entry's own words call for it. */
const MOST_LOOSE_WORDS = 16;
/** An unfinished word calls for an entry from so many letters, if they are this share of the entry's word. */
const [LEAST_STARTED, STARTED_SHARE] = [3, 0.6];
const LEAST_MISSPELT = 5;
const SHORTEST_STEM = 4;

/** A stretch of the query, and one thing that it may stand for. */
export interface FoundSynonym extends Wording {
  readonly start: number;
  readonly end: number;
  /** Whether the stretch is one edit from the words that call for it. */
  readonly isMisspelt: boolean;
}

type Call = Pick<FoundSynonym, 'start' | 'end' | 'isMisspelt'> & { readonly key: string };

/** Stricter than what a word matches, since a wrong guess brings in other words altogether. */
function isFormOf(word: string, other: string): boolean {
  const stem = word.slice(0, sharedStart(word, other));
  if (/^[\u0370-\u052f]/.test(word))
    return stem.length >= SHORTEST_STEM && [word, other].every((form) => form === stem || addsEnding(stem, form));
  const inflects = (one: string, two: string): boolean =>
    inflectionsOf(one, Language.any).includes(two) ||
    (two.length >= SHORTEST_STEM && one === `${two}n` && two.endsWith('e'));
  return stem.length > 1 && (inflects(word, other) || inflects(other, word));
}

/** The keys that differ from the typed one in its last word, and whether by a misspelling. */
function* keysNear(
  typed: string,
  word: string,
  isOpen: boolean,
  table: SynonymTable,
  tolerate: Tolerance,
): Generator<[string, boolean]> {
  const before = typed.slice(0, -word.length);
  const mayBeMisspelt = tolerate.typos && word.length >= LEAST_MISSPELT && !/\d/.test(word) && !isCommonWord(word);
  const irregular = tolerate.forms ? inflectionsOf(word, Language.english) : [];
  for (const form of irregular) if (table.has(before + form)) yield [before + form, false];
  for (const key of table.keysStartingLike(typed)) {
    if (
      Math.abs(key.length - typed.length) > word.length + 1 ||
      !key.startsWith(before) ||
      key.includes(' ', before.length)
    )
      continue;
    const other = key.slice(before.length);
    const isStarted =
      isOpen && word.length >= Math.max(LEAST_STARTED, STARTED_SHARE * other.length) && other.startsWith(word);
    const isClose =
      Math.abs(other.length - word.length) <= 4 && (other[2] === word[2] || Math.min(other.length, word.length) <= 3);
    if (isStarted || (tolerate.forms && isClose && isFormOf(word, other))) yield [key, false];
    else if (
      mayBeMisspelt &&
      Math.abs(other.length - word.length) <= 1 &&
      withinEdits(pointsOf(word), pointsOf(other), 1)
    )
      yield [key, true];
  }
}

function* callsIn(
  placed: readonly Word[],
  extra: readonly Word[],
  table: SynonymTable,
  openEnd: number,
  tolerate: Tolerance,
): Generator<Call> {
  for (const [first, { start }] of placed.entries()) {
    let typed = '';
    for (let last = first; last < placed.length && typed.length < table.longestKey; last++) {
      const { text, role, end } = placed[last];
      typed = last === first ? text : `${typed} ${text}`;
      if (table.has(typed)) yield { key: typed, start, end, isMisspelt: false };
      else if (role === Role.word && placed.length <= MOST_LOOSE_WORDS)
        for (const [key, isMisspelt] of keysNear(typed, text, end === openEnd, table, tolerate))
          yield { key, start, end, isMisspelt };
    }
  }
  for (const { text, role, start, end } of extra)
    if (role === Role.joined && table.has(text)) yield { key: text, start, end, isMisspelt: false };
}

/** `extra` has the analyser's own extra words, so that `wi-fi` has the synonyms of `wifi`. An unfinished word ends at `openEnd`. */
export function findSynonyms(
  placed: readonly Word[],
  extra: readonly Word[],
  table: SynonymTable,
  openEnd: number,
  tolerate: Tolerance,
): FoundSynonym[] {
  const found = new Map<string, FoundSynonym>();
  let wordCount = 0;
  for (const { key, start, end, isMisspelt } of callsIn(placed, extra, table, openEnd, tolerate)) {
    const typed = placed.filter((word) => word.start >= start && word.end <= end);
    const typedLetters = typed.map(({ text }) => text).join('');
    for (const { words, isJoined } of table.wordingsFor(key)) {
      const texts = words.map(({ text }) => text);
      // Its letters are the typed ones, which the query has already, both apart and joined.
      if (typed.length > 1 && texts.join('') === typedLetters && (isJoined || words.length === typed.length)) continue;
      wordCount += words.length;
      if (wordCount > MOST_WORDS) return [...found.values()];
      const placedThere = words.map((word) => ({ ...word, start, end }));
      found.set(`${start} ${end} ${texts}`, { words: placedThere, isJoined, start, end, isMisspelt });
    }
  }
  return [...found.values()];
}
