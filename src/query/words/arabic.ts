// Arabic joins its article, and "and", "with", "for", "so" and "as", to the front of the next word.
import { Reach } from '../../analysis/constants.js';
import { NONE } from '../../platform/none.js';
import type { SoughtWord } from './sought-word.js';
import { exactly, type Variant } from './variant.js';

/** The article, perhaps after a particle, and one letter. With a second letter, the analyser strips it. */
const ARTICLE_AND_LETTER = /^(?:[وبكف]?ال|لل).$/;
const PREFIXES = 'و ب ل ف ك وب ول'.split(' ');
/** Two letters with a prefix, or without one, are too often another word. */
const SHORTEST_STEM = 3;

const isArabic = ({ word }: SoughtWord): boolean => word.charCodeAt(0) >= 0x621 && word.charCodeAt(0) <= 0x64a;

export function continueArticle({ word, length, accented }: SoughtWord): Variant[] {
  if (!ARTICLE_AND_LETTER.test(word)) return [];
  const wasStripped = (accented?.match(/\p{Lo}/gu)?.length ?? length) > length;
  return wasStripped ? [] : [{ word: word.slice(-1), reach: Reach.completions, accepts: (found) => found.length > 1 }];
}

export function withArabicPrefixes(sought: SoughtWord): readonly Variant[] {
  if (!(sought.reach & Reach.forms) || !isArabic(sought) || sought.length < SHORTEST_STEM) return NONE;
  return PREFIXES.map((prefix) => exactly(prefix + sought.word));
}

/** Many words start with those letters by themselves. */
export function withoutArabicPrefix(sought: SoughtWord): readonly Variant[] {
  const { word, length, reach } = sought;
  if (!(reach & Reach.forms) || !isArabic(sought)) return NONE;
  return PREFIXES.filter((prefix) => word.startsWith(prefix) && length - prefix.length >= SHORTEST_STEM).map((prefix) =>
    exactly(word.slice(prefix.length)),
  );
}
