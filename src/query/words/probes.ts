// What to ask the word list about a query word. It is all asked at once, and ceilings spare the engine what is not needed.
import type { Analyser } from '../../analysis/analyser.js';
import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import type { NameKey } from '../../analysis/name-match.js';
import { Role } from '../../analysis/text-words.js';
import { NO_CEILING, type Probe, type Questions } from '../../engine/lookup.js';
import { NONE } from '../../platform/none.js';
import { LEAST_PHONE_DIGITS, MOST_GROUPS } from '../parse/joined-words.js';
import { EVERY_LANGUAGE, Language, type LanguageSet, languagesSpelling } from './function-words.js';
import { hasDigit, isUnfinished, type SoughtWord } from './sought-word.js';
import { type Spelling, spellingsIn, spellingsOf } from './spellings.js';

/** The lengths, in code points, from which a word may have one edit, be spelt by sound, and have two edits. */
const [ONE_EDIT_FROM, SOUND_FROM, TWO_EDITS_FROM] = [4, 5, 8];
/** The letters of a code are corrected if this many stand together. */
const CODE_WITH_WORD = /\D{4}/;
/** A word in more than this share of the documents, and in more than two, is no misspelling. */
const RARE_SHARE = 1 / 2000;
const LEAST_SPLIT_LETTERS = 5;

/** How a word may be split. */
export interface SplitRule {
  readonly mostParts: number;
  readonly shortestPart: number;
}

export const SPLIT_RULES = {
  unknown: { mostParts: 3, shortestPart: 2 },
  known: { mostParts: 2, shortestPart: 3 },
  compound: { mostParts: 2, shortestPart: 3 },
  number: { mostParts: MOST_GROUPS, shortestPart: 1 },
} satisfies Record<string, SplitRule>;
const NO_SPLIT: SplitRule = { mostParts: 0, shortestPart: 0 };

const CORRECTING = Reach.misspelt | Reach.oneEdit | Reach.sound | Reach.twoEdits;

/** How many words go to the engine together. It bounds the work between two chances to pause. */
export const WORDS_PER_ROUND = 48;

/** The position of a probe that was not asked. */
export const UNASKED = -1;

/** The questions of one call. Each method gives the position of its probe. */
export class Round implements Questions {
  readonly probes: Probe[] = [];
  readonly names: NameKey[] = [];

  get isEmpty(): boolean {
    return this.probes.length + this.names.length === 0;
  }

  /** Starts a group. */
  first(word: string, reach: number, countsHolders = false): number {
    return this.add(word, reach, true, NO_CEILING, countsHolders, NO_SPLIT);
  }

  /** Corrections are chosen by their live holders, so those are counted. */
  next(word: string, reach: number, ceiling = NO_CEILING, split = NO_SPLIT): number {
    return this.add(word, reach, false, ceiling, (reach & CORRECTING) > 0, split);
  }

  private add(
    word: string,
    reach: number,
    startsGroup: boolean,
    ceiling: number,
    countsHolders: boolean,
    { mostParts, shortestPart }: SplitRule,
  ): number {
    return this.probes.push({ word, reach, startsGroup, ceiling, countsHolders, mostParts, shortestPart }) - 1;
  }
}

/** The probes about one word. */
export interface Asked {
  readonly family: number;
  /** Its parts, if the index lacks it or it is a number, and if the index has it. */
  readonly unknownParts: number;
  readonly knownParts: number;
  /** Words one edit away, of which digits and an unfinished end are no part. */
  readonly misspelt: number;
  readonly oneEdit: number;
  /** Words that sound alike or are two edits away, if there is nothing nearer. */
  readonly further: number;
  /** Each has a probe, from `firstSpelling` on. */
  readonly spellings: readonly Spelling[];
  readonly firstSpelling: number;
  /** Its parts without a linking letter, by that letter's position. */
  readonly linked: readonly (readonly [position: number, probe: number])[];
  /** Those whose rules were tried. */
  readonly languages: LanguageSet;
  /**
   * While the index's languages are not known, the probes after those of the spellings, up to this one, are for what the
   * other languages would add. `hasCostlyGuess` tells of one that was not worth asking on a guess.
   */
  readonly guessesEnd: number;
  readonly hasCostlyGuess: boolean;
}

/** The languages that write a compound as one word. */
export const COMPOUNDING = Language.german | Language.dutch | Language.nordic;
/** The s of `Arbeitshose`, or the n of `Küchenmesser`. */
const LINKING_LETTER = /(?<=.{3})(?:s|(?<=e)n)(?=.{3})/g;
const SHORTEST_LINKED = 8;

function askLinked({ word }: SoughtWord, round: Round): Asked['linked'] {
  return Array.from(word.matchAll(LINKING_LETTER), ({ index }) => [
    index,
    round.next(word.slice(0, index) + word.slice(index + 1), Reach.parts, 0, SPLIT_RULES.compound),
  ]);
}

export function askOneEdit({ word, length }: SoughtWord, round: Round, ceiling: number): number {
  return length >= ONE_EDIT_FROM ? round.next(word, Reach.oneEdit, ceiling) : UNASKED;
}

/** Call after `askOneEdit`. */
export function askFurther({ word, length }: SoughtWord, round: Round): number {
  return length >= SOUND_FROM
    ? round.next(word, Reach.sound | (length >= TWO_EDITS_FROM ? Reach.twoEdits : 0), 0)
    : UNASKED;
}

/** Tells whether it left one out, as too costly. */
function askGuesses(sought: SoughtWord, languages: LanguageSet, round: Round): boolean {
  const guesses = spellingsIn(sought, languages);
  for (const { word, reach } of guesses) if (reach !== Reach.anywhere) round.next(word, reach);
  return guesses.some(({ reach }) => reach === Reach.anywhere);
}

/** `possible` has the languages that the index may be written in, if those are known. */
export function askAbout(
  sought: SoughtWord,
  round: Round,
  analyser: Analyser,
  liveCount: number,
  possible: LanguageSet | undefined,
): Asked {
  const { word, length, reach, corrects, accented } = sought;
  const languages = Language.any | (possible ?? 0) | (accented ? languagesSpelling(accented) : 0);
  const guessed = possible === undefined ? EVERY_LANGUAGE & ~languages : 0;
  // A very short start reaches nothing but its completions.
  const besideRun = word.length < MIN_FRAGMENT ? 0 : reach & ~Reach.completions;
  const family = round.first(word, isUnfinished(sought) ? Reach.run | besideRun : reach);
  const withDigit = (corrects || sought.varies) && hasDigit(word);
  let unknownParts = UNASKED;
  let knownParts = UNASKED;
  let misspelt = UNASKED;
  let linked: Asked['linked'] = NONE;
  if (sought.varies && sought.role === Role.word && word.length >= LEAST_SPLIT_LETTERS) {
    if (!withDigit) unknownParts = round.next(word, Reach.parts, 0, SPLIT_RULES.unknown);
    else if (length >= LEAST_PHONE_DIGITS && /^\d+$/.test(word))
      unknownParts = round.next(word, Reach.parts, NO_CEILING, SPLIT_RULES.number);
    if (!withDigit && length >= 2 * SPLIT_RULES.known.shortestPart)
      knownParts = round.next(word, Reach.parts, NO_CEILING, SPLIT_RULES.known);
    if (!withDigit && length >= SHORTEST_LINKED && (languages | guessed) & COMPOUNDING)
      linked = askLinked(sought, round);
  }
  if (corrects && length >= ONE_EDIT_FROM && (withDigit ? CODE_WITH_WORD.test(word) : isUnfinished(sought)))
    misspelt = round.next(word, Reach.misspelt | (reach & Reach.completions), 0);
  // Documents have typos too, so a rare word is doubted even though the index has it.
  const rare = length > ONE_EDIT_FROM ? Math.max(2, Math.floor(liveCount * RARE_SHARE)) : 0;
  const oneEdit = corrects && !withDigit ? askOneEdit(sought, round, rare) : UNASKED;
  const further = corrects && !withDigit ? askFurther(sought, round) : UNASKED;
  const spellings = spellingsOf(sought, analyser, languages);
  const firstSpelling = round.probes.length;
  for (let at = 0; at < spellings.length; at++) round.next(spellings[at].word, spellings[at].reach);
  const hasCostlyGuess = guessed !== 0 && askGuesses(sought, guessed, round);
  const guessesEnd = round.probes.length;
  return {
    family,
    unknownParts,
    knownParts,
    misspelt,
    oneEdit,
    further,
    spellings,
    firstSpelling,
    linked,
    languages,
    guessesEnd,
    hasCostlyGuess,
  };
}
