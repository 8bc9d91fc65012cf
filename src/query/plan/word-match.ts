// From the answers about one query word to all that it matches.

import { Reach, RowAt } from '../../analysis/constants.js';
import type { Profile } from '../../analysis/profile.js';
import { Role } from '../../analysis/text-words.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Answers } from '../../engine/lookup.js';
import { NONE } from '../../platform/none.js';
import type { MatchRule } from '../results.js';
import { isCommonWord } from '../words/common-words.js';
import { Language } from '../words/function-words.js';
import { type Asked, COMPOUNDING, type Round } from '../words/probes.js';
import { hasDigit, isUnfinished, plainWord, type SoughtWord } from '../words/sought-word.js';
import type { SpellingKind } from '../words/spellings.js';
import { correctionsOf, doubledNeighbours, isNearStart, type NearWord } from './corrections.js';
import { addFamily, type FamilyCounts } from './family.js';
import { MatchList } from './match-list.js';
import { compoundsOf, isIdentifier, type Split, splitsOf } from './splits.js';
import { WEIGHTS } from './weights.js';

/** As a share of the word itself. A synonym's is that of its own family. */
const SIMILARITIES = new Map<SpellingKind, number>([
  ['variant', WEIGHTS.nearCeiling],
  ['inflection', WEIGHTS.inflection],
  ['fallback', WEIGHTS.inflection],
  ['ending', WEIGHTS.compoundEnd],
  ['inflectedSynonym', WEIGHTS.synonym * WEIGHTS.inflection],
  ['accented', 0],
]);

const RULES: Record<SpellingKind, MatchRule> = {
  variant: 'spelling',
  inflection: 'form',
  fallback: 'form',
  ending: 'inside',
  synonym: 'synonym',
  inflectedSynonym: 'synonym',
  accented: 'spelling',
};

/** What the index has for one query word. */
export class WordMatch {
  /** How many documents have the word itself. It is 0 if no live one has it in the searched fields. */
  documents = 0;
  /** If it was typed with no accents, how many have it with some. */
  accentedDocuments = 0;
  /** Whether one holds it, another spelling of it, or if it is unfinished, a word that it may become; or it has synonyms. */
  isKnown = false;
  /** Whether it is a common word, and so no typo, although the index has it seldom or never. */
  isRightlySpelt = false;
  /** Whether it is two words run together, and the index has it. */
  isIdentifier = false;
  /** Whether it would match otherwise if the index's languages were known. */
  awaitsLanguages = false;
  /** The likeliest of the words that it was corrected to, in that order. */
  corrections: readonly NearWord[] = NONE;
  /** The ways to write it as several words of the index. */
  splits: readonly (readonly WordMatch[])[] = NONE;
  /** Those whose words may stand apart. */
  compounds: readonly (readonly WordMatch[])[] = NONE;
  /** What it may be a misspelling of, and then, once a query has needed it, what it matches with those. */
  nearWords: readonly NearWord[] = NONE;
  corrected: WordMatch | undefined = undefined;
  /** If it is unfinished and unknown: the same as `matched`, with every word that starts one edit away. */
  withNearStarts: MatchList | undefined = undefined;

  constructor(
    /** The word, or if it is unknown, its correction. */
    readonly meant: string,
    readonly matched: MatchList,
  ) {}
}

/** For a word that matches only itself. */
export function exactMatch({ word, id, documents, occurrences, holders }: NearWord): WordMatch {
  const match = new WordMatch(word, new MatchList());
  match.matched.add(id, documents, occurrences, FULL_SIMILARITY, false);
  match.documents = holders;
  match.isKnown = true;
  return match;
}

function addSpellings(asked: Asked, answers: Answers, counts: FamilyCounts, profile: Profile, match: WordMatch): void {
  for (let at = 0; at < asked.spellings.length; at++) {
    const { word, reach, accepts, kind } = asked.spellings[at];
    const probe = asked.firstSpelling + at;
    const first = answers.firstRow(probe);
    const end = answers.endRow(probe);
    match.isKnown ||= kind === 'synonym';
    if (first === end || (kind === 'fallback' && counts.itself > 0)) continue;
    match.matched.startRule(RULES[kind]);
    if (kind === 'synonym') {
      addFamily(plainWord(word, Role.word, reach), answers, probe, WEIGHTS.synonym, profile, match.matched);
      continue;
    }
    if (kind === 'accented') {
      for (let row = first; row < end && counts.itself > 0; row += RowAt.size)
        match.accentedDocuments += answers.numbers[row + RowAt.holders];
      // Accents tell documents apart only where some have the word without them.
      if (match.accentedDocuments >= counts.itself) continue;
    }
    for (let row = first; row < end; row += RowAt.size) {
      if (accepts && !accepts(answers.textOf(row))) continue;
      match.matched.addRow(answers, row, Math.round((SIMILARITIES.get(kind) as number) * FULL_SIMILARITY), true);
      match.isKnown = true;
    }
  }
}

function addNearStarts(match: WordMatch, answers: Answers, probe: number): void {
  const similarity = Math.round(WEIGHTS.misspeltStart * FULL_SIMILARITY);
  const list = match.matched.copy();
  list.startRule('typo');
  for (let row = answers.firstRow(probe), end = answers.endRow(probe); row < end; row += RowAt.size)
    if (isNearStart(match.meant, answers, row)) list.addRow(answers, row, similarity, match.matched.ids.length > 0);
  for (const { id, documents, occurrences } of match.nearWords) list.add(id, documents, occurrences, similarity, true);
  match.withNearStarts = list;
}

function addCorrections(
  sought: SoughtWord,
  asked: Asked,
  answers: Answers,
  counts: FamilyCounts,
  match: WordMatch,
): void {
  const hasOnlyForms = match.isKnown && counts.itself === 0 && !(isUnfinished(sought) && counts.longer > 0);
  const near = hasOnlyForms
    ? doubledNeighbours(sought, asked, answers)
    : correctionsOf(sought, asked, answers, counts, match.isKnown);
  if ((near.length > 0 || !match.isKnown) && isCommonWord(sought.word)) {
    match.isRightlySpelt = (asked.languages & Language.english) !== 0;
    match.awaitsLanguages ||= !match.isRightlySpelt;
  }
  if (near.length === 0 || match.isRightlySpelt) return;
  match.nearWords = near;
  match.isKnown &&= !hasOnlyForms;
  if (isUnfinished(sought) && !match.isKnown) addNearStarts(match, answers, asked.misspelt);
}

const matchesOf = (splits: readonly Split[]): readonly WordMatch[][] =>
  splits.length > 0 ? Array.from(splits, (parts) => Array.from(parts, exactMatch)) : NONE;

export function readMatch(
  sought: SoughtWord,
  asked: Asked,
  answers: Answers,
  profile: Profile,
  asIdentifier = false,
): WordMatch {
  const match = new WordMatch(sought.word, new MatchList());
  const counts = addFamily(sought, answers, asked.family, 1, profile, match.matched, asIdentifier);
  match.documents = counts.itself;
  match.isKnown = counts.itself > 0 || (isUnfinished(sought) && counts.longer > 0);
  match.isIdentifier = asIdentifier;
  addSpellings(asked, answers, counts, profile, match);
  const splits = sought.varies ? splitsOf(sought, asked, answers, match.isKnown, counts.itself > 0) : NONE;
  if (!asIdentifier && counts.itself > 0 && isIdentifier(sought, asked, answers, splits))
    return readMatch(sought, asked, answers, profile, true);
  match.splits = matchesOf(splits);
  const firstGuess = asked.firstSpelling + asked.spellings.length;
  match.awaitsLanguages = asked.hasCostlyGuess || answers.firstRow(firstGuess) < answers.firstRow(asked.guessesEnd);
  if (sought.corrects) addCorrections(sought, asked, answers, counts, match);
  const compounds =
    counts.itself === 0 && splits.length + asked.linked.length > 0 && !hasDigit(sought.word)
      ? compoundsOf(sought, asked, answers, splits)
      : NONE;
  if (asked.languages & COMPOUNDING) match.compounds = matchesOf(compounds);
  else match.awaitsLanguages ||= compounds.length > 0;
  return match;
}

const wholeCorrections = ({ nearWords }: WordMatch): NearWord[] =>
  nearWords.filter(({ isWhole }) => isWhole).slice(0, WEIGHTS.neighbours);

const reachOfCorrection = ({ reach }: SoughtWord): number => reach & (Reach.forms | Reach.inside);

/** A correction matches what it would if it were typed. This asks for those families, and gives the first probe. */
export function askCorrections(sought: SoughtWord, match: WordMatch, round: Round): number {
  const first = round.probes.length;
  for (const { word } of wholeCorrections(match)) round.first(word, reachOfCorrection(sought));
  return first;
}

export function readCorrected(
  sought: SoughtWord,
  match: WordMatch,
  answers: Answers,
  first: number,
  profile: Profile,
): WordMatch {
  const whole = wholeCorrections(match);
  const corrections = whole.length > 0 ? whole : match.nearWords;
  const corrected = new WordMatch(
    match.isKnown ? sought.word : corrections[0].word,
    (match.withNearStarts ?? match.matched).copy(),
  );
  corrected.documents = match.documents;
  corrected.accentedDocuments = match.accentedDocuments;
  corrected.isKnown = match.isKnown;
  corrected.splits = match.splits;
  corrected.compounds = match.compounds;
  corrected.corrections = corrections;
  corrected.matched.startRule('typo');
  for (let at = 0; at < whole.length; at++) {
    const trust = Math.sqrt(whole[at].holders / whole[0].holders) * (match.isKnown ? WEIGHTS.doubtfulTypo : 1);
    addFamily(
      plainWord(whole[at].word, Role.word, reachOfCorrection(sought)),
      answers,
      first + at,
      trust,
      profile,
      corrected.matched,
    );
  }
  return corrected;
}
