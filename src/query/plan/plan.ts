import type { Matching, Ranking, TextConditions, TextQuery } from '../../engine/query.js';
import type { Query } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { EVERY_DOCUMENT, NO_DOCUMENT } from './conditions.js';

/** The words of the index that may stand in one place, in their searchable form. */
export class WordSet {
  private set: ReadonlySet<string> | undefined = undefined;

  constructor(
    readonly words: readonly string[],
    /** Any word that starts so is among them too. */
    readonly start: string | undefined,
  ) {}

  get isEmpty(): boolean {
    return this.words.length === 0 && this.start === undefined;
  }

  has(word: string): boolean {
    this.set ??= new Set(this.words);
    return this.set.has(word) || (this.start !== undefined && word.startsWith(this.start));
  }
}

export type WordSets = readonly WordSet[];

/** A word of the query, or an edge. */
export interface TermSource {
  /** As the query has it. */
  readonly text: string;
  /** The `Role` of its first word. */
  readonly role: number;
  /** One set for each of its words. Several count only where they stand together in order. */
  readonly words: WordSets;
  /** Whether it stands within a phrase in quotation marks. */
  readonly isQuoted: boolean;
  /** Whether it is a word as typed, and no edge. */
  readonly isTyped: boolean;
  /** The same for sources that earn the same. */
  key(): string;
  /** Gives its part of the score by words, and no other part. */
  query(): TextQuery;
}

/** A word of the query that was taken for a typo. */
export interface Misspelling {
  readonly typed: string;
  /** What was searched for in its place, likeliest first. */
  readonly readings: readonly string[];
}

/** A query, with the words of one index, and ready to execute. */
export interface Plan {
  readonly query: Query;
  /** Undefined if there is nothing to rank by: every match then scores 0, and comes in write order. */
  readonly scoring: Ranking['query'] | undefined;
  /** What a match must hold: one condition, whose terms are those of `scoring`. It is built only when it is needed. */
  matching(): Matching['query'];
  /** What a match must hold besides, to be a hit by its words alone. Under `paper` there is none, and any score will do. */
  readonly evidence: TextConditions | undefined;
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
export const NO_SOURCES = { sources: nothing, phrases: nothing, misspellings: nothing, evidence: undefined };

export const anyDocument = (): TextConditions => ({ terms: [], conditions: [EVERY_DOCUMENT] });
const noDocument = (): TextConditions => ({ terms: [], conditions: [NO_DOCUMENT] });

export function listing(query: Query): Plan {
  return { query, scoring: undefined, matching: anyDocument, narrows: true, cost: 0, ...NO_SOURCES };
}

/** For a query with no words. Beside a vector it matches every document, and otherwise none. */
export function wordless(query: Query, { mode }: SearchRequest): Plan {
  return mode === 'lexical' ? { ...listing(query), matching: noDocument } : { ...listing(query), narrows: false };
}
