import { Role, type Word } from '../../analysis/text-words.js';
import type { Phrase, Term, TextCondition } from '../../engine/engine.js';
import { MAX_WORD_LENGTH, Reach } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { exactLookup, isWithin, lookupOf, type QueryWords, readQuery } from '../parse/parse-query.js';
import { isFunctionWord } from './function-words.js';
import { NOTHING, type Plan, type PlanOptions } from './plan.js';
import type { Vocabulary } from './vocabulary.js';
import { rarity, WEIGHTS } from './weights.js';
import { Families, type Family, type Lookup } from './word-expander.js';

/** A phrase may read every document, at about this many column entries each. */
const PHRASE_COST = 300;
const MEMBER_COST = 32;
const DIGIT = /\d/;
const CODE = /^(\D{2,})(\d+)$|^(\d+)(\D{2,})$/;

interface Found {
  readonly word: Word;
  readonly family: Family;
}

const LENGTH_WEIGHTS = Array.from({ length: MAX_WORD_LENGTH + 1 }, (_, length) => length ** WEIGHTS.lengthPower);

/** What a word weighs for its kind and length, whatever the index holds. */
export function kindWeight(role: number, length: number): number {
  if (role === Role.character) return WEIGHTS.character;
  if (role === Role.span || role === Role.clusters || role === Role.symbol) return 1;
  return (role === Role.joined ? WEIGHTS.joined : 1) * LENGTH_WEIGHTS[length];
}

function familyWeight(family: Family, vocabulary: Vocabulary): number {
  const corrected = family.sources.length > 1;
  return (
    rarity(family, vocabulary.documentCount) *
    (corrected ? WEIGHTS.typo : 1) *
    (isFunctionWord(family.sources[corrected ? 1 : 0].word, vocabulary) ? WEIGHTS.functionWord : 1)
  );
}

// Every query runs this and `findWords`, so they fill their arrays in loops. `map` makes another kind of array once it is
// optimised, and V8 then compiles all that reads the array again.
function termsOf(found: readonly Found[], vocabulary: Vocabulary): Term[] {
  const terms: Term[] = [];
  let previous = 0;
  for (const { word, family } of found) {
    if (Number.isNaN(family.weight)) family.weight = family.size > 0 ? familyWeight(family, vocabulary) : 0;
    const weight = family.weight * kindWeight(word.role, family.meantLength);
    // Characters and clusters have their pairs as words of their own.
    const pairing = word.role === Role.word ? weight : 0;
    terms.push({
      members: family.members,
      weight: weight * (1 - WEIGHTS.exactShare),
      exactWeight: weight * WEIGHTS.exactShare,
      leadWeight: weight * WEIGHTS.lead,
      pairWeight: WEIGHTS.pair * Math.sqrt(pairing * previous),
    });
    previous = pairing;
  }
  return terms;
}

function conditionOf(
  words: QueryWords,
  found: readonly Found[],
  options: PlanOptions,
  families: Families,
): TextCondition {
  const { matchAll, wordsAreOptional } = options;
  const familyOf = (word: Word): Family =>
    found.find((item) => item.word === word && word.role !== Role.joined)?.family ??
    families.find([exactLookup(word)])[0];
  const phraseOf = (phrase: Word[]): Phrase => phrase.map((word) => familyOf(word).members);
  const anyOf = (items: readonly Found[]): Phrase[] => items.map(({ family }) => [family.members]);
  const joined = found.filter(({ word }) => word.role === Role.joined);
  // The plain words come first among those found, in order.
  const standIns = (word: Word, at: number): Found[] => [
    found[at],
    ...joined.filter((item) => isWithin(word, item.word.start, item.word.end)),
  ];
  const required =
    matchAll && words.plain.length > 0
      ? words.plain.map((word, at) => anyOf(standIns(word, at)))
      : found.length > 0 && !wordsAreOptional
        ? [anyOf(found)]
        : [];
  return {
    clauses: [...words.phrases.map((phrase) => [phraseOf(phrase)]), ...required],
    excluded: words.excluded.map(phraseOf),
  };
}

/** `512gb` also looks for `512 gb`, where the index has both of those and not the whole. */
function withCodesSplit(words: QueryWords, families: Families): QueryWords {
  const isLive = (word: Word): boolean => families.find([exactLookup(word)])[0].live;
  const extra = [...words.extra];
  const quoted = new Set(words.phrases.flat());
  const plain = words.plain.flatMap((word) => {
    const parts = word.role === Role.word ? CODE.exec(word.text)?.slice(1).filter(Boolean) : undefined;
    if (!parts || quoted.has(word) || isLive(word)) return [word];
    const split = parts.map((text) => ({ ...word, text }));
    if (!split.every(isLive)) return [word];
    extra.push({ ...word, role: Role.joined });
    return split;
  });
  return { ...words, plain, extra };
}

function withFamilies(words: readonly Word[], families: readonly Family[]): Found[] {
  const found: Found[] = [];
  for (let at = 0; at < words.length; at++) found.push({ word: words[at], family: families[at] });
  return found;
}

/** Each plain word, and each extra word that matches anything. A word that ends at `openEnd` may be unfinished. */
function* findWords({ plain, extra, phrases }: QueryWords, families: Families, openEnd: number): Steps<Found[]> {
  const extraLookups: Lookup[] = [];
  for (const word of extra) extraLookups.push(lookupOf(word, word.end === openEnd && word.role === Role.joined));
  const extras = withFamilies(extra, yield* families.findInSteps(extraLookups)).filter(({ family }) => family.size > 0);
  const quoted = phrases.length > 0 ? new Set(phrases.flat()) : undefined;
  const lookups: Lookup[] = [];
  for (const word of plain) {
    const lookup = lookupOf(word, word.end === openEnd && word === plain[plain.length - 1]);
    const isQuoted = quoted?.has(word);
    // The `back` of `back pack` is no typo where the index has `backpack`.
    const isMeant =
      isQuoted || extras.some((item) => item.family.live && isWithin(word, item.word.start, item.word.end));
    if (isQuoted && lookup.reach & Reach.completions) lookups.push({ ...exactLookup(word), reach: Reach.completions });
    else if (isQuoted) lookups.push(exactLookup(word));
    else lookups.push(isMeant ? { ...lookup, corrects: false } : lookup);
  }
  const found = withFamilies(plain, yield* families.findInSteps(lookups));
  for (const item of extras) found.push(item);
  return found;
}

const isSeveral = (phrase: readonly Word[]): boolean => phrase.length > 1;

export function* planText(vocabulary: Vocabulary, query: string, options: PlanOptions): Steps<Plan> {
  const { matchAll, prefix, syntax, wordsAreOptional } = options;
  const families = Families.of(vocabulary);
  const read = yield* readQuery(query, syntax);
  const words = read.plain.some(({ text }) => DIGIT.test(text)) ? withCodesSplit(read, families) : read;
  if (words.plain.length + words.extra.length + words.excluded.length === 0) return NOTHING;
  const hasPhrases = words.phrases.some(isSeveral) || words.excluded.some(isSeveral);
  const found = yield* findWords(words, families, prefix ? query.length : -1);
  return {
    query: found.length > 0 ? { terms: termsOf(found, vocabulary), saturation: WEIGHTS.saturation } : undefined,
    condition: () => conditionOf(words, found, options, families),
    narrows:
      (matchAll && words.plain.length > (wordsAreOptional ? 0 : 1)) ||
      words.phrases.length > 0 ||
      words.excluded.length > 0,
    cost: found.reduce(
      (sum, { family }) => sum + family.documents + family.size * MEMBER_COST,
      vocabulary.documentCount * (hasPhrases ? PHRASE_COST : 1 / 4),
    ),
    sources: () =>
      found.map(({ word, family }) => ({ text: query.slice(word.start, word.end), lookups: family.sources })),
  };
}
