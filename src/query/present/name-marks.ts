// A hit may hold none of the query's words, and match only as a name: `newyrok` finds "New York".

import type { Analyser } from '../../analysis/analyser.js';
import type { NameKey } from '../../analysis/name-match.js';
import { Letters, nameWorth } from '../../analysis/name-match.js';
import type { Word } from '../../analysis/text-words.js';
import { isExtra } from '../../analysis/text-words.js';
import { MAX_NAME_WORDS } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { valuesAt } from '../../schema/paths.js';
import type { Highlight } from '../results.js';

/** In UTF-16 units. A longer text has too many words to be a name, or absurdly long ones. */
const LONGEST_NAME = 1024;

/** The fewest first words of a text that some key matches, if the text is a name. */
function matchedStart(text: string, keys: readonly NameKey[], analyser: Analyser): Word[] {
  const words = text.length <= LONGEST_NAME ? analyser.wordsOf(text).filter(({ role }) => !isExtra(role)) : [];
  if (words.length === 0 || words.length > MAX_NAME_WORDS) return [];
  const matches = (count: number): boolean => {
    const name = new Letters(words.slice(0, count).map((word) => word.text));
    return keys.some((key) => nameWorth(key, new Letters(key.text.split(' ')), name) > 0);
  };
  return matches(words.length) ? words.slice(0, words.findIndex((_, at) => matches(at + 1)) + 1) : [];
}

/** The names of one field that match. */
export function* markNames(
  document: object,
  field: string,
  keys: readonly NameKey[],
  analyser: Analyser,
): Steps<Highlight[]> {
  const highlights: Highlight[] = [];
  for (const [value, path] of keys.length > 0 ? valuesAt(document, field) : []) {
    const words =
      typeof value === 'string' || typeof value === 'number' ? matchedStart(String(value), keys, analyser) : [];
    if (words.length > 0) highlights.push({ start: words[0].start, end: words[words.length - 1].end, path: [...path] });
    yield;
  }
  return highlights;
}
