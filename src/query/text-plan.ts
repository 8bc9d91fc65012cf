import type { Phrase, Term, TextCondition } from '../engine/engine.js';
import { Role, type Word } from '../engine/fallback/analysis/text-words.js';
import { MAX_WORD_LENGTH } from '../engine/format.js';
import type { Snapshot } from '../storage/snapshot.js';
import { Families, type Family } from './families.js';
import { isFunctionWord } from './function-words.js';
import { NOTHING, type Plan, type PlanOptions } from './plan.js';
import { exactLookup, isWithin, lookupOf, type QueryWords, readQuery } from './query-words.js';
import { rarity, WEIGHTS } from './weights.js';

interface Found {
  readonly word: Word;
  readonly family: Family;
}

/** Two joined words are the longest that a query has. */
const LENGTH_WEIGHTS = Array.from({ length: 2 * MAX_WORD_LENGTH + 1 }, (_, length) => length ** WEIGHTS.lengthPower);

/** What a word weighs for its kind and length, whatever the index holds. */
export function kindWeight(role: number, length: number): number {
  if (role === Role.character) return WEIGHTS.character;
  if (role === Role.span || role === Role.clusters || role === Role.symbol) return 1;
  return (role === Role.joined ? WEIGHTS.joined : 1) * LENGTH_WEIGHTS[length];
}

function weightOf({ word, family }: Found, snapshot: Snapshot): number {
  const corrected = family.sources.length > 1;
  const meant = family.sources[corrected ? 1 : 0];
  family.weight ??=
    rarity(family, snapshot.documentCount) *
    (corrected ? WEIGHTS.typo : 1) *
    (isFunctionWord(meant.word, snapshot) ? WEIGHTS.functionWord : 1);
  return family.weight * kindWeight(word.role, meant.length);
}

function termsOf(found: readonly Found[], snapshot: Snapshot): Term[] {
  let previous = 0;
  return found.map((item, i) => {
    const weight = item.family.members.length > 0 ? weightOf(item, snapshot) : 0;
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
  const phraseOf = (phrase: Word[]): Phrase => families.find(phrase.map(exactLookup)).map(({ members }) => members);
  const anyOf = (items: readonly Found[]): Phrase[] => items.map(({ family }) => [family.members]);
  const standIns = (word: Word): Found[] =>
    found.filter(
      (item) =>
        item.word === word || (item.word.role === Role.joined && isWithin(word, item.word.start, item.word.end)),
    );
  const required = matchAll ? words.plain.map((word) => anyOf(standIns(word))) : found.length > 0 ? [anyOf(found)] : [];
  return {
    clauses: [...words.phrases.map((phrase) => [phraseOf(phrase)]), ...required],
    excluded: words.excluded.map(phraseOf),
  };
}

export function planText(snapshot: Snapshot, query: string, { matchAll, prefix, syntax }: PlanOptions): Plan {
  const words = readQuery(query, syntax);
  if (words.plain.length === 0 && words.excluded.length === 0) return NOTHING;
  const families = Families.of(snapshot);
  const all = [...words.plain, ...words.extra];
  const quoted = new Set(words.phrases.flat());
  const last = words.plain[words.plain.length - 1];
  const lookups = all.map((word) => {
    const unfinished = prefix && word.end === query.length && (word === last || word.role === Role.joined);
    return quoted.has(word) ? exactLookup(word) : lookupOf(word, unfinished);
  });
  const found = families
    .find(lookups)
    .map((family, i) => ({ word: all[i], family }))
    .filter(({ family }, i) => i < words.plain.length || family.members.length > 0);
  return {
    query: found.length > 0 ? { terms: termsOf(found, snapshot), saturation: WEIGHTS.saturation } : undefined,
    condition: () => conditionOf(words, found, matchAll, families),
    narrows: (matchAll && words.plain.length > 1) || words.phrases.length > 0 || words.excluded.length > 0,
    cost: found.reduce(
      (sum, { family }) => sum + family.documents + family.members.length * 8,
      snapshot.documentCount / 4,
    ),
    sources: () =>
      found.map(({ word, family }) => ({ text: query.slice(word.start, word.end), lookups: family.sources })),
  };
}
