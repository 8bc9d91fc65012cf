import type { Analyser } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { Role } from '../../analysis/text-words.js';
import { digraphVariants } from './digraphs.js';
import { isForm } from './forms.js';
import { hanVariants } from './han-variants.js';
import { continueCharacter, continuePair } from './hangul.js';
import { hebrewVariants, isHebrew } from './hebrew.js';
import type { Lookup } from './lookup.js';
import type { Variant } from './variant.js';

/** The article, perhaps after a particle, and one letter. With a second letter, the analyser strips it. */
const ARTICLE_AND_LETTER = /^(?:[وبكف]?ال|لل).$/;
const HAN = /\p{Script=Han}/u;

const isCyrillic = (unit: number): boolean => unit >= 0x400 && unit < 0x530;

function continueArticle({ word, length, accented }: Lookup): Variant[] {
  if (!ARTICLE_AND_LETTER.test(word)) return [];
  const wasStripped = (accented?.match(/\p{Lo}/gu)?.length ?? length) > length;
  return wasStripped ? [] : [{ word: word.slice(-1), reach: Reach.completions, accepts: (found) => found.length > 1 }];
}

/** What a half-typed word may become, where that does not simply start with it. */
export function continuationsOf(lookup: Lookup): Variant[] {
  const { word, role, length } = lookup;
  if (role === Role.character) return continueCharacter(word);
  if (role === Role.span) return length === 2 ? continuePair(word) : [];
  return role === Role.word ? continueArticle(lookup) : [];
}

/** A character or a pair in every mix of traditional and simplified, since each may have several counterparts. */
function chineseVariants(word: string): Variant[] {
  if (!HAN.test(word)) return [];
  let spellings = [''];
  for (const character of word) {
    const choices = [character, ...hanVariants(character)];
    spellings = spellings.flatMap((start) => choices.map((choice) => start + choice));
  }
  return spellings.slice(1).map((spelling) => ({ word: spelling, reach: Reach.exact }));
}

/** Ukrainian is often written with г for ґ. */
function ukrainianVariants({ word, reach }: Lookup): Variant[] {
  const spellings = new Set([word.replaceAll('ґ', 'г'), word.replaceAll('г', 'ґ'), word.replace('г', 'ґ')]);
  spellings.add(word.replace(/г(?=[^г]*$)/, 'ґ')).delete(word);
  return Array.from(spellings, (spelling): Variant => {
    if (reach & Reach.completions) return { word: spelling, reach: Reach.completions };
    return { word: spelling, reach: reach & Reach.forms, accepts: (found) => isForm(spelling, found) };
  });
}

/** The other ways to write a word. */
export function variantsOf(lookup: Lookup, analyser: Analyser): Variant[] {
  const { word, role } = lookup;
  if (role === Role.character || role === Role.span) return chineseVariants(word);
  if (role !== Role.word) return [];
  const first = word.charCodeAt(0);
  if (isHebrew(first)) return hebrewVariants(lookup);
  return isCyrillic(first) ? ukrainianVariants(lookup) : digraphVariants(lookup, analyser);
}
