import type { Phrase, TextCondition } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import type { ExpandedTree, Found } from './expanded-tree.js';
import { expandTree } from './expanded-tree.js';
import type { Plan } from './plan.js';
import { wordless } from './plan.js';
import { withCodesSplit } from './split-codes.js';
import { termsOf } from './terms.js';
import type { Vocabulary } from './vocabulary.js';
import { WEIGHTS } from './weights.js';
import { WordExpander } from './word-expander.js';

/** A phrase may read every document, at about this many postings each. */
const PHRASE_COST = 300;
/** What it costs to open the postings of one word. */
const WORD_COST = 32;

const phraseOf = (found: readonly Found[]): Phrase => found.map(({ expanded }) => expanded.matched);
const isSeveral = (words: readonly unknown[]): boolean => words.length > 1;

function conditionOf(tree: QueryTree, expanded: ExpandedTree, { matchAll, mode }: SearchRequest): TextCondition {
  const { typed, alternatives, phrases, excluded } = expanded;
  const clauses = phrases.map((phrase) => [phrase]);
  if (matchAll && typed.length > 0) {
    for (const [at, clause] of tree.clauses.entries()) {
      const others = clause.alternatives.map((alternative) => alternatives.get(alternative));
      clauses.push([[typed[at]], ...others.filter((found) => found !== undefined)].map(phraseOf));
    }
  } else if (mode === 'lexical' && typed.length + alternatives.size > 0) {
    // Beside a vector, which every document has some likeness to, a hit need hold none of the words.
    clauses.push([...typed.map((found) => [found]), ...alternatives.values()].map(phraseOf));
  }
  return { clauses, excluded };
}

export function* planText(query: QueryTree, request: SearchRequest, vocabulary: Vocabulary): Steps<Plan> {
  if (query.clauses.length + query.alternatives.length + query.excluded.length === 0) return wordless(query, request);
  const expander = WordExpander.of(vocabulary);
  const tree = withCodesSplit(query, expander);
  const expanded = yield* expandTree(tree, expander);

  const found = [...expanded.typed];
  let hasLongAlternative = false;
  for (const words of expanded.alternatives.values()) {
    found.push(...words);
    hasLongAlternative ||= isSeveral(words);
  }
  const hasPhrases = hasLongAlternative || tree.phrases.some(isSeveral) || tree.excluded.some(isSeveral);
  let cost = vocabulary.documentCount * (hasPhrases ? PHRASE_COST : 1 / 4);
  for (const { expanded } of found) cost += expanded.documents + expanded.size * WORD_COST;
  const requiresWords = request.matchAll && tree.clauses.length > (request.mode === 'lexical' ? 1 : 0);
  return {
    query,
    scoring: found.length > 0 ? { terms: termsOf(found, vocabulary), saturation: WEIGHTS.saturation } : undefined,
    condition: () => conditionOf(tree, expanded, request),
    narrows: requiresWords || hasLongAlternative || tree.phrases.length + tree.excluded.length > 0,
    cost,
    sources: () =>
      found.map(({ word, expanded }) => ({ text: query.text.slice(word.start, word.end), lookups: expanded.sources })),
  };
}
