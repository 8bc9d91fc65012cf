import type { Matching, Ranking } from '../../engine/engine.js';
import type { Lookup } from './word-expander.js';

export interface PlanOptions {
  readonly matchAll: boolean;
  readonly prefix: boolean;
  readonly syntax: boolean;
  /** Whether a hit may hold none of the words, as when a vector ranks too. Phrases and `matchAll` still bind. */
  readonly wordsAreOptional?: boolean;
}

/** What one term of a plan stands for. */
export interface TermSource {
  /** As the query has it. */
  readonly text: string;
  readonly lookups: readonly Lookup[];
}

/** A query, ready for an engine. */
export interface Plan {
  /** Undefined if there is nothing to rank by: every match then scores 0, and comes in write order. */
  readonly query: Ranking['query'] | undefined;
  /** Built only when it is needed. */
  condition(): Matching['condition'];
  /** Whether a document can have a score and yet not match. */
  readonly narrows: boolean;
  /** About how many postings a search will read. */
  readonly cost: number;
  /** One for each term. Empty under `paper`. */
  sources(): TermSource[];
}

function planWithoutWords(clauses: [][]): Plan {
  return { query: undefined, condition: () => ({ clauses, excluded: [] }), narrows: true, cost: 0, sources: () => [] };
}

export const EVERYTHING: Plan = planWithoutWords([]);
/** Leaves the ranking to a vector. */
export const UNCONDITIONAL: Plan = { ...EVERYTHING, narrows: false };
export const NOTHING: Plan = planWithoutWords([[]]);
