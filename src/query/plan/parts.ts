// What each word of a query, and each edge, adds to a score. docs/ranking.md has the formula.

import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { FieldWeight } from '../../engine/query.js';
import { saturate } from '../../engine/scoring.js';
import { NONE } from '../../platform/none.js';
import type { Edge } from '../parse/query-tree.js';
import { WEIGHTS } from './weights.js';
import type { FoundEdge, WordGraph } from './word-graph.js';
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
  const { clauses } = graph.tree;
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
    parts.push({ edge: undefined, match: matches[at], weight, phrase, bonus });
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

/** A synonym counts in the heaviest field as the typed words would in the lightest, so that no weight lifts it over them. */
function shareOf({ seeking, share }: Edge, typed: number, fields: readonly FieldWeight[]): number {
  if (seeking !== 'synonym') return share;
  if (typed === Number.POSITIVE_INFINITY || fields.length === 0) return WEIGHTS.split;
  const weights = fields.map(({ weight }) => weight);
  return (share * Math.min(...weights)) / Math.max(...weights);
}

/** Those of the typed words, by clause, and then those of the edges that score. */
export function partsOf(graph: WordGraph, fields: readonly FieldWeight[], documentCount: number): Part[] {
  const parts: Part[] = [];
  addTyped(graph, documentCount, parts);
  for (let at = 0; at < graph.edges.length; at++) {
    const { edge, matches } = graph.edges[at];
    if (edge.share === 0) continue;
    // No edge outweighs the words that it stands for, however rare it is: `be or` makes a word only by chance.
    const typed = typedWeightOf(edge, parts);
    const weight = shareOf(edge, typed, fields) * Math.min(typed, ownWeightOf(graph.edges[at], graph, documentCount));
    const match = matches[matches.length - 1];
    // Several words earn nothing apart, and the weight once where they stand together.
    if (matches.length === 1) parts.push({ edge, match, weight, phrase: NONE, bonus: 0 });
    else parts.push({ edge, match, weight: 0, phrase: matches, bonus: weight * saturate(1, WEIGHTS.saturation) });
  }
  return parts;
}
