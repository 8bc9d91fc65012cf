// The one table of the other ways in which the index may have a query word.

import type { Analyser } from '../../analysis/analyser.js';
import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import { SPELLING_MARK } from '../../analysis/spelling-words.js';
import { Role } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import { digraphVariants } from './digraphs.js';
import { isForm } from './forms.js';
import { hanVariants } from './han-variants.js';
import { continueCharacter, continuePair } from './hangul.js';
import { hebrewVariants, isHebrew } from './hebrew.js';
import { inflectionsOf } from './inflections.js';
import { isAcronym, isCode, isLiteral, isUnfinished, type SoughtWord, synonymWord } from './sought-word.js';
import type { Variant } from './variant.js';

/** `accented` is for the spelling words of a word that was typed with no accents, which mark it as less than exact. */
export type SpellingKind = 'variant' | 'inflection' | 'synonym' | 'inflectedSynonym' | 'accented';

export interface Spelling {
  readonly word: string;
  readonly reach: number;
  readonly accepts: Variant['accepts'];
  readonly kind: SpellingKind;
}

type Rule = readonly [kind: SpellingKind, variantsOf: (sought: SoughtWord, analyser: Analyser) => readonly Variant[]];

/** The article, perhaps after a particle, and one letter. With a second letter, the analyser strips it. */
const ARTICLE_AND_LETTER = /^(?:[وبكف]?ال|لل).$/;
const HAN = /\p{Script=Han}/u;

const isDigit = (character: string): boolean => character >= '0' && character <= '9';
const exactly = (word: string): Variant => ({ word, reach: Reach.exact });
const isCyrillic = (unit: number): boolean => unit >= 0x400 && unit < 0x530;

function continueArticle({ word, length, accented }: SoughtWord): Variant[] {
  if (!ARTICLE_AND_LETTER.test(word)) return [];
  const wasStripped = (accented?.match(/\p{Lo}/gu)?.length ?? length) > length;
  return wasStripped ? [] : [{ word: word.slice(-1), reach: Reach.completions, accepts: (found) => found.length > 1 }];
}

/** What a half-typed word may become, where that does not simply start with it. */
export function continuationsOf(sought: SoughtWord): readonly Variant[] {
  const { word, role, length } = sought;
  if (!isUnfinished(sought)) return NONE;
  if (role === Role.character) return continueCharacter(word);
  if (role === Role.span) return length === 2 ? continuePair(word) : NONE;
  return role === Role.word ? continueArticle(sought) : NONE;
}

/** A character or a pair in every mix of traditional and simplified, since each may have several counterparts. */
function chineseVariants(word: string): Variant[] {
  if (!HAN.test(word)) return [];
  let spellings = [''];
  for (const character of word) {
    const choices = [character, ...hanVariants(character)];
    spellings = spellings.flatMap((start) => choices.map((choice) => start + choice));
  }
  return spellings.slice(1).map(exactly);
}

/** Ukrainian is often written with г for ґ. */
function ukrainianVariants({ word, reach }: SoughtWord): Variant[] {
  const spellings = new Set([word.replaceAll('ґ', 'г'), word.replaceAll('г', 'ґ'), word.replace('г', 'ґ')]);
  spellings.add(word.replace(/г(?=[^г]*$)/, 'ґ')).delete(word);
  return Array.from(spellings, (spelling): Variant => {
    if (reach & Reach.completions) return { word: spelling, reach: Reach.completions };
    // A form that parts from it before the changed letter is one of the typed word, and is weighed as that.
    const start = spelling.slice(0, spelling.split('').findIndex((letter, at) => letter !== word[at]) + 1);
    const accepts = (found: string): boolean => found.startsWith(start) && isForm(spelling, found);
    return { word: spelling, reach: reach & Reach.forms, accepts };
  });
}

/** The other ways to write a word in its script. */
export function variantsOf(sought: SoughtWord, analyser: Analyser): readonly Variant[] {
  const { word, role, varies } = sought;
  if (varies && (role === Role.character || role === Role.span)) return chineseVariants(word);
  if (!varies || role !== Role.word) return NONE;
  const first = word.charCodeAt(0);
  if (isHebrew(first)) return hebrewVariants(sought);
  return isCyrillic(first) ? ukrainianVariants(sought) : digraphVariants(sought, analyser);
}

function inflected({ word, reach }: SoughtWord): readonly Variant[] {
  const forms = reach & Reach.forms ? inflectionsOf(word) : NONE;
  const variants: Variant[] = [];
  for (let at = 0; at < forms.length; at++) variants.push(exactly(forms[at]));
  return variants.length > 0 ? variants : NONE;
}

/** `m8` is too short to be looked for inside words, but `m8x40` starts with all of it, which `m80` does not. */
function longerCodes({ word, length, reach }: SoughtWord, analyser: Analyser): readonly Variant[] {
  if (!(reach & Reach.inside) || reach & Reach.completions || length < 2 || length >= MIN_FRAGMENT || !isCode(word))
    return NONE;
  // From analyser 2 on, a short number within a code is a word of its own.
  if (analyser.version >= 2 && /^\d+$/.test(word)) return NONE;
  const endsWithDigit = isDigit(word[word.length - 1]);
  const accepts = (code: string): boolean =>
    code !== word && code[word.length] !== '.' && isDigit(code[word.length]) !== endsWithDigit;
  return [{ word, reach: Reach.completions, accepts }];
}

function withAccents({ word, role, varies, accented }: SoughtWord, analyser: Analyser): readonly Variant[] {
  if (analyser.version < 2 || role !== Role.word || !varies || accented) return NONE;
  return [{ word: SPELLING_MARK + word + SPELLING_MARK, reach: Reach.completions }];
}

const synonymsOf = ({ synonyms, varies }: SoughtWord): readonly SoughtWord[] =>
  synonyms.length > 0 ? synonyms.map((word) => synonymWord(word, Role.word, varies && !isAcronym(word))) : NONE;

function inflectedSynonyms(sought: SoughtWord): readonly Variant[] {
  if (sought.synonyms.length === 0 || !sought.varies) return NONE;
  return synonymsOf(sought).flatMap((synonym) =>
    isAcronym(synonym.word) ? exactly(`${synonym.word}s`) : inflected(synonym),
  );
}

const RULES: readonly Rule[] = [
  ['variant', continuationsOf],
  ['variant', variantsOf],
  ['variant', longerCodes],
  ['inflection', inflected],
  ['synonym', synonymsOf],
  ['inflectedSynonym', inflectedSynonyms],
  ['accented', withAccents],
];

export function spellingsOf(sought: SoughtWord, analyser: Analyser): readonly Spelling[] {
  if (isLiteral(sought)) return NONE;
  const spellings: Spelling[] = [];
  for (let rule = 0; rule < RULES.length; rule++) {
    const variants = RULES[rule][1](sought, analyser);
    for (let at = 0; at < variants.length; at++) {
      const { word, reach, accepts } = variants[at];
      spellings.push({ word, reach, accepts, kind: RULES[rule][0] });
    }
  }
  return spellings;
}
