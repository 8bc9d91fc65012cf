// Finds the stretches of a query that have synonyms.
import { Role, type Word } from '../../analysis/text-words.js';
import type { SynonymTable, Wording } from './synonym-table.js';

/** How many words of synonyms one query takes. With its own, they keep its terms within the engines' limit. */
const MOST_WORDS = 512;

/** A stretch of the query, and one thing that it may stand for. */
export interface FoundSynonym extends Wording {
  readonly start: number;
  readonly end: number;
}

function* keysIn(
  placed: readonly Word[],
  extra: readonly Word[],
  table: SynonymTable,
): Generator<{ key: string; start: number; end: number }> {
  for (const [first, { start }] of placed.entries()) {
    let key = '';
    for (let last = first; last < placed.length && key.length < table.longestKey; last++) {
      key = last === first ? placed[last].text : `${key} ${placed[last].text}`;
      if (table.has(key)) yield { key, start, end: placed[last].end };
    }
  }
  for (const { text, role, start, end } of extra)
    if (role === Role.joined && table.has(text)) yield { key: text, start, end };
}

/** `extra` has the analyser's own extra words, so that `wi-fi` has the synonyms of `wifi`. */
export function findSynonyms(placed: readonly Word[], extra: readonly Word[], table: SynonymTable): FoundSynonym[] {
  const found = new Map<string, FoundSynonym>();
  let wordCount = 0;
  for (const { key, start, end } of keysIn(placed, extra, table)) {
    const typed = placed.filter((word) => word.start >= start && word.end <= end);
    const typedLetters = typed.map(({ text }) => text).join('');
    for (const { words, isJoined } of table.wordingsFor(key)) {
      const texts = words.map(({ text }) => text);
      // Its letters are the typed ones, which the query has already, both apart and joined.
      if (typed.length > 1 && texts.join('') === typedLetters && (isJoined || words.length === typed.length)) continue;
      wordCount += words.length;
      if (wordCount > MOST_WORDS) return [...found.values()];
      const placedThere = words.map((word) => ({ ...word, start, end }));
      found.set(`${start} ${end} ${texts}`, { words: placedThere, isJoined, start, end });
    }
  }
  return [...found.values()];
}
