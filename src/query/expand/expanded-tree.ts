import { Reach } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import type { MatchedWords, Phrase } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import { CONJUNCTIONS } from '../parse/alternatives.js';
import type { Alternative, Clause, QueryTree } from '../parse/query-tree.js';
import type { Tolerance } from '../request.js';
import type { ExpandedWord } from './expand-word.js';
import { isLiveFunctionWord } from './function-words.js';
import type { Lookup } from './lookup.js';
import { copyOf, isAcronym, literalLookup, lookupOf, synonymLookup } from './lookup.js';
import { splitAlternatives } from './splits.js';
import type { Vocabulary } from './vocabulary.js';
import type { WordExpander } from './word-expander.js';

/** A word of the query, and the words of the index that it matches. */
export interface Found {
  readonly word: Word;
  readonly expanded: ExpandedWord;
}

export interface ExpandedClause extends Found {
  readonly clause: Clause;
  /** Those of the clause, and the splits of its word. */
  readonly alternatives: readonly Alternative[];
}

type Possible = Map<Alternative, readonly Found[]>;

export interface ExpandedTree {
  readonly clauses: readonly ExpandedClause[];
  /** The words of each alternative that the index can meet. */
  readonly alternatives: ReadonlyMap<Alternative, readonly Found[]>;
  /** The spelling words of the query that the index lacks. */
  readonly absentSpellings: readonly Word[];
  readonly phrases: readonly Phrase[];
  readonly excluded: readonly Phrase[];
}

const NO_PHRASES: readonly Phrase[] = [];

export const phraseOf = (found: readonly Found[]): Phrase => found.map(({ expanded }) => expanded.matched);

/** The ways to meet a clause with its own word. */
export const ownPhrases = (found: ExpandedClause): Found[][] => (found.clause.needsAlternative ? [] : [[found]]);

function lookupsOfAlternatives(alternatives: readonly Alternative[], { forms, inside }: Tolerance): Lookup[] {
  const lookups: Lookup[] = [];
  for (const { words, isUnfinished, mayBeInside, isSynonym } of alternatives) {
    for (let at = 0; at < words.length; at++) {
      if (isSynonym) {
        lookups.push(synonymLookup(words[at], forms && !(words.length === 1 && isAcronym(words[0].text))));
        continue;
      }
      const lookup = literalLookup(
        words[at],
        isUnfinished && at === words.length - 1,
        forms && words[at].role === Role.span,
      );
      lookups.push(mayBeInside && inside ? copyOf(lookup, { reach: lookup.reach | Reach.inside }) : lookup);
    }
  }
  return lookups;
}

/** Notes those whose words the index has. */
function* notePossible(
  alternatives: readonly Alternative[],
  tolerate: Tolerance,
  expander: WordExpander,
  possible: Possible,
): Steps<void> {
  const expansions = yield* expander.findInSteps(lookupsOfAlternatives(alternatives, tolerate));
  let first = 0;
  for (const alternative of alternatives) {
    const found: Found[] = [];
    for (const word of alternative.words) {
      const expanded = expansions[first + found.length];
      if (expanded.size === 0) break;
      found.push({ word, expanded });
    }
    if (found.length === alternative.words.length) possible.set(alternative, found);
    first += alternative.words.length;
  }
}

function lookupOfClause(clause: Clause, query: string, tolerate: Tolerance, possible: Possible): Lookup {
  if (clause.isQuoted) return literalLookup(clause.word, clause.isUnfinished);
  const lookup = lookupOf(clause.word, query, clause.isUnfinished, tolerate);
  if (clause.synonyms.length > 0) return copyOf(lookup, { corrects: false, synonyms: clause.synonyms });
  // The `back` of `back pack` is no typo where the index has `backpack`.
  const isKnown = (alternative: Alternative): boolean =>
    possible.get(alternative)?.every(({ expanded }) => expanded.isKnown) ?? false;
  return possible.size > 0 && clause.alternatives.some(isKnown) ? copyOf(lookup, { corrects: false }) : lookup;
}

/** Accents add to a score only where the index has the word with them and in other spellings too. Gives those that it lacks. */
function dropNeedlessSpellings(tree: QueryTree, clauses: readonly ExpandedClause[], possible: Possible): Word[] {
  const absent: Word[] = [];
  let typed: Map<number, ExpandedWord> | undefined;
  for (const alternative of tree.alternatives) {
    const [word] = alternative.words;
    if (word.role !== Role.spelling) continue;
    typed ??= new Map(clauses.map((clause) => [clause.word.start, clause.expanded]));
    const holders = possible.get(alternative)?.[0].expanded.holders ?? 0;
    if (holders === 0) absent.push(word);
    if (holders === 0 || holders >= (typed.get(word.start)?.holders ?? 0)) possible.delete(alternative);
  }
  return absent;
}

/** In an English index, the `e` of `vitamin e oil` stands for no `&`. */
function dropForeignConjunctions({ clauses }: QueryTree, possible: Possible, vocabulary: Vocabulary): void {
  for (const { word, alternatives } of clauses) {
    if (word.text.length > 1 || !CONJUNCTIONS.has(word.text)) continue;
    const ampersands = alternatives.filter((alternative) => alternative.weight === 0 && possible.has(alternative));
    if (ampersands.length === 0 || !isLiveFunctionWord('the', vocabulary)) continue;
    if (word.text !== 'i' && isLiveFunctionWord(word.text, vocabulary)) continue;
    for (const ampersand of ampersands) possible.delete(ampersand);
  }
}

function* expandClauses(
  tree: QueryTree,
  tolerate: Tolerance,
  expander: WordExpander,
  possible: Possible,
): Steps<ExpandedClause[]> {
  const lookups: Lookup[] = [];
  for (const clause of tree.clauses) lookups.push(lookupOfClause(clause, tree.text, tolerate, possible));
  const expansions = yield* expander.findInSteps(lookups);
  const clauses: ExpandedClause[] = [];
  for (let at = 0; at < expansions.length; at++) {
    const clause = tree.clauses[at];
    const expanded = expansions[at];
    const splits = tolerate.forms ? splitAlternatives(clause, expanded, tree.clauses.length, expander) : undefined;
    if (splits) yield* notePossible(splits, tolerate, expander, possible);
    const alternatives = splits ? clause.alternatives.concat(splits) : clause.alternatives;
    clauses.push({ clause, word: clause.word, expanded, alternatives });
  }
  return clauses;
}

function matchedPhrases(
  phrases: readonly (readonly Word[])[],
  clauses: readonly ExpandedClause[],
  expander: WordExpander,
): readonly Phrase[] {
  if (phrases.length === 0) return NO_PHRASES;
  const matchedBy = (word: Word): MatchedWords =>
    (clauses.find((found) => found.word === word)?.expanded ?? expander.find([literalLookup(word)])[0]).matched;
  return phrases.map((phrase) => phrase.map(matchedBy));
}

/** Looks up every word of the tree. */
export function* expandTree(tree: QueryTree, tolerate: Tolerance, expander: WordExpander): Steps<ExpandedTree> {
  const possible: Possible = new Map();
  yield* notePossible(tree.alternatives, tolerate, expander, possible);
  const clauses = yield* expandClauses(tree, tolerate, expander, possible);
  const absentSpellings = dropNeedlessSpellings(tree, clauses, possible);
  dropForeignConjunctions(tree, possible, expander.source.vocabulary);
  if (tree.excluded.length > 0) yield* expander.findInSteps(tree.excluded.flat().map((word) => literalLookup(word)));
  return {
    clauses,
    alternatives: possible,
    absentSpellings,
    phrases: matchedPhrases(tree.phrases, clauses, expander),
    excluded: matchedPhrases(tree.excluded, clauses, expander),
  };
}
