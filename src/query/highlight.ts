import { toByteString } from '../engine/fallback/analysis/crc.js';
import { wordsOf } from '../engine/fallback/analysis/text-words.js';
import { overlapOf } from '../engine/fallback/search/word-match.js';
import type { Lookup } from './families.js';
import { visitPath } from './paths.js';
import type { Highlight } from './results.js';

/** Tells whether a document's word is one that the lookups match, by the same rule as the engines. */
export function wordMatcher(lookups: readonly Lookup[]): (word: string) => boolean {
  const queries = lookups.map(({ word, reach }) => ({ bytes: toByteString(word), reach }));
  const known = new Map<string, boolean>();
  return (word) => {
    let matches = known.get(word);
    if (matches === undefined) {
      const bytes = toByteString(word);
      matches = queries.some((query) => overlapOf(query.bytes, bytes, query.reach) !== undefined);
      known.set(word, matches);
    }
    return matches;
  };
}

/** Every matched word of one field, in order. Words that overlap, as `wi` and `wifi` do in `wi-fi`, make one range. */
export function highlightField(document: object, field: string, matches: (word: string) => boolean): Highlight[] {
  const highlights: Highlight[] = [];
  visitPath(document, field, (value, path) => {
    if (typeof value !== 'string' && typeof value !== 'number') return;
    const words = wordsOf(String(value)).filter(({ text }) => matches(text));
    let open: Highlight | undefined;
    for (const { start, end } of words.sort((a, b) => a.start - b.start)) {
      if (open && start < open.end) open.end = Math.max(open.end, end);
      else {
        open = { start, end, path: [...path] };
        highlights.push(open);
      }
    }
  });
  return highlights;
}
