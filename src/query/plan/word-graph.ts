// A query's clauses and edges, with what the index has for each word.

import { Role, type Word } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import { CONJUNCTIONS, MOST_SPLIT_CLAUSES, splitEdge } from '../parse/edges.js';
import { type Code, covers, type Edge, edgeLike, holds, type ParsedText } from '../parse/parsed-text.js';
import type { SearchRequest } from '../request.js';
import { hasDigit } from '../words/sought-word.js';
import type { Languages } from './languages.js';
import { MOST_SPLITS } from './splits.js';
import { WEIGHTS } from './weights.js';
import type { WordMatch } from './word-match.js';

/** In a longer query, only the words that the index lacks are split. */
const SHORT_QUERY = 4;

/** A way to meet a clause: its own word, or an edge whose words the index has. */
export interface Way {
  readonly edge: Edge | undefined;
  /** One for each word. */
  readonly matches: readonly WordMatch[];
}

export interface FoundEdge extends Way {
  readonly edge: Edge;
}

export interface WordGraph {
  readonly parsed: ParsedText;
  /** By clause. */
  readonly matches: readonly WordMatch[];
  /** Those of the query's text, and then the splits of its words. */
  readonly edges: readonly FoundEdge[];
  /** Those of the query's text, and the flags that the index has. */
  readonly codes: readonly Code[];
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
function letterFor({ share, from }: Edge, { clauses }: ParsedText): string | undefined {
  const text = share === 0 && from < clauses.length ? clauses[from].word.text : '';
  return text.length === 1 && CONJUNCTIONS.has(text) ? text : undefined;
}

const isForeign = (letter: string, languages: Languages): boolean =>
  languages.isLiveFunctionWord('the') && (letter === 'i' || !languages.isLiveFunctionWord(letter));

/** A hybrid hit under `minSimilarity` needs a word that is no function word. */
export const needsEvidence = ({ mode, nearness }: SearchRequest): boolean =>
  mode === 'hybrid' && nearness.least > Number.NEGATIVE_INFINITY;

export const needsLiveLanguages = (parsed: ParsedText, request: SearchRequest): boolean =>
  needsEvidence(request) ||
  request.match === 'most' ||
  (request.match === 'all' && parsed.edges.some((edge) => letterFor(edge, parsed) !== undefined));

const wordsOf = (matches: readonly WordMatch[]): string[] => Array.from(matches, ({ meant }) => meant);

function addSplits({ clauses }: ParsedText, at: number, match: WordMatch, edges: FoundEdge[]): void {
  const isShort = clauses.length <= SHORT_QUERY;
  const isKnownWord = match.isKnown && !hasDigit(clauses[at].word.text);
  if (clauses.length > MOST_SPLIT_CLAUSES || (isKnownWord && !isShort)) return;
  const share = isKnownWord ? WEIGHTS.joined : WEIGHTS.split;
  for (let which = 0; which < match.splits.length && (isShort || which < MOST_SPLITS); which++) {
    const matches = match.splits[which];
    edges.push({ edge: splitEdge(wordsOf(matches), clauses[at].word, at, share), matches });
  }
  for (const matches of match.compounds.slice(0, MOST_SPLITS)) {
    const edge = splitEdge(wordsOf(matches), clauses[at].word, at, share * WEIGHTS.apart);
    edges.push({ edge: edgeLike(edge, { kind: 'apart' }), matches });
  }
}

/** The other groupings of a number's digits. */
function addGroupings(edge: Edge, { splits }: WordMatch, { clauses }: ParsedText, edges: FoundEdge[]): void {
  const typed = clauses.slice(edge.from, edge.to).map(({ word }) => word.text);
  for (const matches of splits) {
    const { words } = splitEdge(wordsOf(matches), edge.words[0], edge.from, edge.share);
    if (wordsOf(matches).join() !== typed.join())
      edges.push({ edge: edgeLike(edge, { words, seeking: 'literal' }), matches });
  }
}

/** Accents add to a score only where the index has the word in other spellings too. */
function tellsApart({ seeking }: Edge, spelt: WordMatch, plain: WordMatch): boolean {
  return seeking === 'unfinished' ? spelt.matched.postings < plain.matched.postings : spelt.documents < plain.documents;
}

/** `all` has a match for each word of the clauses, the edges, the exclusions and the phrases, in order. */
export function graphOf(
  parsed: ParsedText,
  all: readonly WordMatch[],
  languages: Languages,
  editsName: boolean,
  startsName: WordGraph['startsName'],
  codes: readonly Code[],
): WordGraph {
  const { clauses } = parsed;
  const matches = all.slice(0, clauses.length);
  let edges: FoundEdge[] = [];
  let hasFallback = false;
  const absentSpellings: Word[] = [];
  let next = clauses.length;
  for (let at = 0; at < parsed.edges.length; at++) {
    const edge = parsed.edges[at];
    const { from, words, kind } = edge;
    const found = all.slice(next, next + words.length);
    next += words.length;
    let isMet = true;
    for (let word = 0; word < words.length; word++) {
      // A part of a code has its forms and corrections only where the index lacks it.
      if (kind === 'parts' && (found[word].matched.isEmpty || clauses[from + word].strictness))
        found[word] = matches[from + word];
      isMet &&= !found[word].matched.isEmpty;
    }
    if (words[0].role === Role.spelling) {
      if (found[0].documents === 0) absentSpellings.push(words[0]);
      isMet &&= from < edge.to && tellsApart(edge, found[0], matches[from]);
    }
    if (edge.seeking === 'digits') addGroupings(edge, found[0], parsed, edges);
    const letter = isMet ? letterFor(edge, parsed) : undefined;
    if (!isMet || (letter && isForeign(letter, languages))) continue;
    edges.push({ edge, matches: found });
    hasFallback ||= kind === 'fallback';
    if (words[0].role === Role.signs && from < edge.to) codes = [{ from, to: edge.to, kind: 'sure' }, ...codes];
  }
  for (let at = 0; at < clauses.length; at++)
    if (matches[at].splits.length + matches[at].compounds.length > 0) addSplits(parsed, at, matches[at], edges);
  if (codes.length > 0) edges = edges.filter(({ edge }) => meetsAny(edge, codes));
  if (hasFallback) edges = withoutNeedless(edges, parsed, matches);
  const hasOperators = next < all.length;
  const excluded = hasOperators ? parsed.excluded.map((phrase) => phrase.map(() => all[next++])) : NONE;
  // The last word of a phrase may be unfinished, as its clause knows.
  const matchOf = (word: Word, literal: WordMatch): WordMatch =>
    matches[clauses.findIndex((clause) => clause.word === word)] ?? literal;
  const phrases = hasOperators
    ? parsed.phrases.map((phrase) => phrase.map((word) => matchOf(word, all[next++])))
    : NONE;
  return { parsed, matches, edges, codes, absentSpellings, excluded, phrases, languages, editsName, startsName };
}

/** If not, it joins or splits only some of a code. */
function meetsAny(edge: Edge, codes: readonly Code[]): boolean {
  for (let at = edge.from; at < edge.to; at++) {
    const code = codes.find((one) => holds(one, at));
    if (!code || (code.kind !== 'leftOut' && covers(edge, code))) return true;
  }
  return edge.from === edge.to;
}

function withoutNeedless(
  edges: readonly FoundEdge[],
  { clauses }: ParsedText,
  matches: readonly WordMatch[],
): FoundEdge[] {
  const isHeld = (at: number): boolean =>
    (matches[at].isKnown && !clauses[at].needsEdge) ||
    edges.some(({ edge }) => edge.kind !== 'fallback' && holds(edge, at));
  return edges.filter(
    ({ edge }) => edge.kind !== 'fallback' || clauses.some((_, at) => holds(edge, at) && !isHeld(at)),
  );
}

export function codeAt({ codes }: WordGraph, clause: number): Code | undefined {
  for (let at = 0; at < codes.length; at++) if (holds(codes[at], clause)) return codes[at];
  return undefined;
}

/** Whether a document can meet a clause with its own word. */
export const standsAlone = (graph: WordGraph, clause: number): boolean =>
  !graph.parsed.clauses[clause].needsEdge && !codeAt(graph, clause);

/** The ways to meet a clause: with its own word, and with each edge that spans it, or all of its code. */
export function waysOf(graph: WordGraph, clause: number): Way[] {
  const { matches, edges } = graph;
  const code = codeAt(graph, clause);
  const ways: Way[] = standsAlone(graph, clause) ? [{ edge: undefined, matches: [matches[clause]] }] : [];
  for (let at = 0; at < edges.length; at++)
    if (code ? covers(edges[at].edge, code) : holds(edges[at].edge, clause)) ways.push(edges[at]);
  return ways;
}

/** Whether the index has anything that meets a clause. */
export const isMet = (graph: WordGraph, clause: number): boolean =>
  waysOf(graph, clause).some(({ matches }) => !matches[0].matched.isEmpty);
