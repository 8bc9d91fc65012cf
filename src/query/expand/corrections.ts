import { Nearness, Reach } from '../../analysis/constants.js';
import { respell, withinEdits } from '../../analysis/spelling.js';
import { pointsOf } from '../../analysis/unicode.js';
import type { Expansion, ListedWord, Masks } from '../../engine/engine.js';
import { ExpansionAt } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Lookup } from './lookup.js';
import { isUnfinished } from './lookup.js';
import type { Holders, WordSource } from './word-source.js';
import { isItself, positionsOf } from './word-source.js';

/** The lengths, in code points, from which a word may have one edit, be spelt by sound, and have two edits. */
const [ONE_EDIT_FROM, SOUND_FROM, TWO_EDITS_FROM] = [4, 5, 8];
const MOST_EDITS = 5;
const MOST_READ = 512;
/** The letters of a code are corrected if this many stand together. */
const CODE_WITH_WORD = /\D{4}/;
/** A word in more than this share of the documents, and in more than two, is no misspelling. */
const RARE_SHARE = 1 / 2000;

/** Sums each word over the segments, and puts the commonest first. */
export function commonestFirst(listed: readonly ListedWord[]): ListedWord[] {
  const totals = new Map<string, number>();
  for (const { word, documents } of listed) totals.set(word, (totals.get(word) ?? 0) + documents);
  return Array.from(totals, ([word, documents]) => ({ word, documents })).sort(
    (a, b) => b.documents - a.documents || (a.word < b.word ? -1 : 1),
  );
}

/** A word that does not sound just the same must also share most letters, or random strings would find words. */
function isPlausible(typed: string, meant: string): boolean {
  const edits = Math.min(Math.max(2, Math.floor(typed.length / 3)), MOST_EDITS);
  return respell(typed) === respell(meant) || withinEdits(pointsOf(typed), pointsOf(meant), edits);
}

/** The words nearest to a misspelt one, among the documents under the masks, commonest first. */
export function* nearestWords(
  source: WordSource,
  word: string,
  length: number,
  masks: Masks | null,
): Steps<ListedWord[]> {
  if (length < ONE_EDIT_FROM) return [];
  const close = yield* source.near(word, Nearness.oneEdit, masks);
  if (close.length > 0 || length < SOUND_FROM) return commonestFirst(close);
  const alike = (yield* source.near(word, Nearness.sound, masks)).filter((listed) => isPlausible(word, listed.word));
  const further = length >= TWO_EDITS_FROM ? yield* source.near(word, Nearness.twoEdits, masks) : [];
  const counted = new Set(further.map((listed) => listed.word));
  return commonestFirst([...further, ...alike.filter((listed) => !counted.has(listed.word))]);
}

/** The other words one edit away, commonest first. */
export function* neighboursOf({ word, length }: Lookup, source: WordSource): Steps<ListedWord[]> {
  if (length < ONE_EDIT_FROM || /\d/.test(word)) return [];
  return commonestFirst(yield* source.near(word, Nearness.oneEdit)).filter((near) => near.word !== word);
}

/** The words of some records, as `commonestFirst` orders them. Of very many, only the commonest are read. */
export function commonestWords(expansion: Expansion, positions: readonly number[], source: WordSource): ListedWord[] {
  const holdersAt = (at: number): number => expansion[at + ExpansionAt.holders];
  const chosen = [...positions].sort((a, b) => holdersAt(b) - holdersAt(a)).slice(0, MOST_READ);
  return commonestFirst(
    source.textsAt(expansion, chosen).map((word, at) => ({ word, documents: holdersAt(chosen[at]) })),
  );
}

/** How many times commoner a neighbour must be to cast doubt on a word. The shorter the word, the more neighbours it has. */
function doubtingRatio(length: number, holders: number): number {
  if (length <= 5) return 10 * holders;
  return holders === 1 ? 2 : 20;
}

/** Whether a word that the index has is rare enough to be a misspelling, since documents have typos too. */
export function isDoubtful({ length }: Lookup, own: Holders, { vocabulary }: WordSource): boolean {
  // A word that starts commoner ones is spelt as they are.
  const holders = own.itself + own.longer;
  return own.itself > 0 && length > ONE_EDIT_FROM && holders <= Math.max(2, vocabulary.size * RARE_SHARE);
}

/** What a doubtful word may be a misspelling of. */
export function* commonerSpellings(lookup: Lookup, own: Holders, source: WordSource): Steps<ListedWord[]> {
  const holders = own.itself + own.longer;
  const least = holders * doubtingRatio(lookup.length, holders);
  // A word with another ending is a form, and is found as one.
  const stem = lookup.word.slice(0, -1);
  return (yield* neighboursOf(lookup, source)).filter(
    ({ word, documents }) => documents >= least && !word.startsWith(stem),
  );
}

/** What a word that the index lacks may stand for: whole words, and if it is unfinished, those that start one edit away. */
export function* correctionsOf(
  lookup: Lookup,
  source: WordSource,
): Steps<{ words: ListedWord[]; completions: Expansion | undefined }> {
  const { word, length } = lookup;
  const isCode = /\d/.test(word);
  if (length < ONE_EDIT_FROM || (isCode && !CODE_WITH_WORD.test(word))) return { words: [], completions: undefined };
  if (isCode || isUnfinished(lookup)) {
    const [near] = yield* source.expandInSteps([{ word, reach: Reach.misspelt | (lookup.reach & Reach.completions) }]);
    if (isCode || near.length > 0) {
      const whole = positionsOf(near, (at) => isItself(near, at));
      return {
        words: commonestWords(near, whole, source),
        completions: isUnfinished(lookup) ? near : undefined,
      };
    }
  }
  return { words: yield* nearestWords(source, word, length, null), completions: undefined };
}
