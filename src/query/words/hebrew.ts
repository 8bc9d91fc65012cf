// Hebrew joins "and", "the", "in", "to", "from", "that" and "as" to the front of the next word.

import { Reach } from '../../analysis/constants.js';
import type { SoughtWord } from './sought-word.js';
import type { Variant } from './variant.js';

const ARTICLE = 'ה';
const PREFIXES = 'ו ה ב ל מ ש כ וה וב ול ומ וש וכ שה שב של שמ מה כש ומה ושה כשה וכש'.split(' ');
/** These are also tried in the place of a prefix that was typed. */
const COMMONEST_PREFIXES = [ARTICLE, 'ב', 'ל', 'ו'];
/** Two letters with a prefix, or without one, are too often another word. */
const SHORTEST_STEM = 3;

export const isHebrew = (unit: number): boolean => unit >= 0x5d0 && unit <= 0x5ea;

/** The word with each prefix, and without any that it seems to have. */
export function hebrewVariants({ word, length, reach }: SoughtWord): Variant[] {
  const words = new Set<string>();
  if (length >= SHORTEST_STEM) for (const prefix of PREFIXES) words.add(prefix + word);
  else if (length === 2) words.add(ARTICLE + word);
  for (const prefix of PREFIXES) {
    if (!word.startsWith(prefix) || length - prefix.length < SHORTEST_STEM) continue;
    const stem = word.slice(prefix.length);
    words.add(stem);
    for (const other of COMMONEST_PREFIXES) words.add(other + stem);
  }
  words.delete(word);
  return Array.from(words, (variant) => ({ word: variant, reach: reach & Reach.completions }));
}
