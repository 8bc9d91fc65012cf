// What a document must hold to match a query.
import type { NameKey } from '../../analysis/name-match.js';
import type { Condition, TextConditions } from '../../engine/query.js';
import { type Code, covers } from '../parse/parsed-text.js';
import { TermTable } from './term-table.js';
import { standsAlone, type Way, type WordGraph, waysOf } from './word-graph.js';
import type { WordMatch } from './word-match.js';

export const EVERY_DOCUMENT: Condition = { kind: 'all', parts: [] };
export const NO_DOCUMENT: Condition = { kind: 'any', parts: [] };
/** A list with no more conditions than this is not searched for repeats. */
const MOST_UNCHECKED = 16;

/** An engine reads the postings of each part, so a long query's repeats are dropped. */
export function joined<Other = never>(kind: 'all' | 'any' | 'not', parts: Condition<Other>[]): Condition<Other> {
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

export const orName = (condition: Condition, keys: readonly NameKey[]): Condition =>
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
    if (!graph.parsed.clauses[at].isOptional) required.push(costed(at, waysOf(graph, at), table));
  return required;
}

/** The rarest goes first, and leaves the others few documents to look at. */
export function allOf(clauses: CostedClause[]): Condition {
  return joined(
    'all',
    clauses.sort((a, b) => a.postings - b.postings).map(({ condition }) => condition),
  );
}

/** One text's words in one group of fields, and the table that takes their terms. */
export interface TabledGraph {
  readonly graph: WordGraph;
  readonly table: TermTable;
}

/** Adds the phrases in quotation marks, and the exclusions. Each may be in any of the groups. */
export function withOperators(condition: Condition, groups: readonly TabledGraph[]): Condition {
  const { phrases, excluded } = groups[0].graph;
  if (phrases.length + excluded.length === 0) return condition;
  const inEachGroup = (kind: 'phrases' | 'excluded', at: number): Condition[] =>
    groups.map(({ graph, table }) => together(graph[kind][at], table));
  const barred = excluded.flatMap((_, at) => inEachGroup('excluded', at));
  return joined('all', [
    ...phrases.map((_, at) => joined('any', inEachGroup('phrases', at))),
    condition,
    ...(barred.length > 0 ? [joined('not', barred)] : []),
  ]);
}

/** That a document meets a clause in any of the groups. */
export function clauseIn(groups: readonly TabledGraph[], clause: number): CostedClause {
  if (groups.length === 1) return costed(clause, waysOf(groups[0].graph, clause), groups[0].table);
  const all = groups.map(({ graph, table }) => costed(clause, waysOf(graph, clause), table));
  const postings = all.reduce((sum, one) => sum + one.postings, 0);
  return {
    position: clause,
    condition: joined(
      'any',
      all.map(({ condition }) => condition),
    ),
    postings,
  };
}

/** That a document has the code, in any way. */
export function codeCondition(graph: WordGraph, code: Code): TextConditions {
  const table = new TermTable();
  const ways = graph.edges.filter(({ edge }) => covers(edge, code));
  return { terms: table.terms, conditions: [anyOf(ways, [], table)] };
}
