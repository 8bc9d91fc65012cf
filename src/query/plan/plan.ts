import type { NameKey } from '../../analysis/name-match.js';
import type {
  Condition,
  FieldNumbers,
  FieldWeight,
  PaperQuery,
  Ranking,
  TextConditions,
  TextQuery,
} from '../../engine/query.js';
import type { PlanMemory } from '../cursor.js';
import type { Filter } from '../parse/where.js';
import type { Searched, SearchRequest } from '../request.js';
import type { MatchRule } from '../results.js';
import { EVERY_DOCUMENT, NO_DOCUMENT } from './conditions.js';

/** A part of a query such as `label:bug`. No engine sees one: it becomes a mask first. */
export interface FilterPart {
  readonly kind: 'filter';
  readonly filter: Filter;
}

export type Requirement = Condition<FilterPart>;
export type Requirements = TextConditions<FilterPart>;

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
  /** Whether it is one character of a longer run, which says little by itself. */
  readonly isStray: boolean;
  readonly fields: FieldNumbers;
  /** One set for each of its words. Several count only where they stand together in order. */
  readonly words: WordSets;
  /** Whether it stands within a phrase in quotation marks. */
  readonly isQuoted: boolean;
  /** For a word as typed, and no edge: where it stands in the query. It has a source for each group of fields. */
  readonly typedAt: string | undefined;
  /** How it matches one of its words. */
  ruleOf(word: string): MatchRule;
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
  readonly searched: Searched;
}

/** What a query marks in a text. */
export interface Marks {
  /** Together they give the score by words. Empty under `paper`. */
  sources(): Iterable<TermSource>;
  /** Those in quotation marks. */
  phrases(): WordSets[];
  names(): NameKey[];
}

/** A query, with the words of one index, and ready to execute. */
export interface Plan {
  /** What a model reads of the query. It is blank for a listing. */
  readonly text: string;
  readonly fields: readonly FieldWeight[];
  /** Undefined if there is nothing to rank by: every match then scores 0, and comes in write order. */
  readonly scoring: Ranking['query'] | undefined;
  /** What a match must hold: one condition, whose terms are those of `scoring`. It is built only when it is needed. */
  matching(): Requirements | PaperQuery;
  /** Whether that condition has filters. */
  readonly hasFilters: boolean;
  /** What a match must hold besides, to be a hit by its words alone. Under `paper` there is none, and any score will do. */
  readonly evidence: TextConditions | undefined;
  /** Whether a document can pass those filters, have a score, and yet not match. */
  readonly narrows: boolean;
  /** Whether a document can match and yet have no score, although there is `scoring`. */
  readonly mayLackScore: boolean;
  /** About how many postings a search will read. */
  readonly cost: number;
  /** Those of all fields, or of one by its number. Fields that have the same marks get the same object. */
  marks(field?: number): Marks;
  misspellings(): Misspelling[];
  memory(): PlanMemory;
}

const nothing = (): never[] => [];
const NO_MARKS: Marks = { sources: nothing, phrases: nothing, names: nothing };
/** For a plan that has no words to show. */
export const NO_WORDS = {
  hasFilters: false,
  mayLackScore: false,
  evidence: undefined,
  marks: () => NO_MARKS,
  misspellings: nothing,
  memory: () => ({ weights: [] }),
};

export const anyDocument = (): TextConditions => ({ terms: [], conditions: [EVERY_DOCUMENT] });
const noDocument = (): TextConditions => ({ terms: [], conditions: [NO_DOCUMENT] });

export function listing(text: string, { fields }: SearchRequest): Plan {
  return { text, fields, scoring: undefined, matching: anyDocument, narrows: true, cost: 0, ...NO_WORDS };
}

/** For a query with no words. Beside a vector it matches every document, and otherwise none. */
export function wordless(text: string, request: SearchRequest): Plan {
  const all = listing(text, request);
  return request.mode === 'lexical' ? { ...all, matching: noDocument } : { ...all, narrows: false };
}
