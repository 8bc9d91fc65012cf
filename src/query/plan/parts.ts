// What each word of a query, and each edge, adds to a score. docs/architecture.md has the formula.

import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { FieldWeight } from '../../engine/query.js';
import { saturate } from '../../engine/scoring.js';
import { NONE } from '../../platform/none.js';
import { covers, type Edge } from '../parse/parsed-text.js';
import { WEIGHTS } from './weights.js';
import { codeAt, type FoundEdge, type WordGraph } from './word-graph.js';
import type { WordMatch } from './word-match.js';

const LENGTH_WEIGHTS = Array.from({ length: MAX_WORD_LENGTH + 1 }, (_, length) => length ** WEIGHTS.lengthPower);
/** A longer run of characters is a sentence, which no document is likely to hold whole. */
const [SHORTEST_RUN, LONGEST_RUN] = [3, 8];

/** One part of the score by words. */
export interface Part {
  /** It is missing for a typed word. */
  readonly edge: Edge | undefined;
  /** The word that earns `weight`. */
  readonly match: WordMatch;
  readonly weight: number;
  /** The words that earn `bonus` where they stand together. They end with that one. */
  readonly phrase: readonly WordMatch[];
  readonly bonus: number;
  /** Whether it is a word of a code. The code's edges then earn what it would have. */
  readonly isSilent: boolean;
}

/** What a word weighs for its kind and length, whatever the index holds. */
export function kindWeight(role: number, length: number): number {
  if (role === Role.character) return WEIGHTS.character;
  if (role === Role.span || role === Role.clusters || role === Role.symbol || role === Role.spelling) return 1;
  return LENGTH_WEIGHTS[length];
}

function weightOf(role: number, match: WordMatch, { languages }: WordGraph, documentCount: number): number {
  if (match.matched.isEmpty) return 0;
  const typo = match.isKnown || match.corrections.length === 0 ? 1 : WEIGHTS.typo;
  const filler = languages.isFunctionWord(match.meant) ? WEIGHTS.functionWord : 1;
  return match.matched.rarityAmong(documentCount) * typo * filler * kindWeight(role, lengthOf(match.meant));
}

const continuesRun = (before: Word, word: Word): boolean =>
  before.role === Role.character && word.role === Role.character && before.end === word.start;

function addTyped(graph: WordGraph, documentCount: number, parts: Part[]): void {
  const { matches } = graph;
  const { clauses } = graph.parsed;
  let previous = 0;
  let runLength = 0;
  let runWeight = 0;
  for (let at = 0; at < clauses.length; at++) {
    const { word } = clauses[at];
    const weight = weightOf(word.role, matches[at], graph, documentCount);
    // Characters and clusters have their pairs as words of their own.
    const pairing = word.role === Role.word ? weight : 0;
    const isInRun = at > 0 && continuesRun(clauses[at - 1].word, word);
    runLength = isInRun ? runLength + 1 : 1;
    runWeight = isInRun ? runWeight + weight : weight;
    const goesOn = at + 1 < clauses.length && continuesRun(word, clauses[at + 1].word);
    const endsRun = runLength >= SHORTEST_RUN && runLength <= LONGEST_RUN && !goesOn;
    const bonus = endsRun ? WEIGHTS.wholeRun * runWeight : WEIGHTS.pair * Math.sqrt(pairing * previous);
    const phrase = bonus > 0 ? matches.slice(at + 1 - (endsRun ? runLength : 2), at + 1) : NONE;
    parts.push({
      edge: undefined,
      match: matches[at],
      weight,
      phrase,
      bonus,
      isSilent: codeAt(graph, at) !== undefined,
    });
    previous = pairing;
  }
}

/** Several words weigh what one word of their length would, if it were as rare as the rarest. */
function ownWeightOf({ edge, matches }: FoundEdge, graph: WordGraph, documentCount: number): number {
  if (matches.length === 1) return weightOf(edge.words[0].role, matches[0], graph, documentCount);
  let rarest = 0;
  let length = 0;
  for (let at = 0; at < matches.length; at++) {
    rarest = Math.max(rarest, matches[at].matched.rarityAmong(documentCount));
    length += lengthOf(matches[at].meant);
  }
  return rarest * kindWeight(Role.word, Math.min(length, MAX_WORD_LENGTH));
}

/** What the typed words that an edge stands for can earn. There is no limit where the index lacks one of them. */
function typedWeightOf({ from, to }: Edge, parts: readonly Part[]): number {
  let weight = from < to ? 0 : Number.POSITIVE_INFINITY;
  for (let at = from; at < to; at++)
    weight +=
      parts[at].match.documents > 0 ? parts[at].weight + (at > from ? parts[at].bonus : 0) : Number.POSITIVE_INFINITY;
  return weight;
}

/** What counts in the heaviest field as it would in the lightest, so that no weight lifts it over the typed words. */
function asInLightest(share: number, fields: readonly FieldWeight[]): number {
  const weights = fields.map(({ weight }) => weight);
  return fields.length > 0 ? (share * Math.min(...weights)) / Math.max(...weights) : share;
}

function shareOf(
  { seeking, share, kind, from, to }: Edge,
  typed: number,
  graph: WordGraph,
  fields: readonly FieldWeight[],
): number {
  if (seeking !== 'synonym')
    return to - from === 1 && graph.matches[from].isIdentifier ? asInLightest(share, fields) : share;
  return typed === Number.POSITIVE_INFINITY && kind !== 'fallback' ? WEIGHTS.split : asInLightest(share, fields);
}

/** Whether it is a way to write a code of the query. */
export function writesCode({ codes }: WordGraph, edge: Edge): boolean {
  return edge.seeking !== 'synonym' && codes.some((code) => covers(code, edge) && covers(edge, code));
}

function edgeWeightOf(
  found: FoundEdge,
  graph: WordGraph,
  parts: readonly Part[],
  fields: readonly FieldWeight[],
  documentCount: number,
): number {
  const { edge } = found;
  const typed = typedWeightOf(edge, parts);
  const own = ownWeightOf(found, graph, documentCount);
  // No other edge outweighs the words that it stands for, however rare it is: `be or` makes a word only by chance.
  if (graph.codes.length === 0 || !writesCode(graph, edge))
    return shareOf(edge, typed, graph, fields) * Math.min(typed, own);
  // A text that has a code mostly has both its parts and their joined form.
  const isShared = graph.edges.some(
    (other) => other !== found && other.edge.from === edge.from && other.edge.to === edge.to,
  );
  return Math.max(own, Number.isFinite(typed) ? typed : 0) / (isShared ? 2 : 1);
}

/** Those of the typed words, by clause, and then those of the edges that score. */
export function partsOf(graph: WordGraph, fields: readonly FieldWeight[], documentCount: number): Part[] {
  const parts: Part[] = [];
  addTyped(graph, documentCount, parts);
  for (let at = 0; at < graph.edges.length; at++) {
    const { edge, matches } = graph.edges[at];
    if (edge.share === 0) continue;
    const weight = edgeWeightOf(graph.edges[at], graph, parts, fields, documentCount);
    if (matches.length === 1 || edge.kind === 'apart') {
      for (let word = 0; word < matches.length; word++)
        parts.push({
          edge,
          match: matches[word],
          weight: weight / matches.length,
          phrase: NONE,
          bonus: 0,
          isSilent: false,
        });
    } else {
      // Several words earn nothing apart, and the weight once where they stand together.
      const bonus = weight * saturate(1, WEIGHTS.saturation);
      parts.push({ edge, match: matches[matches.length - 1], weight: 0, phrase: matches, bonus, isSilent: false });
    }
  }
  return parts;
}
