import type { Analyser } from '../../analysis/analyser.js';
import { Role, type Word } from '../../analysis/text-words.js';
import { overlapOf } from '../../analysis/word-match.js';
import { toByteString } from '../../platform/bytes.js';
import type { Steps } from '../../scheduling/pacing.js';
import { visitPath } from '../../schema/paths.js';
import type { Path } from '../../schema/stored-form.js';
import type { Lookup } from '../expand/lookup.js';
import type { Plan } from '../expand/plan.js';
import type { Highlight, Hit } from '../results.js';

/** In UTF-16 units. A longer piece is read a window at a time, with a margin on each side that holds any whole word. */
const [WINDOW, MARGIN] = [4096, 512];
/** Units times query words, between two chances to pause. */
const WORK_PER_STEP = 16_384;
/** Pieces or words. A memo starts afresh at this size, since growing a larger one would itself hold the event loop. */
const MOST_REMEMBERED = 65_536;
const NO_MATCH: readonly never[] = [];

type Span = Pick<Word, 'start' | 'end'>;

/** The positions of the lookups that match a document's word. */
export type WordMatcher = (word: string) => readonly number[];

function remembering<Answer>(compute: (text: string) => Answer): (text: string) => Answer {
  const known = new Map<string, Answer>();
  return (text) => {
    let answer = known.get(text);
    if (answer === undefined) {
      if (known.size === MOST_REMEMBERED) known.clear();
      answer = compute(text);
      known.set(text, answer);
    }
    return answer;
  };
}

/** Matches words by the same rule as the engines. */
export function wordMatcher(lookups: readonly Lookup[]): WordMatcher {
  const queries = lookups.map(({ word, reach }, position) => {
    const bytes = toByteString(word);
    // Any match holds the first three bytes, which rules out most words cheaply.
    return { bytes, head: bytes.slice(0, 3), reach, position };
  });
  return remembering((word) => {
    const bytes = toByteString(word);
    const matching = queries.filter(
      (query) => bytes.includes(query.head) && overlapOf(query.bytes, bytes, query.reach),
    );
    return matching.length > 0 ? matching.map(({ position }) => position) : NO_MATCH;
  });
}

/** A joined form follows its parts. It is left out when they show why it matched, as `kettle` does in `steel-kettle`. */
function matchedWords(words: readonly Word[], matcher: WordMatcher): readonly Span[] {
  const matched: Word[] = [];
  for (const word of words) {
    let reasons = matcher(word.text);
    for (let at = matched.length - 1; word.role === Role.joined && matched[at]?.start >= word.start; at--) {
      reasons = reasons.filter((reason) => !matcher(matched[at].text).includes(reason));
    }
    if (reasons.length > 0) matched.push(word);
  }
  return matched.length > 0 ? matched.sort((a, b) => a.start - b.start) : NO_MATCH;
}

/** Where the piece that goes on at `start` ends, or `limit` if that comes first. */
function pieceEnd(separators: Uint8Array, text: string, start: number, limit: number): number {
  let end = start;
  while (end < limit && (text.charCodeAt(end) >= 128 || separators[text.charCodeAt(end)] === 0)) end++;
  return end;
}

/** Finds a query's words in documents. As the tokeniser does, it splits each distinct piece of text only once. */
class Highlighter {
  private readonly matcher: WordMatcher;
  private readonly matchesIn: (piece: string) => readonly Span[];
  private readonly unitsPerStep: number;
  private unitsRead = 0;

  constructor(
    lookups: readonly Lookup[],
    private readonly analyser: Analyser,
  ) {
    this.matcher = wordMatcher(lookups);
    this.matchesIn = remembering((piece) => matchedWords(analyser.wordsOf(piece), this.matcher));
    this.unitsPerStep = WORK_PER_STEP / Math.max(4, lookups.length);
  }

  /** By field, for those that hold a match. */
  *highlightsOf(document: object, fields: readonly string[]): Steps<Record<string, Highlight[]>> {
    const found: [string, Highlight[]][] = [];
    for (const field of fields) {
      const texts: [string, Path][] = [];
      visitPath(document, field, (value, path) => {
        if (typeof value === 'string' || typeof value === 'number') texts.push([String(value), [...path]]);
      });
      const highlights: Highlight[] = [];
      for (const [text, path] of texts) yield* this.markText(text, path, highlights);
      if (highlights.length > 0) found.push([field, highlights]);
    }
    return Object.fromEntries(found);
  }

  /** Words that overlap, as `wi` and `wifi` do in `wi-fi`, make one range. */
  private *markText(text: string, path: Path, highlights: Highlight[]): Steps<void> {
    const { separators } = this.analyser;
    let open: Highlight | undefined;
    for (let from = 0, pieceStart = 0; from < text.length; ) {
      const to = pieceEnd(separators, text, from, Math.min(text.length, from + WINDOW));
      const isCut = to === from + WINDOW;
      const readFrom = Math.max(pieceStart, from - MARGIN);
      const readTo = isCut ? pieceEnd(separators, text, to, Math.min(text.length, to + MARGIN)) : to;
      const read = text.slice(readFrom, readTo);
      for (const span of isCut ? matchedWords(this.analyser.wordsOf(read), this.matcher) : this.matchesIn(read)) {
        const [start, end] = [readFrom + span.start, readFrom + span.end];
        if (start < from || start >= to) continue;
        if (open && start < open.end) open.end = Math.max(open.end, end);
        else {
          open = { start, end, path: [...path] };
          highlights.push(open);
        }
      }
      this.unitsRead += to - from + 1;
      from = isCut ? to : to + 1;
      if (!isCut) pieceStart = from;
      if (this.unitsRead < this.unitsPerStep) continue;
      this.unitsRead = 0;
      yield;
    }
  }
}

export function* addHighlights(
  hits: Hit<unknown>[],
  fields: readonly string[],
  plan: Plan,
  analyser: Analyser,
): Steps<void> {
  const highlighter = new Highlighter(
    plan.sources().flatMap(({ lookups }) => lookups),
    analyser,
  );
  for (const hit of hits) hit.highlights = yield* highlighter.highlightsOf(hit.document as object, fields);
}
