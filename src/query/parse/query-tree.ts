import { Role, type Word } from '../../analysis/text-words.js';
import type { FoundSynonym } from './synonyms.js';

/** Another way to meet one or more neighbouring clauses: a word, or several that must stand together in order. */
export interface Alternative {
  readonly words: readonly Word[];
  /** Whether its last word may be only the start of a word. */
  readonly isUnfinished: boolean;
  /** What it earns, as a share of what a typed word would. With 0, it only lets a document match. */
  readonly weight: number;
  /** Whether a longer word that holds it will do, as a phone number with its country code does. */
  readonly mayBeInside?: boolean;
  /** Whether it joins words that were typed with spaces. `New-York` has earned for those words, and earns nothing for this. */
  readonly isSpaced?: boolean;
  /** Whether it is a synonym. Its `weight` is then a share of what the words that it stands for can earn. */
  readonly isSynonym?: boolean;
}

/** One word as it was typed. A document meets the clause with that word, or with any of its alternatives. */
export interface Clause {
  readonly word: Word;
  readonly isQuoted: boolean;
  readonly isUnfinished: boolean;
  readonly alternatives: Alternative[];
  /** Those of one word. They count as near matches of its own. */
  readonly synonyms: string[];
  /** Whether its word is only a piece of one, which adds to a score but meets nothing. */
  needsAlternative: boolean;
  /** Whether a document can do without it under `all`, as it can without a half-typed article. */
  readonly isOptional: boolean;
  /** Whether its word was put in place of the typed one. */
  readonly isRespelt: boolean;
}

/** A query under `text`. A hit meets one clause, or under `match: 'all'` every one. */
export interface QueryTree {
  readonly kind: 'words';
  readonly text: string;
  /** The words as a field that holds this text would have them, in order. */
  readonly placed: readonly Word[];
  readonly clauses: readonly Clause[];
  /** Every alternative, once. Those that no clause has, such as character pairs, only add to the score. */
  readonly alternatives: readonly Alternative[];
  /** Every synonym that a clause or an alternative has. */
  readonly synonyms: readonly FoundSynonym[];
  /** Each must be there, word for word. */
  readonly phrases: readonly (readonly Word[])[];
  readonly excluded: readonly (readonly Word[])[];
}

export type Query =
  | QueryTree
  /** It lists every document. */
  | { readonly kind: 'blank'; readonly text: string }
  /** Only its vector counts. */
  | { readonly kind: 'meaning'; readonly text: string }
  /** Under `paper`. */
  | { readonly kind: 'grams'; readonly text: string };

/** A query for just one word of the index, as it is. */
export function literalQuery(text: string): QueryTree {
  const clause: Clause = {
    word: { text, role: Role.word, start: 0, end: text.length },
    isQuoted: true,
    isUnfinished: false,
    alternatives: [],
    synonyms: [],
    needsAlternative: false,
    isOptional: false,
    isRespelt: false,
  };
  return {
    kind: 'words',
    text,
    placed: [],
    clauses: [clause],
    alternatives: [],
    synonyms: [],
    phrases: [],
    excluded: [],
  };
}

export const isWithin = (word: Word, start: number, end: number): boolean => word.start >= start && word.start < end;
