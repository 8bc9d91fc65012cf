// One text of a query, in all the fields that it searches.
import type { NameKey } from '../../analysis/name-match.js';
import type { Condition, FieldNumbers } from '../../engine/query.js';
import { NONE } from '../../platform/none.js';
import type { Place } from '../parse/query-tree.js';
import {
  allOf,
  anyOf,
  type CostedClause,
  clauseIn,
  EVERY_DOCUMENT,
  everyWay,
  joined,
  NO_DOCUMENT,
  orName,
  type TabledGraph,
  withOperators,
} from './conditions.js';
import type { TermTable } from './term-table.js';
import type { TextPlan } from './text-plan.js';

export interface PlannedText {
  /** One for each group of fields, the strictest first. A text with no words has none. */
  readonly plans: readonly TextPlan[];
  readonly place: Place;
  readonly isPhrase: boolean;
  /** Beside a vector, which every document has some likeness to, a hit may hold none of the words. */
  readonly needsWords: boolean;
}

/** A plan, as a part of a whole query. */
export interface Group extends TabledGraph {
  readonly plan: TextPlan;
  /** Null if they are all that the query searches. */
  readonly fields: FieldNumbers;
  readonly names: readonly NameKey[];
}

export function groupOf(plan: TextPlan, fieldCount: number, table: TermTable): Group {
  const { graph, request } = plan;
  const fields = request.fields.length === fieldCount ? null : request.fieldNumbers;
  const names = fields ? plan.names.map((key) => ({ ...key, fields })) : plan.names;
  return { plan, graph, table: table.within(fields), fields, names };
}

/** The clauses that `match: 'all'` requires, or `'most'` does at first. */
export function requiredIn({ plans, isPhrase }: PlannedText): readonly number[] {
  if (plans.length === 0 || isPhrase || plans[0].request.match === 'any') return NONE;
  const { clauses } = plans[0].graph.parsed;
  const required: number[] = [];
  for (let at = 0; at < clauses.length; at++)
    if (!plans.some(({ graph }) => graph.parsed.clauses[at].isOptional)) required.push(at);
  if (plans[0].request.match === 'all') return required;
  const telling = required.filter(
    (at) => !plans.some(({ graph }) => graph.languages.mayBeFunctionWord(clauses[at].word.text)),
  );
  return telling.length > 0 ? telling : required;
}

/** Whether a hit needs several words, or beside a vector, any. */
function requiresWords({ plans: [{ graph, request }], needsWords }: PlannedText): boolean {
  return request.match !== 'any' && graph.parsed.clauses.length > (needsWords ? 1 : 0);
}

/** Whether a document can have a score by this text, and yet not match it. */
export function narrowsBy(text: PlannedText): boolean {
  for (let at = 0; at < text.plans.length; at++) {
    const { graph, request, parts } = text.plans[at];
    const { clauses, phrases, excluded } = graph.parsed;
    if (parts.length === 0 || phrases.length + excluded.length > 0 || requiresWords(text)) return true;
    const hasPieces =
      clauses.some(({ needsEdge }) => needsEdge) ||
      graph.edges.some(({ edge }) => edge.kind === 'apart' || (request.match !== 'any' && edge.from === edge.to));
    if (hasPieces && text.needsWords) return true;
  }
  return false;
}

/** What a document must hold to match the text, if it needs these clauses. A name meets every clause. */
export function conditionOf(text: PlannedText, groups: readonly Group[], required: readonly number[]): Condition {
  if (groups.length === 0) return text.needsWords ? NO_DOCUMENT : EVERY_DOCUMENT;
  const { matches, parsed, phrases } = groups[0].graph;
  if (text.isPhrase) return phrases.length > 0 ? withOperators(EVERY_DOCUMENT, groups) : NO_DOCUMENT;
  const all = groups.length === 1 ? groups[0].names : groups.flatMap(({ names }) => names);
  // An edit to a name can drop a whole word of the query.
  const keys = requiresWords(text) ? all.filter(({ allowsEdit }) => !allowsEdit) : all;
  if (required.length > 0) {
    const clauses: CostedClause[] = [];
    for (let at = 0; at < required.length; at++) clauses.push(clauseIn(groups, required[at]));
    return withOperators(orName(allOf(clauses), keys), groups);
  }
  if (!text.needsWords || matches.length + parsed.edges.length === 0) return withOperators(EVERY_DOCUMENT, groups);
  const inAnyGroup = joined(
    'any',
    groups.map(({ graph, table }) => anyOf(everyWay(graph), NONE, table)),
  );
  return withOperators(orName(inAnyGroup, keys), groups);
}
