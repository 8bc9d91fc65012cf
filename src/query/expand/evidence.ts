// What keeps a hybrid hit whose vector is under `minSimilarity`.

import type { NameKey } from '../../analysis/name-match.js';
import type { TextCondition } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import type { ExpandedClause, ExpandedTree, Found } from './expanded-tree.js';
import { expandTree, ownPhrases, phraseOf } from './expanded-tree.js';
import { isListedFunctionWord, isLiveFunctionWord } from './function-words.js';
import { nameKeysOf } from './name-keys.js';
import { anyDocument } from './plan.js';
import { foldedCondition } from './repeats.js';
import { termsOf } from './terms.js';
import type { Vocabulary } from './vocabulary.js';
import { WordExpander } from './word-expander.js';

/**
 * Nearly any word is one edit from some word of an index, as `bread` is from `read`. So where a word matches nothing even
 * when corrected, as `banana` may, the query is more likely off the subject than misspelt.
 */
function trustsCorrections({ clauses, alternatives }: ExpandedTree): boolean {
  const isMet = (found: ExpandedClause): boolean =>
    found.expanded.size > 0 || found.alternatives.some((alternative) => alternatives.has(alternative));
  return clauses.every((found) => isMet(found) || isListedFunctionWord(found.word.text));
}

/** A word such as `for` is no evidence, unless the query has no other kind. */
function tellingWordsOf({ clauses, alternatives }: ExpandedTree, vocabulary: Vocabulary): (readonly Found[])[] {
  const all = [...clauses.flatMap(ownPhrases), ...alternatives.values()];
  const tells = ({ word }: Found): boolean => !isLiveFunctionWord(word.text, vocabulary);
  return clauses.some(tells) ? all.filter((found) => found.some(tells)) : all;
}

function conditionOf(expanded: ExpandedTree, names: readonly NameKey[], vocabulary: Vocabulary): TextCondition {
  return foldedCondition({ ...anyDocument(), clauses: [tellingWordsOf(expanded, vocabulary).map(phraseOf)], names });
}

/** `expanded` and `names` are those of the query's plan. */
export function* evidenceOf(
  query: QueryTree,
  expanded: ExpandedTree,
  names: readonly NameKey[],
  request: SearchRequest,
  vocabulary: Vocabulary,
): Steps<TextCondition> {
  if (!request.tolerate.typos || trustsCorrections(expanded)) return conditionOf(expanded, names, vocabulary);
  const tolerate = { ...request.tolerate, typos: false };
  const asTyped = yield* expandTree(query, tolerate, WordExpander.of(vocabulary, request.fieldNumbers));
  const terms = termsOf(asTyped, request.fields, vocabulary);
  return conditionOf(asTyped, nameKeysOf(query, asTyped, terms, { ...request, tolerate }, vocabulary), vocabulary);
}
