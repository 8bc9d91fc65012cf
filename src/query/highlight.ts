import { toByteString } from '../engine/fallback/analysis/crc.js';
import { Role, type Word, wordsOf } from '../engine/fallback/analysis/text-words.js';
import { overlapOf } from '../engine/fallback/search/word-match.js';
import type { Lookup } from './families.js';
import { visitPath } from './paths.js';
import type { Highlight } from './results.js';

/** The positions of the lookups that match a document's word. */
export type WordMatcher = (word: string) => readonly number[];

/** Matches words by the same rule as the engines. */
export function wordMatcher(lookups: readonly Lookup[]): WordMatcher {
  const queries = lookups.map(({ word, reach }) => ({ bytes: toByteString(word), reach }));
  const known = new Map<string, number[]>();
  return (word) => {
    let matching = known.get(word);
    if (!matching) {
      const bytes = toByteString(word);
      matching = [...queries.keys()].filter((at) => overlapOf(queries[at].bytes, bytes, queries[at].reach));
      known.set(word, matching);
    }
    return matching;
  };
}

/** A joined form follows its parts. It is left out when they show why it matched, as `kettle` does in `steel-kettle`. */
function matchedWords(text: string, matcher: WordMatcher): Word[] {
  const matched: Word[] = [];
  for (const word of wordsOf(text)) {
    let reasons = matcher(word.text);
    for (let at = matched.length - 1; word.role === Role.joined && matched[at]?.start >= word.start; at--) {
      reasons = reasons.filter((reason) => !matcher(matched[at].text).includes(reason));
    }
    if (reasons.length > 0) matched.push(word);
  }
  return matched;
}

/** Every matched word of one field, in order. Words that overlap, as `wi` and `wifi` do in `wi-fi`, make one range. */
function highlightField(document: object, field: string, matcher: WordMatcher): Highlight[] {
  const highlights: Highlight[] = [];
  visitPath(document, field, (value, path) => {
    if (typeof value !== 'string' && typeof value !== 'number') return;
    let open: Highlight | undefined;
    for (const { start, end } of matchedWords(String(value), matcher).sort((a, b) => a.start - b.start)) {
      if (open && start < open.end) open.end = Math.max(open.end, end);
      else {
        open = { start, end, path: [...path] };
        highlights.push(open);
      }
    }
  });
  return highlights;
}

/** By field, for those that hold a match. */
export function highlightsOf(
  document: object,
  fields: readonly string[],
  matcher: WordMatcher,
): Record<string, Highlight[]> {
  const found = fields.map((field) => [field, highlightField(document, field, matcher)] as const);
  return Object.fromEntries(found.filter(([, highlights]) => highlights.length > 0));
}
