// What to ask the word list about a query word. It is all asked at once, and ceilings spare the engine what is not needed.
import type { Analyser } from '../../analysis/analyser.js';
import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import type { NameKey } from '../../analysis/name-match.js';
import { Role } from '../../analysis/text-words.js';
import { NO_CEILING, type Probe, type Questions } from '../../engine/lookup.js';
import { LEAST_PHONE_DIGITS, MOST_GROUPS } from '../parse/joined-words.js';
import { isCode, isUnfinished, type SoughtWord } from './sought-word.js';
import { type Spelling, spellingsOf } from './spellings.js';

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
  number: { mostParts: MOST_GROUPS, shortestPart: 1 },
} satisfies Record<string, SplitRule>;
const NO_SPLIT: SplitRule = { mostParts: 0, shortestPart: 0 };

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
    return this.add(word, reach, false, ceiling, reach >= Reach.oneEdit || (reach & Reach.misspelt) > 0, split);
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

export function askAbout(sought: SoughtWord, round: Round, analyser: Analyser, documentCount: number): Asked {
  const { word, length, reach, corrects } = sought;
  // A very short start reaches nothing but its completions.
  const besideRun = word.length < MIN_FRAGMENT ? 0 : reach & ~Reach.completions;
  const family = round.first(word, isUnfinished(sought) ? Reach.run | besideRun : reach);
  const hasDigit = (corrects || sought.varies) && isCode(word);
  let unknownParts = UNASKED;
  let knownParts = UNASKED;
  let misspelt = UNASKED;
  if (sought.varies && sought.role === Role.word && word.length >= LEAST_SPLIT_LETTERS) {
    if (!hasDigit) unknownParts = round.next(word, Reach.parts, 0, SPLIT_RULES.unknown);
    else if (length >= LEAST_PHONE_DIGITS && /^\d+$/.test(word))
      unknownParts = round.next(word, Reach.parts, NO_CEILING, SPLIT_RULES.number);
    if (!hasDigit && length >= 2 * SPLIT_RULES.known.shortestPart)
      knownParts = round.next(word, Reach.parts, NO_CEILING, SPLIT_RULES.known);
  }
  if (corrects && length >= ONE_EDIT_FROM && (hasDigit ? CODE_WITH_WORD.test(word) : isUnfinished(sought)))
    misspelt = round.next(word, Reach.misspelt | (reach & Reach.completions), 0);
  // Documents have typos too, so a rare word is doubted even though the index has it.
  const rare = length > ONE_EDIT_FROM ? Math.max(2, Math.floor(documentCount * RARE_SHARE)) : 0;
  const oneEdit = corrects && !hasDigit ? askOneEdit(sought, round, rare) : UNASKED;
  const further = corrects && !hasDigit ? askFurther(sought, round) : UNASKED;
  const spellings = spellingsOf(sought, analyser);
  const firstSpelling = round.probes.length;
  for (let at = 0; at < spellings.length; at++) round.next(spellings[at].word, spellings[at].reach);
  return { family, unknownParts, knownParts, misspelt, oneEdit, further, spellings, firstSpelling };
}
