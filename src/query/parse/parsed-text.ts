import type { Word } from '../../analysis/text-words.js';
import type { FoundSynonym } from './synonyms.js';

/** Some neighbouring clauses: the position of the first, and the one after the last. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/**
 * Another way to meet some neighbouring clauses: a word, or several that must stand together in order. It may be a join
 * of typed words, a split of one, a rewriting or a synonym.
 */
export interface Edge extends Span {
  readonly words: readonly Word[];
  /** What it earns, as a share of what a typed word would. With 0, it only lets a document match. */
  readonly share: number;
  /**
   * How its words are looked for: just as they are, with the last unfinished, inside longer ones too, inside longer codes
   * that cut none of its numbers, as digits in any grouping, or as synonyms.
   */
  readonly seeking: 'literal' | 'unfinished' | 'inside' | 'inCodes' | 'digits' | 'synonym';
  /**
   * The `parts` of a code may give way to their clauses' matches. A `fallback` counts only where the index lacks what was
   * typed. Words that are `apart` need not stand together.
   */
  readonly kind: 'plain' | 'parts' | 'fallback' | 'apart';
  /** Whether it joins words that were typed with spaces. `New-York` has earned for those words, and earns nothing for this. */
  readonly isSpaced: boolean;
}

/** One thing: its words earn nothing by themselves, and only an edge that spans them all meets them. */
export interface Code extends Span {
  /**
   * One letter more or less in an `address` makes someone else's. A `doubtful` one is a code only if a document has it. One
   * that is `leftOut` has no edge, and a hit can do without it.
   */
  readonly kind: 'sure' | 'address' | 'doubtful' | 'leftOut';
}

/** One word as it was typed. A document meets the clause with that word, or with any edge that spans it. */
export interface Clause {
  readonly word: Word;
  readonly isQuoted: boolean;
  /** A part of a code may match only itself, or as a number itself with any leading zeros. */
  strictness: 'literal' | 'number' | undefined;
  readonly isUnfinished: boolean;
  /** Those of one word. They count as near matches of its own. */
  synonyms: readonly string[];
  /** Whether its word is only a piece of one, which adds to a score but meets nothing. */
  needsEdge: boolean;
  /** Whether a document can do without it under `all`, as it can without a half-typed article. */
  isOptional: boolean;
  /** Whether its word was put in place of the typed one. */
  readonly isRespelt: boolean;
  /** Whether a field with other rules has its word, which is then no typo. */
  isHeldElsewhere: boolean;
}

/** One text of a query, under the profile `text`. A hit meets one clause, or under `match: 'all'` every one. */
export interface ParsedText {
  readonly kind: 'words';
  readonly text: string;
  /** The words as a field that holds this text would have them, in order. */
  readonly placed: readonly Word[];
  readonly clauses: readonly Clause[];
  readonly edges: readonly Edge[];
  readonly codes: readonly Code[];
  /** Every synonym that a clause or an edge has. */
  readonly synonyms: readonly FoundSynonym[];
  /** Each must be there, word for word. */
  readonly phrases: readonly (readonly Word[])[];
  readonly excluded: readonly (readonly Word[])[];
}

export type Query =
  | ParsedText
  /** It lists every document. */
  | { readonly kind: 'blank'; readonly text: string }
  /** Only its vector counts. */
  | { readonly kind: 'meaning'; readonly text: string }
  /** Under `paper`. */
  | { readonly kind: 'grams'; readonly text: string };

export const isWithin = (word: Word, start: number, end: number): boolean => word.start >= start && word.start < end;

export const holds = ({ from, to }: Span, clause: number): boolean => from <= clause && clause < to;
export const covers = (outer: Span, inner: Span): boolean => outer.from <= inner.from && inner.to <= outer.to;

/** A spread would give the copy a shape of its own, and V8 would compile the planner again for each. */
export function edgeLike(edge: Edge, changes: Partial<Edge>): Edge {
  const { words = edge.words, to = edge.to, share = edge.share, seeking = edge.seeking, kind = edge.kind } = changes;
  return { words, from: edge.from, to, share, seeking, kind, isSpaced: edge.isSpaced };
}

/** A word that stands where another does. */
export const wordAt = (text: string, role: number, { start, end }: Pick<Word, 'start' | 'end'>): Word => ({
  text,
  role,
  start,
  end,
});
