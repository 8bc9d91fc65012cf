import type { MatchedWords, Phrase, Term, TextCondition } from '../../engine/engine.js';
import { MatchedWordAt } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { reportCorrections } from './corrections-report.js';
import { evidenceOf } from './evidence.js';
import type { ExpandedTree, Found } from './expanded-tree.js';
import { expandTree, ownPhrases, phraseOf } from './expanded-tree.js';
import { nameKeysOf } from './name-keys.js';
import type { Plan, TermSource } from './plan.js';
import { wordless } from './plan.js';
import { foldedCondition, foldedTerms, NO_WEIGHTS } from './repeats.js';
import { termsOf } from './terms.js';
import type { Vocabulary } from './vocabulary.js';
import { WEIGHTS } from './weights.js';
import { WordExpander } from './word-expander.js';

/** A phrase may read every document that has its rarest word, at about this many postings each. */
const PHRASE_COST = 300;
/** What it costs to open the postings of one word. */
const WORD_COST = 32;
const TERMS_PER_STEP = 128;

const isSeveral = (words: readonly unknown[]): boolean => words.length > 1;

function clausesOf({ clauses, alternatives }: ExpandedTree, { matchAll, mode }: SearchRequest): Phrase[][] {
  if (matchAll && clauses.length > 0) {
    return clauses
      .filter(({ clause }) => !clause.isOptional)
      .map((found) => {
        const others = found.alternatives.map((alternative) => alternatives.get(alternative));
        return [...ownPhrases(found), ...others.filter((words) => words !== undefined)].map(phraseOf);
      });
  }
  // Beside a vector, which every document has some likeness to, a hit need hold none of the words.
  if (mode !== 'lexical' || clauses.length + alternatives.size === 0) return [];
  return [[...clauses.flatMap(ownPhrases), ...alternatives.values()].map(phraseOf)];
}

function postingCountOf(matched: MatchedWords): number {
  let count = 0;
  for (let at = 0; at < matched.length; at += MatchedWordAt.size) count += matched[at + MatchedWordAt.documents];
  return count;
}

function costOf({ clauses, alternatives, phrases, excluded }: ExpandedTree, { documentCount }: Vocabulary): number {
  let cost = documentCount / 4;
  for (const phrase of phrases.concat(excluded))
    if (isSeveral(phrase)) cost += Math.min(...phrase.map(postingCountOf)) * PHRASE_COST;
  for (const { expanded } of clauses) cost += expanded.documents + expanded.size * WORD_COST;
  for (const words of alternatives.values()) {
    let rarest = Number.POSITIVE_INFINITY;
    for (const { expanded } of words) {
      cost += expanded.documents + expanded.size * WORD_COST;
      rarest = Math.min(rarest, expanded.documents);
    }
    if (isSeveral(words)) cost += rarest * PHRASE_COST;
  }
  return cost;
}

function wordsOf(matched: MatchedWords, { searcher }: Vocabulary): Set<string> {
  const places: number[] = [];
  for (let at = 0; at < matched.length; at += MatchedWordAt.size) {
    for (let word = 0; word < matched[at + MatchedWordAt.words]; word++)
      places.push(matched[at + MatchedWordAt.segment], matched[at + MatchedWordAt.ordinal] + word);
  }
  return new Set(searcher.textsOf(places));
}

/** The terms from `start` up to `end`, after as many earlier ones as their pairs and phrases need. Those earn nothing. */
function termsAlone(terms: readonly Term[], start: number, end: number): Term[] {
  const first = Math.max(0, Math.min(start, end - terms[end - 1].phraseLength));
  return [...terms.slice(first, start).map((term) => ({ ...term, ...NO_WEIGHTS })), ...terms.slice(start, end)];
}

function* sourcesOf(
  { text, phrases }: QueryTree,
  { clauses, alternatives }: ExpandedTree,
  terms: readonly Term[],
  vocabulary: Vocabulary,
): Generator<TermSource> {
  const sets = new Map<MatchedWords, Set<string>>();
  const setOf = ({ expanded: { matched } }: Found): Set<string> => {
    if (!sets.has(matched)) sets.set(matched, wordsOf(matched, vocabulary));
    return sets.get(matched) as Set<string>;
  };
  let next = 0;
  const sourceOf = (found: readonly Found[], isQuoted: boolean): TermSource => {
    const start = next;
    next += found.length;
    return {
      text: text.slice(found[0].word.start, found[found.length - 1].word.end),
      role: found[0].word.role,
      words: found.map(setOf),
      isQuoted,
      isTyped: start < clauses.length,
      terms: () => termsAlone(terms, start, start + found.length),
    };
  };
  const isWithinQuotes = (found: readonly Found[]): boolean =>
    phrases.some(
      (phrase) =>
        phrase[0].start <= found[0].word.start && found[found.length - 1].word.end <= phrase[phrase.length - 1].end,
    );
  for (const found of clauses) yield sourceOf([found], found.clause.isQuoted);
  for (const [{ weight }, found] of alternatives) if (weight > 0) yield sourceOf(found, isWithinQuotes(found));
}

export function* planText(query: QueryTree, request: SearchRequest, vocabulary: Vocabulary): Steps<Plan> {
  if (query.clauses.length + query.alternatives.length + query.excluded.length === 0) return wordless(query, request);
  const expanded = yield* expandTree(query, request.tolerate, WordExpander.of(vocabulary, request.fieldNumbers));
  const terms = termsOf(expanded, request.fields, vocabulary);
  if (terms.length > TERMS_PER_STEP) yield;
  const names = nameKeysOf(query, expanded, terms, request, vocabulary);
  const misspellings = request.corrections ? reportCorrections(query, expanded, request, vocabulary) : [];
  const requiresWords = request.matchAll && query.clauses.length > (request.mode === 'lexical' ? 1 : 0);
  const condition = (): TextCondition =>
    foldedCondition({
      clauses: clausesOf(expanded, request),
      // An edit to a name can drop a whole word of the query.
      names: requiresWords ? names.filter(({ allowsEdit }) => !allowsEdit) : names,
      required: expanded.phrases,
      excluded: expanded.excluded,
    });
  const hasPieces = request.mode === 'lexical' && query.clauses.some(({ needsAlternative }) => needsAlternative);
  return {
    query,
    scoring: terms.length > 0 ? { terms: foldedTerms(terms), names, saturation: WEIGHTS.saturation } : undefined,
    condition,
    evidence: () => evidenceOf(query, expanded, names, request, vocabulary),
    narrows: requiresWords || hasPieces || query.phrases.length + query.excluded.length > 0,
    cost: costOf(expanded, vocabulary),
    sources: () => sourcesOf(query, expanded, terms, vocabulary),
    phrases: () => expanded.phrases.map((phrase) => phrase.map((matched) => wordsOf(matched, vocabulary))),
    misspellings: () => misspellings,
  };
}
