// The words of the index that stand for a query word, and how a cluster finds them side by side.
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { MatchedWords } from '../../engine/query.js';
import type { Json } from './cluster.js';
import type { ClusterVocabulary } from './vocabulary.js';

export interface Form {
  readonly word: string;
  /** From 0 to 1. A spelling word has 0. */
  readonly similarity: number;
  readonly documents: number;
}

/** The word itself comes first, and then the forms that will touch the most scores. */
export function formsOf({ ids, similarities }: MatchedWords, vocabulary: ClusterVocabulary): Form[] {
  const forms = vocabulary.textsOf(ids).map((word, at) => ({
    word,
    similarity: similarities[at] / FULL_SIMILARITY,
    documents: vocabulary.counts.of(word).documents,
  }));
  const importance = ({ similarity, documents }: Form): number =>
    similarity === 1 ? Number.MAX_VALUE : similarity ** 2 * documents;
  return forms.sort((a, b) => importance(b) - importance(a));
}

export const wordsOf = (forms: readonly Form[]): string[] => forms.map(({ word }) => word);

/** Matches where one of the first `most` forms of each position stands, in order. Each form is a clause. */
export function inOrder(name: string, phrase: readonly (readonly Form[])[], most: number): Json {
  const clauses = phrase.map((forms) => ({
    span_or: { clauses: forms.slice(0, most).map(({ word }) => ({ span_term: { [`order.${name}`]: word } })) },
  }));
  return { span_near: { clauses, slop: 0, in_order: true } };
}
