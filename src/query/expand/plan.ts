import type { Matching, Ranking, Term, TextCondition } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Query } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';

/** For each position, the words of the index that may stand there, in their searchable form. */
export type WordSets = readonly ReadonlySet<string>[];

/** A word of the query, or an alternative to some. */
export interface TermSource {
  /** As the query has it. */
  readonly text: string;
  /** The `Role` of its first word. */
  readonly role: number;
  /** One set for each of its terms. Several count only where they stand together in order. */
  readonly words: WordSets;
  /** Whether it stands within a phrase in quotation marks. */
  readonly isQuoted: boolean;
  /** Whether it is a word as typed, and no alternative. */
  readonly isTyped: boolean;
  /** Those that give its part of the score by words, and no other part. */
  terms(): Term[];
}

/** A word of the query that was taken for a typo. */
export interface Misspelling {
  readonly typed: string;
  /** What was searched for in its place, likeliest first. */
  readonly readings: readonly string[];
}

/** A query, expanded against the words of one index, and ready to execute. */
export interface Plan {
  readonly query: Query;
  /** Undefined if there is nothing to rank by: every match then scores 0, and comes in write order. */
  readonly scoring: Ranking['query'] | undefined;
  /** What a match must hold. It is built only when it is needed. */
  condition(): Matching['condition'];
  /** What a match must hold besides, to be a hit by its words alone. Under `paper` there is none, and any score will do. */
  evidence?(): Steps<TextCondition>;
  /** Whether a document can have a score and yet not match. */
  readonly narrows: boolean;
  /** About how many postings a search will read. */
  readonly cost: number;
  /** Together they give the score by words. Empty under `paper`. */
  sources(): Iterable<TermSource>;
  /** Those in quotation marks. */
  phrases(): WordSets[];
  misspellings(): Misspelling[];
}

const nothing = (): never[] => [];
/** For a plan that has no words to show. */
export const NO_SOURCES = { sources: nothing, phrases: nothing, misspellings: nothing };

export const anyDocument = (): TextCondition => ({ clauses: [], names: [], required: [], excluded: [] });
const noDocument = (): TextCondition => ({ ...anyDocument(), clauses: [[]] });

export function listing(query: Query): Plan {
  return { query, scoring: undefined, condition: anyDocument, narrows: true, cost: 0, ...NO_SOURCES };
}

/** For a query with no words. Beside a vector it matches every document, and otherwise none. */
export function wordless(query: Query, { mode }: SearchRequest): Plan {
  return mode === 'lexical' ? { ...listing(query), condition: noDocument } : { ...listing(query), narrows: false };
}
