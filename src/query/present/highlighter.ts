import { type Analyser, analyserOf } from '../../analysis/analyser.js';
import type { Steps } from '../../scheduling/pacing.js';
import { setOwn, valuesAt } from '../../schema/paths.js';
import type { Schema } from '../../schema/settings.js';
import type { Path } from '../../schema/stored-form.js';
import type { Marks, Plan } from '../plan/plan.js';
import type { Highlight } from '../results.js';
import { markNames } from './name-marks.js';
import type { PieceSieve } from './piece-sieve.js';
import { type ReadWord, SoughtWords } from './sought-words.js';
import { TextMarker } from './text-marker.js';

/** In UTF-16 units. A longer piece is read a window at a time, with a margin on each side that holds any whole word. */
const [WINDOW, MARGIN] = [4096, 512];
/** Values, units and comparisons, between two chances to pause. */
const WORK_PER_STEP = 4096;
const SKIPPED_PER_WORK = 8;
/** Pieces. The memo starts afresh at this size, since growing a larger one would itself hold the event loop. */
const MOST_REMEMBERED = 65_536;

/** Where the piece that goes on at `start` ends, or `limit` if that comes first. */
function pieceEnd(separators: Uint8Array, text: string, start: number, limit: number): number {
  let end = start;
  while (end < limit && (text.charCodeAt(end) >= 128 || separators[text.charCodeAt(end)] === 0)) end++;
  return end;
}

/** Finds a query's words in documents. As the tokeniser does, it splits each distinct piece of text only once. */
class Highlighter {
  private readonly pieces = new Map<string, readonly ReadWord[]>();
  private work = 0;

  constructor(
    private readonly sought: SoughtWords,
    private readonly sieve: PieceSieve,
    private readonly analyser: Analyser,
  ) {}

  *highlightsOf(document: object, field: string): Steps<Highlight[]> {
    const highlights: Highlight[] = [];
    for (const [value, path] of valuesAt(document, field)) {
      if (typeof value === 'string' || typeof value === 'number') yield* this.markText(String(value), path, highlights);
      if (this.endsStep(1)) yield;
    }
    return highlights;
  }

  /** Stray characters are marked only in a text that has no pair to show. */
  private *markText(text: string, path: Path, highlights: Highlight[]): Steps<void> {
    const before = highlights.length;
    const marker = new TextMarker(this.sought.phrases, false, path, highlights);
    yield* this.readText(text, marker);
    if (marker.hasPair || !marker.hasStray) return;
    highlights.length = before;
    yield* this.readText(text, new TextMarker(this.sought.phrases, true, path, highlights));
  }

  private *readText(text: string, marker: TextMarker): Steps<void> {
    const { separators } = this.analyser;
    for (let from = 0, pieceStart = 0; from < text.length; ) {
      if (from === pieceStart && !marker.isInPhrase) {
        pieceStart = this.sieve.skip(text, from, from + WINDOW);
        if (this.endsStep((pieceStart - from) / SKIPPED_PER_WORK)) yield;
        from = pieceStart;
        if (from >= text.length) return;
      }
      const to = pieceEnd(separators, text, from, Math.min(text.length, from + WINDOW));
      const isCut = to === from + WINDOW;
      const readFrom = Math.max(pieceStart, from - MARGIN);
      const readTo = isCut ? pieceEnd(separators, text, to, Math.min(text.length, to + MARGIN)) : to;
      for (const word of this.wordsOf(text.slice(readFrom, readTo), !isCut)) {
        const start = readFrom + word.start;
        if (start >= from && start < to && this.endsStep(marker.read(word, readFrom))) yield;
      }
      if (this.endsStep(to - from + 1)) yield;
      from = isCut ? to : to + 1;
      if (!isCut) pieceStart = from;
    }
  }

  private wordsOf(piece: string, remembers: boolean): readonly ReadWord[] {
    let words = this.pieces.get(piece);
    if (words) return words;
    words = this.sought.among(this.analyser.wordsOf(piece));
    if (this.pieces.size === MOST_REMEMBERED) this.pieces.clear();
    if (remembers) this.pieces.set(piece, words);
    return words;
  }

  private endsStep(work: number): boolean {
    this.work += work;
    if (this.work < WORK_PER_STEP) return false;
    this.work = 0;
    return true;
  }
}

/** Gives a function that finds the highlights of some fields in a document. */
export function* highlighterOf(
  fields: readonly string[],
  plan: Plan,
  schema: Schema,
): Steps<(document: object) => Steps<Record<string, Highlight[]>>> {
  const analyser = analyserOf(schema.settings.profile);
  const marks = fields.map((path) => plan.marks(schema.fields.indexOf(path)));
  const highlighters = new Map<Marks, Highlighter>();
  for (const own of new Set(marks)) {
    const sought = yield* SoughtWords.of(own);
    highlighters.set(own, new Highlighter(sought, yield* sought.sieveFor(analyser), analyser));
  }
  return (document) => highlightsIn(document, fields, marks, highlighters, analyser);
}

function* highlightsIn(
  document: object,
  fields: readonly string[],
  marks: readonly Marks[],
  highlighters: ReadonlyMap<Marks, Highlighter>,
  analyser: Analyser,
): Steps<Record<string, Highlight[]>> {
  const found: Record<string, Highlight[]> = {};
  let hasAny = false;
  for (let at = 0; at < fields.length; at++) {
    const highlights = yield* (highlighters.get(marks[at]) as Highlighter).highlightsOf(document, fields[at]);
    if (highlights.length > 0) setOwn(found, fields[at], highlights);
    hasAny ||= highlights.length > 0;
  }
  for (let at = 0; at < fields.length && !hasAny; at++) {
    const highlights = yield* markNames(document, fields[at], marks[at].names(), analyser);
    if (highlights.length > 0) setOwn(found, fields[at], highlights);
  }
  return found;
}
