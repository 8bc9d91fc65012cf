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

function* find(words: readonly Word[], lookups: readonly Lookup[], expander: WordExpander): Steps<Found[]> {
  const expansions = yield* expander.findInSteps(lookups);
  const found: Found[] = [];
  for (let at = 0; at < words.length; at++) found.push({ word: words[at], expanded: expansions[at] });
  return found;
}

function* expandAlternatives(tree: QueryTree, expander: WordExpander): Steps<ExpandedTree['alternatives']> {
  const words: Word[] = [];
  const lookups: Lookup[] = [];
  for (const alternative of tree.alternatives) {
    for (const word of alternative.words) {
      words.push(word);
      lookups.push(literalLookup(word, alternative.isUnfinished && word === alternative.words.at(-1)));
    }
  }
  const found = yield* find(words, lookups, expander);
  const possible = new Map<Alternative, Found[]>();
  let next = 0;
  for (const alternative of tree.alternatives) {
    const own = found.slice(next, next + alternative.words.length);
    next += own.length;
    if (own.every(({ expanded }) => expanded.size > 0)) possible.set(alternative, own);
  }
  return possible;
}

function lookupOfClause(clause: Clause, alternatives: ExpandedTree['alternatives']): Lookup {
  if (clause.isQuoted) return literalLookup(clause.word, clause.isUnfinished);
  const lookup = lookupOf(clause.word, clause.isUnfinished);
  // The `back` of `back pack` is no typo where the index has `backpack`.
  const isLive = (alternative: Alternative): boolean =>
    alternatives.get(alternative)?.every(({ expanded }) => expanded.live) ?? false;
  return clause.alternatives.some(isLive) ? { ...lookup, corrects: false } : lookup;
}

/** Looks up every word of the tree. */
export function* expandTree(tree: QueryTree, expander: WordExpander): Steps<ExpandedTree> {
  const alternatives = yield* expandAlternatives(tree, expander);
  const words: Word[] = [];
  const lookups: Lookup[] = [];
  for (const clause of tree.clauses) {
    words.push(clause.word);
    lookups.push(lookupOfClause(clause, alternatives));
  }
  const typed = yield* find(words, lookups, expander);
  const matchedBy = (word: Word): MatchedWords =>
    (typed.find((found) => found.word === word)?.expanded ?? expander.find([literalLookup(word)])[0]).matched;
  const phrases = tree.phrases.map((phrase) => phrase.map(matchedBy));
  return { typed, alternatives, phrases, excluded: tree.excluded.map((phrase) => phrase.map(matchedBy)) };
}
