// A word that was typed as one may stand in the text as several: `icecream`, `500ml`, `10000`, a phone number.

import { Reach } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { type Expansion, ExpansionAt } from '../../engine/engine.js';
import { LEAST_PHONE_DIGITS } from '../parse/joined-words.js';
import type { Alternative, Clause } from '../parse/query-tree.js';
import type { ExpandedWord } from './expand-word.js';
import { isListedFunctionWord } from './function-words.js';
import { WEIGHTS } from './weights.js';
import type { WordExpander } from './word-expander.js';
import type { WordSource } from './word-source.js';

const [LEAST_LETTERS, SHORTEST_KNOWN_PART] = [5, 3];
const [MOST_WORDS, MOST_GROUPS, MOST_SPLITS] = [3, 6, 3];
/** How many ways to start are followed at once. */
const MOST_OPEN = 16;
/** In a longer query, only the words that the index lacks are split, and none once there are too many words. */
const [SHORT_QUERY, LONGEST_QUERY] = [4, 64];

/** The lengths of the words of an expansion, longest first. */
function lengthsOf(expansion: Expansion): number[] {
  const lengths: number[] = [];
  for (let at = 0; at < expansion.length; at += ExpansionAt.size) {
    const length = expansion[at + ExpansionAt.length];
    if (!lengths.includes(length)) lengths.push(length);
  }
  return lengths.sort((a, b) => b - a);
}

const shortestOf = (parts: string[]): number => Math.min(...parts.map((part) => part.length));

/**
 * Splits into words of the index: the fewest, but for a number, whose groups may be anyhow. Only a number's first group
 * may be one character long. A word that the index has is split only in two.
 */
export function findSplits(word: string, isKnown: boolean, source: WordSource): string[][] {
  const points = Array.from(word);
  const isNumber = /^\d+$/.test(word);
  const shortestPart = isKnown ? SHORTEST_KNOWN_PART : 2;
  let open = [{ parts: [] as string[], from: 0 }];
  const done: string[][] = [];
  const mostParts = isNumber ? MOST_GROUPS : isKnown ? 2 : MOST_WORDS;
  for (let count = 1; count <= mostParts && open.length > 0 && (isNumber || done.length === 0); count++) {
    const reach = count === mostParts ? Reach.exact : Reach.beginnings;
    const next: typeof open = [];
    const expansions = source.expand(Array.from(open, ({ from }) => ({ word: points.slice(from).join(''), reach })));
    for (let which = 0; which < open.length; which++) {
      const { parts, from } = open[which];
      for (const length of lengthsOf(expansions[which])) {
        if (length === points.length || length < (isNumber && from === 0 ? 1 : shortestPart)) continue;
        const longer = parts.concat(points.slice(from, from + length).join(''));
        if (from + length === points.length) done.push(longer);
        else if (points.length - from - length >= shortestPart) next.push({ parts: longer, from: from + length });
      }
    }
    open = next.slice(0, MOST_OPEN);
  }
  return done.sort((a, b) => shortestOf(b) - shortestOf(a)).slice(0, isNumber ? MOST_OPEN : MOST_SPLITS);
}

function splitsOfCode(code: string, expander: WordExpander): string[][] {
  const runs = code.match(/\d+|\D+/g) as string[];
  if (runs.length > 1) return runs.length <= MOST_GROUPS ? [runs] : [];
  const found = code.length >= LEAST_PHONE_DIGITS ? expander.splitsOf(code, false) : [];
  const thousands = code.split(/(?=(?:\d{3})+$)/);
  return thousands.length > 1 && !found.some((parts) => parts.join() === thousands.join())
    ? [thousands, ...found]
    : found;
}

function splitsOfWord(
  { text }: Word,
  { isKnown, holders }: ExpandedWord,
  isShortQuery: boolean,
  expander: WordExpander,
): string[][] {
  if (text.length < LEAST_LETTERS) return [];
  if (!isKnown) return expander.splitsOf(text, false);
  if (!isShortQuery || holders === 0 || text.length < 2 * SHORTEST_KNOWN_PART) return [];
  // A word of the index is split only into two true words, so that `therapist` is not `the rapist`.
  const splits = expander.splitsOf(text, true);
  return splits.length > 0 ? splits.filter((parts) => !parts.some(isListedFunctionWord)) : splits;
}

/** The alternatives that split a clause's word, if there are any. `expanded` is what it matches as one word. */
export function splitAlternatives(
  clause: Clause,
  expanded: ExpandedWord,
  wordCount: number,
  expander: WordExpander,
): Alternative[] | undefined {
  const { word } = clause;
  if (word.role !== Role.word || clause.isQuoted || wordCount > LONGEST_QUERY) return undefined;
  const isCode = /\d/.test(word.text);
  const splits = isCode
    ? splitsOfCode(word.text, expander)
    : splitsOfWord(word, expanded, wordCount <= SHORT_QUERY, expander);
  if (splits.length === 0) return undefined;
  // This keeps the terms of the longest query within the engines' limit.
  const most = wordCount <= SHORT_QUERY ? splits.length : MOST_SPLITS;
  return Array.from(splits.slice(0, most), (parts) => ({
    words: Array.from(parts, (text) => ({ text, role: word.role, start: word.start, end: word.end })),
    isUnfinished: clause.isUnfinished && isCode && /\D/.test(word.text),
    weight: expanded.isKnown && !isCode ? WEIGHTS.joined : WEIGHTS.split,
  }));
}
