// A typo can make another real word, as in `stainless steal pan`. Only the other words of the query give it away.

import { Role } from '../../analysis/text-words.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Clause, Query, QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { neighboursOf } from './corrections.js';
import { literalLookup } from './lookup.js';
import type { Vocabulary } from './vocabulary.js';
import { WordExpander } from './word-expander.js';

const [MOST_WORDS, MOST_RESPELLINGS] = [8, 12];

/** Whether a query that matches nothing is worth trying with one word changed. */
export function mayBeRespelt(query: Query, { matchAll, tolerate, mode }: SearchRequest): query is QueryTree {
  if (!matchAll || !tolerate.typos || mode !== 'lexical' || query.kind !== 'words') return false;
  // With an exclusion, finding nothing may be the right answer.
  return query.excluded.length === 0 && query.clauses.length > 1 && query.clauses.length <= MOST_WORDS;
}

/** One word of a query, and a neighbour to put in its place. */
export interface Respelling {
  readonly clause: Clause;
  readonly text: string;
}

export function respelt(tree: QueryTree, { clause: changed, text }: Respelling): QueryTree {
  const word = { ...changed.word, text };
  return {
    ...tree,
    placed: tree.placed.map((other) => (other === changed.word ? word : other)),
    clauses: tree.clauses.map((clause) =>
      clause === changed ? { ...clause, word, synonyms: [], isRespelt: true } : clause,
    ),
  };
}

/**
 * A query that matches if any of some respellings of one word does. It has just the words that were put in, and no name.
 * Most are tried in vain, and this is quick to plan.
 */
export function trialOf(tree: QueryTree, [first, ...others]: readonly Respelling[]): QueryTree {
  const { word, isUnfinished } = first.clause;
  const added = others.map(({ text }) => ({ words: [{ ...word, text }], isUnfinished, weight: 0 }));
  const clauses = respelt(tree, first).clauses.map((clause) =>
    clause.isRespelt ? { ...clause, isQuoted: true, alternatives: [...clause.alternatives, ...added] } : clause,
  );
  return { ...tree, placed: [], clauses, alternatives: [...tree.alternatives, ...added] };
}

/** The changes of one word to a neighbour, likeliest first: a common word in place of a rare one. */
export function* respellingsOf(tree: QueryTree, request: SearchRequest, vocabulary: Vocabulary): Steps<Respelling[]> {
  const expander = WordExpander.of(vocabulary, request.fieldNumbers);
  const changes: (Respelling & { odds: number })[] = [];
  for (const clause of tree.clauses) {
    if (clause.isQuoted || clause.word.role !== Role.word) continue;
    const lookup = literalLookup(clause.word);
    const [{ holders }] = expander.find([lookup]);
    for (const { word, documents } of yield* neighboursOf(lookup, expander.source))
      changes.push({ clause, text: word, odds: documents / (holders + 1) });
  }
  return changes.sort((a, b) => b.odds - a.odds).slice(0, MOST_RESPELLINGS);
}
