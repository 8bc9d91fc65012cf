import type { Phrase, Term, TextCondition } from '../engine/engine.js';
import { Role, type Word } from '../engine/fallback/analysis/text-words.js';
import { MAX_WORD_LENGTH, Reach } from '../engine/format.js';
import { Families, type Family, type Lookup } from './families.js';
import { isFunctionWord } from './function-words.js';
import { NOTHING, type Plan, type PlanOptions } from './plan.js';
import { exactLookup, isWithin, lookupOf, type QueryWords, readQuery } from './query-words.js';
import type { Vocabulary } from './vocabulary.js';
import { rarity, WEIGHTS } from './weights.js';

/** A phrase may read every document, at about this many column entries each. */
const PHRASE_COST = 300;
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

function weightOf({ word, family }: Found, vocabulary: Vocabulary): number {
  const corrected = family.sources.length > 1;
  const meant = family.sources[corrected ? 1 : 0];
  family.weight ??=
    rarity(family, vocabulary.documentCount) *
    (corrected ? WEIGHTS.typo : 1) *
    (isFunctionWord(meant.word, vocabulary) ? WEIGHTS.functionWord : 1);
  return family.weight * kindWeight(word.role, meant.length);
}

function termsOf(found: readonly Found[], vocabulary: Vocabulary): Term[] {
  let previous = 0;
  return found.map((item, i) => {
    const weight = item.family.members.length > 0 ? weightOf(item, vocabulary) : 0;
    // Characters and clusters have their pairs as words of their own.
    const pairs = i > 0 && item.word.role === Role.word && found[i - 1].word.role === Role.word;
    const pairWeight = pairs ? WEIGHTS.pair * Math.sqrt(weight * previous) : 0;
    previous = weight;
    return {
      members: item.family.members,
      weight: weight * (1 - WEIGHTS.exactShare),
      exactWeight: weight * WEIGHTS.exactShare,
      leadWeight: weight * WEIGHTS.lead,
      pairWeight,
    };
  });
}

function conditionOf(words: QueryWords, found: readonly Found[], matchAll: boolean, families: Families): TextCondition {
  const familyOf = (word: Word): Family =>
    found.find((item) => item.word === word && word.role !== Role.joined)?.family ??
    families.find([exactLookup(word)])[0];
  const phraseOf = (phrase: Word[]): Phrase => phrase.map((word) => familyOf(word).members);
  const anyOf = (items: readonly Found[]): Phrase[] => items.map(({ family }) => [family.members]);
  const standIns = (word: Word): Found[] =>
    found.filter(
      (item) =>
        item.word === word || (item.word.role === Role.joined && isWithin(word, item.word.start, item.word.end)),
    );
  const required =
    matchAll && words.plain.length > 0
      ? words.plain.map((word) => anyOf(standIns(word)))
      : found.length > 0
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
  const plain = words.plain.flatMap((word) => {
    const parts = word.role === Role.word ? CODE.exec(word.text)?.slice(1).filter(Boolean) : undefined;
    if (!parts || words.phrases.flat().includes(word) || isLive(word)) return [word];
    const split = parts.map((text) => ({ ...word, text }));
    if (!split.every(isLive)) return [word];
    extra.push({ ...word, role: Role.joined });
    return split;
  });
  return { ...words, plain, extra };
}

/** Each plain word, and each extra word that matches anything. A word that ends at `openEnd` may be unfinished. */
function findWords({ plain, extra, phrases }: QueryWords, families: Families, openEnd: number): Found[] {
  const find = (words: readonly Word[], lookup: (word: Word) => Lookup): Found[] =>
    families.find(words.map(lookup)).map((family, at) => ({ word: words[at], family }));
  const extras = find(extra, (word) => lookupOf(word, word.end === openEnd && word.role === Role.joined)).filter(
    ({ family }) => family.members.length > 0,
  );
  const quoted = new Set(phrases.flat());
  const plains = find(plain, (word) => {
    const lookup = lookupOf(word, word.end === openEnd && word === plain.at(-1));
    if (quoted.has(word)) return lookup.reach === Reach.prefix ? { ...lookup, corrects: false } : exactLookup(word);
    // The `back` of `back pack` is no typo where the index has `backpack`.
    const isPartOfWord = extras.some((item) => item.family.live && isWithin(word, item.word.start, item.word.end));
    return isPartOfWord ? { ...lookup, corrects: false } : lookup;
  });
  return [...plains, ...extras];
}

export function planText(vocabulary: Vocabulary, query: string, { matchAll, prefix, syntax }: PlanOptions): Plan {
  const families = Families.of(vocabulary);
  const words = withCodesSplit(readQuery(query, syntax), families);
  if (words.plain.length + words.extra.length + words.excluded.length === 0) return NOTHING;
  const hasPhrases = [...words.phrases, ...words.excluded].some(({ length }) => length > 1);
  const found = findWords(words, families, prefix ? query.length : -1);
  return {
    query: found.length > 0 ? { terms: termsOf(found, vocabulary), saturation: WEIGHTS.saturation } : undefined,
    condition: () => conditionOf(words, found, matchAll, families),
    narrows: (matchAll && words.plain.length > 1) || words.phrases.length > 0 || words.excluded.length > 0,
    cost: found.reduce(
      (sum, { family }) => sum + family.documents + family.members.length * 8,
      vocabulary.documentCount * (hasPhrases ? PHRASE_COST : 1 / 4),
    ),
    sources: () =>
      found.map(({ word, family }) => ({ text: query.slice(word.start, word.end), lookups: family.sources })),
  };
}
