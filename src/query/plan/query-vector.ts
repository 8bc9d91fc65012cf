// A query's vector under a learnt model. It is made of the words that the query matched, so a typo is mended, a new form of
// a word takes the row of a known one, and a scope can tell nothing of the words that only others have.
import { Role } from '../../analysis/text-words.js';
import type { VectorSpace } from '../../engine/vectors.js';
import type { WordModel } from '../../engine/word-model.js';
import { toByteString } from '../../platform/bytes.js';
import { closestIds } from './most-words.js';
import type { Plan } from './plan.js';
import { TreePlan } from './tree-plan.js';
import type { Vocabulary } from './vocabulary.js';
import type { WordMatch } from './word-match.js';

/** Undefined if the model knows none of its words. */
export function vectorOfPlan(plan: Plan, model: WordModel, vocabulary: Vocabulary): Uint8Array | undefined {
  const rowOf = (match: WordMatch): number | undefined => {
    const own = match.documents > 0 ? model.rowOf(toByteString(match.meant)) : -1;
    if (own >= 0) return own;
    return vocabulary
      .textsOf(closestIds(match))
      .sort()
      .map((word) => model.rowOf(toByteString(word)))
      .find((row) => row >= 0);
  };
  const counts = new Map<number, number>();
  for (const { plans, place } of plan instanceof TreePlan ? plan.texts : []) {
    if (place === 'negated' || plans.length === 0) continue;
    const ofClauses = plans[0].graph.matches.map((_, at) =>
      plans.map(({ graph }) => rowOf(graph.matches[at])).find((row) => row !== undefined),
    );
    // A join or a split stands in for words that have no row. Pairs of characters are the words of their scripts.
    const ofEdges = plans[plans.length - 1].graph.edges
      .filter(
        ({ edge: { words, from, to } }) => words[0].role === Role.span || ofClauses.slice(from, to).includes(undefined),
      )
      .flatMap(({ matches }) => matches.map(rowOf));
    for (const row of [...ofClauses, ...new Set(ofEdges.filter((row) => !ofClauses.includes(row)))])
      if (row !== undefined) counts.set(row, (counts.get(row) ?? 0) + 1);
  }
  return counts.size > 0 ? model.embed(counts, vocabulary.settings.vectors as VectorSpace) : undefined;
}
