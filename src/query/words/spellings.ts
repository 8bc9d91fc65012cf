// The one table of the other ways in which the index may have a query word.

import type { Analyser } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { SPELLING_MARK } from '../../analysis/spelling-words.js';
import { Role } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import { continueArticle, withArabicPrefixes, withoutArabicPrefix } from './arabic.js';
import { doubtfullyPadded, enclosingCodes, longerCodes, paddedNumbers } from './code-variants.js';
import { compoundsEndingWith } from './compound-ends.js';
import { completionsOfSpelling, digraphVariants } from './digraphs.js';
import { Language, type LanguageSet } from './function-words.js';
import { hanVariants } from './han-variants.js';
import { continueCharacter, continuePair } from './hangul.js';
import { hebrewVariants, isHebrew } from './hebrew.js';
import { inflectionsOf } from './inflections.js';
import { letterVariants } from './letter-variants.js';
import { isAcronym, isLiteral, isUnfinished, type SoughtWord, synonymWord } from './sought-word.js';
import { exactly, type Variant } from './variant.js';

/**
 * `accented` is for the spelling words of a word that was typed with no accents, which mark it as less than exact. A
 * `fallback` counts only where the index lacks the word itself.
 */
export type SpellingKind =
  'variant' | 'inflection' | 'fallback' | 'ending' | 'synonym' | 'inflectedSynonym' | 'accented';

export interface Spelling {
  readonly word: string;
  readonly reach: number;
  readonly accepts: Variant['accepts'];
  readonly kind: SpellingKind;
}

type Rule<Given> = readonly [kind: SpellingKind, variantsOf: (sought: SoughtWord, given: Given) => readonly Variant[]];

const HAN = /\p{Script=Han}/u;

/** What a half-typed word may become, where that does not simply start with it. */
export function continuationsOf(sought: SoughtWord): readonly Variant[] {
  const { word, role, length } = sought;
  if (!isUnfinished(sought)) return NONE;
  if (role === Role.character) return continueCharacter(word);
  if (role === Role.span) return length === 2 ? continuePair(word) : NONE;
  return role === Role.word ? continueArticle(sought) : NONE;
}

/** A character or a pair in every mix of its variants, such as traditional and simplified. */
function chineseVariants(word: string): Variant[] {
  if (!HAN.test(word)) return [];
  let spellings = [''];
  for (const character of word) {
    const choices = [character, ...hanVariants(character)];
    spellings = spellings.flatMap((start) => choices.map((choice) => start + choice));
  }
  return spellings.slice(1).map(exactly);
}

/** The other ways to write a word in its script. */
export function variantsOf(sought: SoughtWord, analyser: Analyser): readonly Variant[] {
  const { word, role, varies } = sought;
  if (!varies) return NONE;
  if (role === Role.character || role === Role.span) return chineseVariants(word);
  if (role === Role.spelling) return [completionsOfSpelling(word)];
  if (role !== Role.word) return NONE;
  return isHebrew(word.charCodeAt(0))
    ? hebrewVariants(sought)
    : (letterVariants(sought) ?? digraphVariants(sought, analyser));
}

function inflected({ word, reach }: SoughtWord, languages: LanguageSet): readonly Variant[] {
  const forms = reach & Reach.forms ? inflectionsOf(word, languages) : NONE;
  const variants: Variant[] = [];
  for (let at = 0; at < forms.length; at++) variants.push(exactly(forms[at]));
  return variants.length > 0 ? variants : NONE;
}

function withAccents({ word, role, varies, accented }: SoughtWord, analyser: Analyser): readonly Variant[] {
  if (analyser.version < 2 || role !== Role.word || !varies || accented) return NONE;
  return [{ word: SPELLING_MARK + word + SPELLING_MARK, reach: Reach.completions }];
}

const synonymsOf = ({ synonyms, varies }: SoughtWord): readonly SoughtWord[] =>
  synonyms.length > 0 ? synonyms.map((word) => synonymWord(word, Role.word, varies && !isAcronym(word))) : NONE;

function inflectedSynonyms(sought: SoughtWord, languages: LanguageSet): readonly Variant[] {
  if (sought.synonyms.length === 0 || !sought.varies) return NONE;
  return synonymsOf(sought).flatMap((synonym) => {
    if (!isAcronym(synonym.word)) return inflected(synonym, languages);
    return languages & Language.any ? exactly(`${synonym.word}s`) : [];
  });
}

const SCRIPT_RULES: readonly Rule<Analyser>[] = [
  ['variant', continuationsOf],
  ['variant', variantsOf],
  ['variant', longerCodes],
  ['variant', enclosingCodes],
  ['variant', paddedNumbers],
  ['inflection', withArabicPrefixes],
  ['fallback', withoutArabicPrefix],
  ['fallback', doubtfullyPadded],
  ['synonym', synonymsOf],
  ['accented', withAccents],
];

const LANGUAGE_RULES: readonly Rule<LanguageSet>[] = [
  ['inflection', inflected],
  ['inflectedSynonym', inflectedSynonyms],
  ['ending', compoundsEndingWith],
];

function applied<Given>(
  rules: readonly Rule<Given>[],
  sought: SoughtWord,
  given: Given,
  spellings: Spelling[],
): Spelling[] {
  for (let rule = 0; rule < rules.length; rule++) {
    const variants = rules[rule][1](sought, given);
    for (let at = 0; at < variants.length; at++) {
      const { word, reach, accepts } = variants[at];
      spellings.push({ word, reach, accepts, kind: rules[rule][0] });
    }
  }
  return spellings;
}

/** Those that only the rules of some languages give. */
export const spellingsIn = (sought: SoughtWord, languages: LanguageSet): readonly Spelling[] =>
  isLiteral(sought) ? NONE : applied(LANGUAGE_RULES, sought, languages, []);

export const spellingsOf = (sought: SoughtWord, analyser: Analyser, languages: LanguageSet): readonly Spelling[] =>
  isLiteral(sought) ? NONE : applied(SCRIPT_RULES, sought, analyser, applied(LANGUAGE_RULES, sought, languages, []));
