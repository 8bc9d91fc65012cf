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

function withWord(tree: QueryTree, changed: Clause, text: string): QueryTree {
  const word = { ...changed.word, text };
  return {
    ...tree,
    placed: tree.placed.map((other) => (other === changed.word ? word : other)),
    clauses: tree.clauses.map((clause) =>
      clause === changed ? { ...clause, word, synonyms: [], isRespelt: true } : clause,
    ),
  };
}

/** A respelling with just the word that was put in, and no name. Most are tried in vain, and this is quick to plan. */
export function asTrial(respelt: QueryTree): QueryTree {
  const clauses = respelt.clauses.map((clause) => (clause.isRespelt ? { ...clause, isQuoted: true } : clause));
  return { ...respelt, placed: [], clauses };
}

/** The query with one word changed to a neighbour, likeliest first: a common word in place of a rare one. */
export function* respellingsOf(tree: QueryTree, request: SearchRequest, vocabulary: Vocabulary): Steps<QueryTree[]> {
  const expander = WordExpander.of(vocabulary, request.fieldNumbers);
  const changes: { clause: Clause; text: string; odds: number }[] = [];
  for (const clause of tree.clauses) {
    if (clause.isQuoted || clause.word.role !== Role.word) continue;
    const lookup = literalLookup(clause.word);
    const [{ holders }] = expander.find([lookup]);
    for (const { word, documents } of yield* neighboursOf(lookup, expander.source))
      changes.push({ clause, text: word, odds: documents / (holders + 1) });
  }
  changes.sort((a, b) => b.odds - a.odds);
  return changes.slice(0, MOST_RESPELLINGS).map(({ clause, text }) => withWord(tree, clause, text));
}
