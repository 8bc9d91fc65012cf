import type { NameKey } from '../../analysis/name-match.js';
import type { Condition, Phrase } from '../query.js';

/** One word of a document, as one term matches it. */
export interface Occurrence {
  /** Counts through all the document's tokens, so no two fields or items are neighbours. */
  readonly position: number;
  readonly term: number;
  readonly similarity: number;
  readonly field: number;
  readonly isExtra: boolean;
  readonly isInLead: boolean;
  readonly isCompletion: boolean;
}

/**
 * Where the terms of a phrase stand side by side, up to an occurrence of its last: the similarity of the word before that
 * one. Otherwise 0.
 */
export function similarityBefore(found: readonly Occurrence[], last: number, phrase: Phrase): number {
  if (found[last].isExtra) return 0;
  let before = 0;
  for (
    let term = phrase.length - 2, position = found[last].position - 1, at = last - 1;
    term >= 0;
    term--, position--
  ) {
    let best = 0;
    for (; at >= 0 && found[at].position >= position; at--)
      if (found[at].position === position && found[at].term === phrase[term])
        best = Math.max(best, found[at].similarity);
    if (best === 0) return 0;
    before ||= best;
  }
  return before;
}

/** Whether a document with these occurrences meets a condition. */
export function meets(
  condition: Condition,
  found: readonly Occurrence[],
  hasName: (keys: readonly NameKey[]) => boolean,
): boolean {
  const byTerm: number[][] = [];
  for (const [at, { term }] of found.entries()) if (!byTerm[term]?.push(at)) byTerm[term] = [at];
  const holds = (part: Condition): boolean => {
    if (part.kind === 'name') return hasName(part.keys);
    if (part.kind !== 'phrase')
      return part.kind === 'all' ? part.parts.every(holds) : part.parts.some(holds) === (part.kind === 'any');
    const { phrase } = part;
    return (
      byTerm[phrase[phrase.length - 1]]?.some((at) => phrase.length === 1 || similarityBefore(found, at, phrase) > 0) ??
      false
    );
  };
  return holds(condition);
}
