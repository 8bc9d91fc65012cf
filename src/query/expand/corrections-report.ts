// What the option `corrections` shows. A word is searched for in several readings, and only a likely typo is reported.

import type { QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import type { ExpandedTree } from './expanded-tree.js';
import { addsEnding } from './forms.js';
import type { Misspelling } from './plan.js';
import type { Vocabulary } from './vocabulary.js';

/** Whether one only has another ending, as `canciones` and `cancion` have, or `libri` and `libro`. */
function isInflection(word: string, other: string): boolean {
  if (word.startsWith(other)) return addsEnding(other, word) && word.at(-1) !== word.at(-2);
  const stem = word.slice(0, -1);
  return other.slice(0, -1) === stem && addsEnding(stem, word) && addsEnding(stem, other);
}

/** Whether some name starts with just these letters, as "New York" does with `newyork`. */
function startsName(text: string, { fields, tolerate }: SearchRequest, { searcher }: Vocabulary): boolean {
  const key = {
    text,
    allowsEdit: false,
    whole: 0,
    respacedWhole: 1,
    start: 1,
    unfinished: 0,
    respacedShare: 1,
    coverageShare: 0,
  };
  return tolerate.forms && searcher.hasName(key, fields);
}

export function reportCorrections(
  { text }: QueryTree,
  { clauses }: ExpandedTree,
  request: SearchRequest,
  vocabulary: Vocabulary,
): Misspelling[] {
  return clauses.flatMap(({ clause, word, expanded: { corrections, isKnown } }) => {
    const typed = text.slice(word.start, word.end);
    const isTypo = (correction: string): boolean => !(request.tolerate.forms && isInflection(word.text, correction));
    if (clause.isRespelt) return [{ typed, readings: [word.text] }];
    if (corrections.length === 0 || !isTypo(corrections[0])) return [];
    return !isKnown && startsName(word.text, request, vocabulary)
      ? []
      : [{ typed, readings: corrections.filter(isTypo) }];
  });
}
