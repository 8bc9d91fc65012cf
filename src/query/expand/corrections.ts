import { Nearness } from '../../analysis/constants.js';
import { respell, withinEdits } from '../../analysis/spelling.js';
import { pointsOf } from '../../analysis/unicode.js';
import type { ListedWord, Masks } from '../../engine/engine.js';
import type { WordFinder } from './vocabulary.js';

/** The lengths, in code points, from which a word may have one edit, be spelt by sound, and have two edits. */
const [ONE_EDIT_FROM, SOUND_FROM, TWO_EDITS_FROM] = [4, 5, 8];
const MOST_EDITS = 5;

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
export function nearestWords(searcher: WordFinder, word: string, length: number, masks: Masks | null): ListedWord[] {
  if (length < ONE_EDIT_FROM) return [];
  const close = searcher.listWords(word, Nearness.oneEdit, masks);
  if (close.length > 0 || length < SOUND_FROM) return commonestFirst(close);
  const alike = searcher.listWords(word, Nearness.sound, masks).filter((listed) => isPlausible(word, listed.word));
  const further = length >= TWO_EDITS_FROM ? searcher.listWords(word, Nearness.twoEdits, masks) : [];
  const counted = new Set(further.map((listed) => listed.word));
  return commonestFirst([...further, ...alike.filter((listed) => !counted.has(listed.word))]);
}
