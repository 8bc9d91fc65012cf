import { Role, type Word } from '../../analysis/text-words.js';
import type { Phrase, Term, TextCondition } from '../../engine/engine.js';
import { MAX_WORD_LENGTH, Reach } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { exactLookup, isWithin, lookupOf, type QueryWords, readQuery } from '../parse/parse-query.js';
import { isFunctionWord } from './function-words.js';
import { NOTHING, type Plan, type PlanOptions } from './plan.js';
import type { Vocabulary } from './vocabulary.js';
import { rarity, WEIGHTS } from './weights.js';
import { type ExpandedWord, type Lookup, WordExpander } from './word-expander.js';

/** A phrase may read every document, at about this many postings each. */
const PHRASE_COST = 300;
const WORD_COST = 32;
const DIGIT = /\d/;
const CODE = /^(\D{2,})(\d+)$|^(\d+)(\D{2,})$/;

interface Found {
  readonly word: Word;
  readonly expanded: ExpandedWord;
}

const LENGTH_WEIGHTS = Array.from({ length: MAX_WORD_LENGTH + 1 }, (_, length) => length ** WEIGHTS.lengthPower);

/** What a word weighs for its kind and length, whatever the index holds. */
export function kindWeight(role: number, length: number): number {
  if (role === Role.character) return WEIGHTS.character;
  if (role === Role.span || role === Role.clusters || role === Role.symbol) return 1;
  return (role === Role.joined ? WEIGHTS.joined : 1) * LENGTH_WEIGHTS[length];
}

function weightOf(expanded: ExpandedWord, vocabulary: Vocabulary): number {
  const corrected = expanded.sources.length > 1;
  return (
    rarity(expanded, vocabulary.documentCount) *
    (corrected ? WEIGHTS.typo : 1) *
    (isFunctionWord(expanded.sources[corrected ? 1 : 0].word, vocabulary) ? WEIGHTS.functionWord : 1)
  );
}

// Every query runs this and `findWords`, so they fill their arrays in loops. `map` makes another kind of array once it is
// optimised, and V8 then compiles all that reads the array again.
function termsOf(found: readonly Found[], vocabulary: Vocabulary): Term[] {
  const terms: Term[] = [];
  let previous = 0;
  for (const { word, expanded } of found) {
    if (Number.isNaN(expanded.weight)) expanded.weight = expanded.size > 0 ? weightOf(expanded, vocabulary) : 0;
    const weight = expanded.weight * kindWeight(word.role, expanded.meantLength);
    // Characters and clusters have their pairs as words of their own.
    const pairing = word.role === Role.word ? weight : 0;
    terms.push({
      matched: expanded.matched,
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
  expander: WordExpander,
): TextCondition {
  const { matchAll, wordsAreOptional } = options;
  const expandedOf = (word: Word): ExpandedWord =>
    found.find((item) => item.word === word && word.role !== Role.joined)?.expanded ??
    expander.find([exactLookup(word)])[0];
  const phraseOf = (phrase: Word[]): Phrase => phrase.map((word) => expandedOf(word).matched);
  const anyOf = (items: readonly Found[]): Phrase[] => items.map(({ expanded }) => [expanded.matched]);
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
function withCodesSplit(words: QueryWords, expander: WordExpander): QueryWords {
  const isLive = (word: Word): boolean => expander.find([exactLookup(word)])[0].live;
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

function withExpansions(words: readonly Word[], expander: readonly ExpandedWord[]): Found[] {
  const found: Found[] = [];
  for (let at = 0; at < words.length; at++) found.push({ word: words[at], expanded: expander[at] });
  return found;
}

/** Each plain word, and each extra word that matches anything. A word that ends at `openEnd` may be unfinished. */
function* findWords({ plain, extra, phrases }: QueryWords, expander: WordExpander, openEnd: number): Steps<Found[]> {
  const extraLookups: Lookup[] = [];
  for (const word of extra) extraLookups.push(lookupOf(word, word.end === openEnd && word.role === Role.joined));
  const extras = withExpansions(extra, yield* expander.findInSteps(extraLookups)).filter(
    ({ expanded }) => expanded.size > 0,
  );
  const quoted = phrases.length > 0 ? new Set(phrases.flat()) : undefined;
  const lookups: Lookup[] = [];
  for (const word of plain) {
    const lookup = lookupOf(word, word.end === openEnd && word === plain[plain.length - 1]);
    const isQuoted = quoted?.has(word);
    // The `back` of `back pack` is no typo where the index has `backpack`.
    const isMeant =
      isQuoted || extras.some((item) => item.expanded.live && isWithin(word, item.word.start, item.word.end));
    if (isQuoted && lookup.reach & Reach.completions) lookups.push({ ...exactLookup(word), reach: Reach.completions });
    else if (isQuoted) lookups.push(exactLookup(word));
    else lookups.push(isMeant ? { ...lookup, corrects: false } : lookup);
  }
  const found = withExpansions(plain, yield* expander.findInSteps(lookups));
  for (const item of extras) found.push(item);
  return found;
}

const isSeveral = (phrase: readonly Word[]): boolean => phrase.length > 1;

export function* planText(vocabulary: Vocabulary, query: string, options: PlanOptions): Steps<Plan> {
  const { matchAll, prefix, syntax, wordsAreOptional } = options;
  const expander = WordExpander.of(vocabulary);
  const read = yield* readQuery(query, syntax);
  const words = read.plain.some(({ text }) => DIGIT.test(text)) ? withCodesSplit(read, expander) : read;
  if (words.plain.length + words.extra.length + words.excluded.length === 0) return NOTHING;
  const hasPhrases = words.phrases.some(isSeveral) || words.excluded.some(isSeveral);
  const found = yield* findWords(words, expander, prefix ? query.length : -1);
  return {
    query: found.length > 0 ? { terms: termsOf(found, vocabulary), saturation: WEIGHTS.saturation } : undefined,
    condition: () => conditionOf(words, found, options, expander),
    narrows:
      (matchAll && words.plain.length > (wordsAreOptional ? 0 : 1)) ||
      words.phrases.length > 0 ||
      words.excluded.length > 0,
    cost: found.reduce(
      (sum, { expanded }) => sum + expanded.documents + expanded.size * WORD_COST,
      vocabulary.documentCount * (hasPhrases ? PHRASE_COST : 1 / 4),
    ),
    sources: () =>
      found.map(({ word, expanded }) => ({ text: query.slice(word.start, word.end), lookups: expanded.sources })),
  };
}
