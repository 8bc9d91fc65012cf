// A query's clauses and edges, with what the index has for each word.

import { Role, type Word } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import { CONJUNCTIONS, MOST_SPLIT_CLAUSES, splitEdge } from '../parse/edges.js';
import type { Edge, QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { isCode } from '../words/sought-word.js';
import type { Languages } from './languages.js';
import { MOST_SPLITS } from './splits.js';
import { WEIGHTS } from './weights.js';
import type { WordMatch } from './word-match.js';

/** In a longer query, only the words that the index lacks are split. */
const SHORT_QUERY = 4;

/** An edge whose words the index has. */
export interface FoundEdge {
  readonly edge: Edge;
  /** One for each word. */
  readonly matches: readonly WordMatch[];
}

export interface WordGraph {
  readonly tree: QueryTree;
  /** By clause. */
  readonly matches: readonly WordMatch[];
  /** Those of the query's text, and then the splits of its words. */
  readonly edges: readonly FoundEdge[];
  /** The spelling words of the query that the index lacks. */
  readonly absentSpellings: readonly Word[];
  readonly excluded: readonly (readonly WordMatch[])[];
  readonly phrases: readonly (readonly WordMatch[])[];
  readonly languages: Languages;
  /** Whether the whole query may be a misspelt name. */
  readonly editsName: boolean;
  /** Whether some name starts with just the letters of a corrected clause, as "New York" does with `newyork`. */
  startsName(clause: number): boolean;
}

/** A conjunction of one letter, such as the `e` of `vitamin e oil`, stands for `&` only in its own language. */
function letterFor({ share, from }: Edge, { clauses }: QueryTree): string | undefined {
  const text = share === 0 && from < clauses.length ? clauses[from].word.text : '';
  return text.length === 1 && CONJUNCTIONS.has(text) ? text : undefined;
}

const isForeign = (letter: string, languages: Languages): boolean =>
  languages.isLiveFunctionWord('the') && (letter === 'i' || !languages.isLiveFunctionWord(letter));

/** A hybrid hit under `minSimilarity` needs a word that is no function word. */
export const needsEvidence = ({ mode, nearness }: SearchRequest): boolean =>
  mode === 'hybrid' && nearness.least > Number.NEGATIVE_INFINITY;

export const needsLiveLanguages = (tree: QueryTree, request: SearchRequest): boolean =>
  needsEvidence(request) || (request.matchAll && tree.edges.some((edge) => letterFor(edge, tree) !== undefined));

function addSplits({ clauses }: QueryTree, at: number, match: WordMatch, edges: FoundEdge[]): void {
  const isShort = clauses.length <= SHORT_QUERY;
  const isKnownWord = match.isKnown && !isCode(clauses[at].word.text);
  if (clauses.length > MOST_SPLIT_CLAUSES || (isKnownWord && !isShort)) return;
  const share = isKnownWord ? WEIGHTS.joined : WEIGHTS.split;
  for (let which = 0; which < match.splits.length && (isShort || which < MOST_SPLITS); which++) {
    const matches = match.splits[which];
    const parts: string[] = [];
    while (parts.length < matches.length) parts.push(matches[parts.length].meant);
    edges.push({ edge: splitEdge(parts, clauses[at], at, share, false), matches });
  }
}

/** `all` has a match for each word of the clauses, the edges, the exclusions and the phrases, in order. */
export function graphOf(
  tree: QueryTree,
  all: readonly WordMatch[],
  languages: Languages,
  editsName: boolean,
  startsName: WordGraph['startsName'],
): WordGraph {
  const { clauses } = tree;
  const matches = all.slice(0, clauses.length);
  const edges: FoundEdge[] = [];
  const absentSpellings: Word[] = [];
  let next = clauses.length;
  for (let at = 0; at < tree.edges.length; at++) {
    const edge = tree.edges[at];
    const first = next;
    let isMet = true;
    for (; next < first + edge.words.length; next++) isMet &&= !all[next].matched.isEmpty;
    if (edge.words[0].role === Role.spelling) {
      if (!isMet) absentSpellings.push(edge.words[0]);
      // Accents add to a score only where the index has the word in other spellings too.
      isMet &&= edge.from < edge.to && all[first].documents < matches[edge.from].documents;
    }
    const letter = isMet ? letterFor(edge, tree) : undefined;
    if (isMet && !(letter && isForeign(letter, languages))) edges.push({ edge, matches: all.slice(first, next) });
  }
  for (let at = 0; at < clauses.length; at++)
    if (matches[at].splits.length > 0) addSplits(tree, at, matches[at], edges);
  if (next === all.length)
    return { tree, matches, edges, absentSpellings, excluded: NONE, phrases: NONE, languages, editsName, startsName };
  const excluded = tree.excluded.map((phrase) => phrase.map(() => all[next++]));
  // The last word of a phrase may be unfinished, as its clause knows.
  const matchOf = (word: Word, literal: WordMatch): WordMatch =>
    matches[clauses.findIndex((clause) => clause.word === word)] ?? literal;
  const phrases = tree.phrases.map((phrase) => phrase.map((word) => matchOf(word, all[next++])));
  return { tree, matches, edges, absentSpellings, excluded, phrases, languages, editsName, startsName };
}

/** Whether the index has anything that meets a clause. */
export const isMet = ({ matches, edges }: WordGraph, clause: number): boolean =>
  !matches[clause].matched.isEmpty || edges.some(({ edge }) => edge.from <= clause && clause < edge.to);
