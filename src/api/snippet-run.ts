// Chooses the highlights that a snippet is built around.
import type { Highlight } from '../query/results.js';
import { isSamePath, visitPath } from '../schema/paths.js';

/** What a highlight spans, from the least wanted to the most. `unspaced` is `wi-fi`, or a phrase in Japanese. */
const Span = { word: 0, unspaced: 1, spaced: 2 } as const;
/** In UTF-16 units: enough of a highlight to show a second word. */
const SAMPLE_LENGTH = 256;
/** The segmenter is slow, so past this many different highlights, one with no space counts as a word. */
const MOST_SEGMENTED = 1024;

const WORD_BREAK = /.[-\u2010-\u2015/,:;|+&=()][^+]/;

let segmenter: Intl.Segmenter | undefined;

function countWords(text: string): number {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  return [...segmenter.segment(text.slice(0, SAMPLE_LENGTH))].filter(({ isWordLike }) => isWordLike).length;
}

function spanOf(marked: string, wordCounts: Map<string, number>): number {
  if (/^[\w'.]*$/.test(marked)) return Span.word;
  if (/\S\s+\S/.test(marked)) return Span.spaced;
  // Only a script with no capitals may need a dictionary, which takes long to load.
  if (/^[ -~]*$/.test(marked) || !/\p{Lo}/u.test(marked)) return WORD_BREAK.test(marked) ? Span.unspaced : Span.word;
  if (!wordCounts.has(marked) && wordCounts.size < MOST_SEGMENTED) wordCounts.set(marked, countWords(marked));
  return (wordCounts.get(marked) ?? 1) > 1 ? Span.unspaced : Span.word;
}

/** Highlights are in the order of the field's values, so one walk finds the text of them all. */
function spansOf(document: unknown, field: string, highlights: readonly Highlight[]): Uint8Array {
  const spans = new Uint8Array(highlights.length);
  const wordCounts = new Map<string, number>();
  let next = 0;
  visitPath(document, field, (value, path) => {
    for (; next < highlights.length && isSamePath(highlights[next].path, path); next++) {
      const { start, end } = highlights[next];
      if (typeof value === 'string') spans[next] = spanOf(value.slice(start, end), wordCounts);
    }
  });
  return spans;
}

/**
 * Highlights of one string that fit the length together: the run with the most phrases, and of those the one with the
 * most highlights. The first such run, if there are several.
 */
export function bestRun(
  document: unknown,
  field: string,
  highlights: readonly Highlight[],
  length: number,
): readonly Highlight[] {
  const last = highlights.at(-1);
  if (!last || (last.end - highlights[0].start <= length && isSamePath(last.path, highlights[0].path)))
    return highlights;
  const spans = spansOf(document, field, highlights);
  const mostWanted = spans.reduce((most, span) => Math.max(most, span), Span.word);
  // One phrase is worth more than all the other highlights together.
  const worthOf = (at: number): number => (spans[at] === mostWanted ? highlights.length : 1);

  let best = { start: 0, end: 0, worth: 0 };
  let end = 0;
  let worth = 0;
  for (const [start, first] of highlights.entries()) {
    const fits = (other: Highlight): boolean => other.end - first.start <= length && isSamePath(other.path, first.path);
    while (end === start || (end < highlights.length && fits(highlights[end]))) worth += worthOf(end++);
    if (worth > best.worth) best = { start, end, worth };
    worth -= worthOf(start);
  }
  return highlights.slice(best.start, best.end);
}
