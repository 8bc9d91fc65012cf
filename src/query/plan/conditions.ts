// What a document must hold to match a query.
import type { NameKey } from '../../analysis/name-match.js';
import type { Condition, TextConditions } from '../../engine/query.js';
import { type Code, covers } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { TermTable } from './term-table.js';
import { standsAlone, type Way, type WordGraph, waysOf } from './word-graph.js';
import type { WordMatch } from './word-match.js';

export const EVERY_DOCUMENT: Condition = { kind: 'all', parts: [] };
export const NO_DOCUMENT: Condition = { kind: 'any', parts: [] };
/** A list with no more conditions than this is not searched for repeats. */
const MOST_UNCHECKED = 16;

/** An engine reads the postings of each part, so a long query's repeats are dropped. */
function joined(kind: 'all' | 'any' | 'not', parts: Condition[]): Condition {
  if (parts.length === 1 && kind !== 'not') return parts[0];
  if (parts.length <= MOST_UNCHECKED) return { kind, parts };
  return { kind, parts: [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()] };
}

const together = (matches: readonly WordMatch[], table: TermTable): Condition => ({
  kind: 'phrase',
  phrase: table.phraseOf(matches),
});

export const wayOf = (match: WordMatch): Way => ({ edge: undefined, matches: [match] });

function conditionsOf(ways: readonly Way[], table: TermTable): Condition[] {
  const conditions: Condition[] = [];
  for (let at = 0; at < ways.length; at++) {
    const { edge, matches } = ways[at];
    const isApart = edge?.kind === 'apart';
    conditions.push(
      isApart ? { kind: 'all', parts: matches.map((match) => together([match], table)) } : together(matches, table),
    );
  }
  return conditions;
}

export function anyOf(ways: readonly Way[], names: readonly NameKey[], table: TermTable): Condition {
  return orName(joined('any', conditionsOf(ways, table)), names);
}

const orName = (condition: Condition, keys: readonly NameKey[]): Condition =>
  keys.length > 0 ? { kind: 'any', parts: [condition, { kind: 'name', keys }] } : condition;

export const everyWay = (graph: WordGraph): Way[] => [
  ...graph.matches.filter((_, at) => standsAlone(graph, at)).map(wayOf),
  ...graph.edges,
];

/** A clause, and about how many postings it takes to find its documents. */
export interface CostedClause {
  readonly position: number;
  readonly condition: Condition;
  readonly postings: number;
}

export function costed(position: number, ways: readonly Way[], table: TermTable): CostedClause {
  let postings = 0;
  for (let at = 0; at < ways.length; at++) postings += ways[at].matches[0].matched.postings;
  return { position, condition: joined('any', conditionsOf(ways, table)), postings };
}

/** Those that `match: 'all'` requires. */
export function requiredClauses(graph: WordGraph, table: TermTable): CostedClause[] {
  const required: CostedClause[] = [];
  for (let at = 0; at < graph.matches.length; at++)
    if (!graph.tree.clauses[at].isOptional) required.push(costed(at, waysOf(graph, at), table));
  return required;
}

/** The rarest goes first, and leaves the others few documents to look at. */
export function allOf(clauses: CostedClause[]): Condition {
  return joined(
    'all',
    clauses.sort((a, b) => a.postings - b.postings).map(({ condition }) => condition),
  );
}

/** Adds the phrases in quotation marks, and the exclusions. */
export function withOperators(condition: Condition, { phrases, excluded }: WordGraph, table: TermTable): Condition {
  if (phrases.length + excluded.length === 0) return condition;
  const barred =
    excluded.length > 0
      ? [
          joined(
            'not',
            excluded.map((words) => together(words, table)),
          ),
        ]
      : [];
  return joined('all', [...phrases.map((words) => together(words, table)), condition, ...barred]);
}

/** Whether a hit needs several words, or beside a vector, any. */
export const requiresWords = ({ tree }: WordGraph, { matchAll, mode }: SearchRequest): boolean =>
  matchAll && tree.clauses.length > (mode === 'lexical' ? 1 : 0);

/** A name meets every clause. */
export function conditionOf(
  graph: WordGraph,
  names: readonly NameKey[],
  request: SearchRequest,
  table: TermTable,
): Condition {
  // An edit to a name can drop a whole word of the query.
  const keys = requiresWords(graph, request) ? names.filter(({ allowsEdit }) => !allowsEdit) : names;
  if (request.matchAll && graph.matches.length > 0)
    return withOperators(orName(allOf(requiredClauses(graph, table)), keys), graph, table);
  // Beside a vector, which every document has some likeness to, a hit need hold none of the words.
  const needsNone = request.mode !== 'lexical' || graph.matches.length + graph.tree.edges.length === 0;
  return withOperators(needsNone ? EVERY_DOCUMENT : anyOf(everyWay(graph), keys, table), graph, table);
}

/** That a document has the code, in any way. */
export function codeCondition(graph: WordGraph, code: Code): TextConditions {
  const table = new TermTable();
  const ways = graph.edges.filter(({ edge }) => covers(edge, code));
  return { terms: table.terms, conditions: [anyOf(ways, [], table)] };
}
