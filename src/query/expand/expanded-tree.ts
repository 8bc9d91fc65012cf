import type { Word } from '../../analysis/text-words.js';
import type { MatchedWords, Phrase } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Alternative, Clause, QueryTree } from '../parse/query-tree.js';
import type { Lookup } from './lookup.js';
import { literalLookup, lookupOf } from './lookup.js';
import type { ExpandedWord, WordExpander } from './word-expander.js';

/** A word of the query, and the words of the index that it matches. */
export interface Found {
  readonly word: Word;
  readonly expanded: ExpandedWord;
}

export interface ExpandedTree {
  /** One for each clause. */
  readonly typed: readonly Found[];
  /** The words of each alternative that the index can meet. */
  readonly alternatives: ReadonlyMap<Alternative, readonly Found[]>;
  readonly phrases: readonly Phrase[];
  readonly excluded: readonly Phrase[];
}

function lookupsOfAlternatives({ alternatives }: QueryTree): Lookup[] {
  const lookups: Lookup[] = [];
  for (const { words, isUnfinished } of alternatives) {
    for (let at = 0; at < words.length; at++)
      lookups.push(literalLookup(words[at], isUnfinished && at === words.length - 1));
  }
  return lookups;
}

/** `expansions` has one for each word of each alternative. */
function possibleAlternatives(tree: QueryTree, expansions: readonly ExpandedWord[]): ExpandedTree['alternatives'] {
  const possible = new Map<Alternative, Found[]>();
  let first = 0;
  for (const alternative of tree.alternatives) {
    const found: Found[] = [];
    for (const word of alternative.words) {
      const expanded = expansions[first + found.length];
      if (expanded.size === 0) break;
      found.push({ word, expanded });
    }
    if (found.length === alternative.words.length) possible.set(alternative, found);
    first += alternative.words.length;
  }
  return possible;
}

function lookupOfClause(clause: Clause, alternatives: ExpandedTree['alternatives']): Lookup {
  if (clause.isQuoted) return literalLookup(clause.word, clause.isUnfinished);
  const lookup = lookupOf(clause.word, clause.isUnfinished);
  // The `back` of `back pack` is no typo where the index has `backpack`.
  const isLive = (alternative: Alternative): boolean =>
    alternatives.get(alternative)?.every(({ expanded }) => expanded.live) ?? false;
  return alternatives.size > 0 && clause.alternatives.some(isLive) ? { ...lookup, corrects: false } : lookup;
}

/** Looks up every word of the tree. */
export function* expandTree(tree: QueryTree, expander: WordExpander): Steps<ExpandedTree> {
  const alternatives = possibleAlternatives(tree, yield* expander.findInSteps(lookupsOfAlternatives(tree)));
  const lookups: Lookup[] = [];
  for (const clause of tree.clauses) lookups.push(lookupOfClause(clause, alternatives));
  const typed: Found[] = [];
  for (const expanded of yield* expander.findInSteps(lookups))
    typed.push({ word: tree.clauses[typed.length].word, expanded });
  const matchedBy = (word: Word): MatchedWords =>
    (typed.find((found) => found.word === word)?.expanded ?? expander.find([literalLookup(word)])[0]).matched;
  const phrases = tree.phrases.map((phrase) => phrase.map(matchedBy));
  return { typed, alternatives, phrases, excluded: tree.excluded.map((phrase) => phrase.map(matchedBy)) };
}
