import type { Id } from '../schema/settings.js';

/** A matched word: UTF-16 offsets, end exclusive, in the string at `path`. */
export interface Highlight {
  /** The offset of its first character. */
  start: number;
  /** The offset after its last. */
  end: number;
  /** The keys and array positions that lead to the string. */
  path: (string | number)[];
}

/** How a word matched. `form` is an inflection, `inside` a longer word that holds it, and `name` the whole query as a short field. */
export type MatchRule =
  'exact' | 'prefix' | 'form' | 'spelling' | 'inside' | 'typo' | 'synonym' | 'split' | 'join' | 'code' | 'name';

/** One word of a document that a word of the query matched. */
export interface FieldMatch {
  /** The path of the field that holds it. */
  field: string;
  /** In its searchable form. */
  word: string;
  /** How it matched. */
  rule: MatchRule;
}

/** What one word of the query did for a hit. The options `boost` and `prefer` each add one, at the end. */
export interface Contribution {
  /** As the query has it, or `'(boost)'` or `'(prefer)'`. */
  word: string;
  /** The document's words that it matched, in their searchable form, or the fields of the boost. */
  matched: string[];
  /** The same words, each with its field and its rule. */
  matches: FieldMatch[];
  /** Its part of the hit's score, with that of its pair with the word before, and its share of a matching name. */
  score: number;
}

/** One document that a search found. */
export interface Hit<Stored = Record<string, unknown>, Key extends Id = Id> {
  /** As it was given: a string or a number. */
  id: Key;
  /** Higher is better. Scores compare only within one search. */
  score: number;
  /** What the index stores of the document. */
  document: Stored;
  /** With a `near` sort: the metres to the document's nearest point, if it has one. */
  distance?: number;
  /** With the option `minSimilarity`: the cosine of its vector and the query's. */
  similarity?: number;
  /** With the option `highlight`: by field, where the query matched. */
  highlights?: Record<string, Highlight[]>;
  /** With the option `explain`. */
  explanation?: Contribution[];
  /** With `distinct: { field, limit }`. */
  group?: Group<Hit<Stored, Key>>;
}

/** The matches that share a hit's value of the `distinct` field. */
export interface Group<Member> {
  /** How many they are. */
  total: number;
  /** The best of them. The first is the hit's own document. */
  hits: Member[];
}

/** A value of a filterable field, and how many matches have it. */
export interface FacetCount<Value = string | number | boolean> {
  /** A date is an ISO 8601 string, a range is its name, and a bucket of an `interval` is its start. */
  value: Value;
  /** How many matches have it. */
  count: number;
}

/** The ends of a field's values among the matches. Both are null if no match has a value. */
export interface FieldStats {
  /** A date is an ISO 8601 string. */
  min: number | string | null;
  /** A date is an ISO 8601 string. */
  max: number | string | null;
}

/** A word of the query that was taken for a misspelling. */
export interface Correction {
  /** As the query has it. */
  word: string;
  /** The likeliest word that was searched for in its place, in its searchable form. */
  searched: string;
}

/** A page of hits, best first. */
export interface SearchResult<Stored = Record<string, unknown>, Key extends Id = Id> {
  /** The page that `limit` and `offset` chose. */
  hits: Hit<Stored, Key>[];
  /** With the option `cursor` or `after`, unless this is the last page: give it as `after` for the next. */
  cursor?: string;
  /** With the option `count`: the exact number of matches, or under `distinct` of their groups. */
  total?: number;
  /** With the option `facets`: by field, its most frequent values, its ranges or its buckets. */
  facets?: Record<string, FacetCount[]>;
  /** With the option `stats`: by field. */
  stats?: Record<string, FieldStats>;
  /** With the option `corrections`: in the order of the query. */
  corrections?: Correction[];
}

/** A query that the user may be about to type. */
export interface Suggestion {
  /** The query, with its last word completed. */
  text: string;
  /** How many documents match its earlier words and hold its last. */
  count: number;
}

/** Scores texts against a query, as a cross-encoder does. Higher is better. */
export interface Reranker {
  /** A number for each text, in order. */
  score(
    query: string,
    texts: string[],
    options: { signal?: AbortSignal },
  ): Promise<ArrayLike<number>> | ArrayLike<number>;
}
