import type { Matching, Ranking, TextCondition } from '../../engine/engine.js';
import type { Query } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import type { Lookup } from './lookup.js';

/** What one term of a plan stands for. */
export interface TermSource {
  /** As the query has it. */
  readonly text: string;
  readonly lookups: readonly Lookup[];
}

/** A query, expanded against the words of one index, and ready to execute. */
export interface Plan {
  readonly query: Query;
  /** Undefined if there is nothing to rank by: every match then scores 0, and comes in write order. */
  readonly scoring: Ranking['query'] | undefined;
  /** What a match must hold. It is built only when it is needed. */
  condition(): Matching['condition'];
  /** Whether a document can have a score and yet not match. */
  readonly narrows: boolean;
  /** About how many postings a search will read. */
  readonly cost: number;
  /** One for each term. Empty under `paper`. */
  sources(): TermSource[];
}

export const anyDocument = (): TextCondition => ({ clauses: [], excluded: [] });
const noDocument = (): TextCondition => ({ clauses: [[]], excluded: [] });

export function listing(query: Query): Plan {
  return { query, scoring: undefined, condition: anyDocument, narrows: true, cost: 0, sources: () => [] };
}

/** For a query with no words. Beside a vector it matches every document, and otherwise none. */
export function wordless(query: Query, { mode }: SearchRequest): Plan {
  return mode === 'lexical' ? { ...listing(query), condition: noDocument } : { ...listing(query), narrows: false };
}
