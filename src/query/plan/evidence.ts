// What keeps a hybrid hit whose vector is under `minSimilarity`.

import type { NameKey } from '../../analysis/name-match.js';
import type { Condition } from '../../engine/query.js';
import { isListedFunctionWord } from '../words/function-words.js';
import { anyOf, wayOf } from './conditions.js';
import type { TermTable } from './term-table.js';
import type { TextPlan } from './text-plan.js';
import { isMet, standsAlone, type Way, type WordGraph } from './word-graph.js';

/**
 * Nearly any word is one edit from some word of an index, as `bread` is from `read`. So where a word matches nothing even
 * when corrected, as `banana` may, the query is more likely off the subject than misspelt.
 */
export function trustsCorrections(graph: WordGraph): boolean {
  return graph.parsed.clauses.every(
    ({ word, isOptional }, at) => isOptional || isMet(graph, at) || isListedFunctionWord(word.text),
  );
}

/** A word such as `for` is no evidence, unless the query has no other kind. */
export function evidenceOf({ graph }: TextPlan, names: readonly NameKey[], table: TermTable): Condition {
  const { parsed, matches, edges, languages } = graph;
  const tells = ({ text }: { text: string }): boolean => !languages.isLiveFunctionWord(text);
  const takesAny = !parsed.clauses.some(({ word }) => tells(word));
  const ways: Way[] = [
    ...parsed.clauses.flatMap(({ word }, at) =>
      standsAlone(graph, at) && (takesAny || tells(word)) ? wayOf(matches[at]) : [],
    ),
    ...edges.filter(({ edge }) => takesAny || edge.words.some(tells)),
  ];
  return anyOf(ways, names, table);
}
