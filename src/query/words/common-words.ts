// English words that are spelt rightly, whatever an index lacks.
import { commonWords } from './common-words.generated.js';

/** A word is filed under so many of its first letters. */
export const GROUP_LETTERS = 3;
/** The regular forms that a listed word may have: what each ends with, and what it takes the place of. */
export const FORMS = [
  ['s', ''],
  ['ed', 'e'],
  ['ing', 'e'],
] as const;

/**
 * After a group's letters, each word is a head and then the letters that it does not share with the word before. A head
 * is one of these. Its position is 8 times the number of further letters that are shared, plus a bit for each form.
 */
export const HEADS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ!#$%&()*+,-./:;<=>?@';

let known: Map<string, string> | undefined;

/** By their first letters. The script of a site starts with none, and adds those that it fetches. */
export function commonWordGroups(): Map<string, string> {
  known ??= new Map(commonWords.split(' ').map((group) => [group.slice(0, GROUP_LETTERS), group]));
  return known;
}

/** A bit for each of its `FORMS`, or -1 if it is not listed. */
function formsOf(word: string): number {
  const group = commonWordGroups().get(word.slice(0, GROUP_LETTERS)) ?? '';
  // The words ascend, so only one that shares all that has matched so far can match further.
  for (let at = GROUP_LETTERS, matched = at; at < group.length; ) {
    const head = HEADS.indexOf(group[at++]);
    let length = GROUP_LETTERS + (head >> 3);
    if (length < matched) break;
    for (; group[at] >= 'a'; at++, length++) if (length === matched && group[at] === word[matched]) matched++;
    if (matched === word.length && length === matched) return head & 7;
  }
  return -1;
}

export function isCommonWord(word: string): boolean {
  if (formsOf(word) >= 0) return true;
  return FORMS.some(([ending, dropped], bit) => {
    const stem = word.endsWith(ending) ? word.slice(0, -ending.length) : undefined;
    const has = (base: string): boolean => (Math.max(0, formsOf(base)) >> bit) % 2 === 1;
    return stem !== undefined && (has(stem + dropped) || (!stem.endsWith(dropped) && has(stem)));
  });
}
