import type { Highlight } from '../query/results.js';
import { isSamePath, visitPath } from '../schema/paths.js';
import type { Path } from '../schema/stored-form.js';
import { graphemeEnd, graphemeStart } from './graphemes.js';
import { bestRun } from './snippet-run.js';

/** How far to look for a space to cut at. */
const WORD_SLACK = 20;

interface Range {
  readonly start: number;
  readonly end: number;
}

/** The string at a path, or with no path the field's first. */
function textOf(document: unknown, field: string, wanted: Path | undefined): string {
  let text = '';
  visitPath(document, field, (value, path) => {
    if (text === '' && typeof value !== 'object' && (!wanted || isSamePath(path, wanted))) text = String(value);
  });
  return text;
}

/** Moves a cut toward `limit` until it is between words, if that is near. */
function cutPoint(text: string, cut: number, limit: number): number {
  if (cut === 0 || cut === text.length) return cut;
  const step = Math.sign(limit - cut);
  const furthest = step === 0 ? -1 : Math.min(WORD_SLACK, Math.abs(limit - cut));
  for (let distance = 0; distance <= furthest; distance++) {
    const at = cut + distance * step;
    const leftOut = step > 0 ? text[at - 1] : text[at];
    if (/\s/.test(leftOut)) return at;
  }
  return cut;
}

/** The range of text to show. A third of the spare room goes before the highlights, and the rest after them. */
function windowAround(text: string, run: readonly Highlight[], length: number): Range {
  const first = graphemeStart(text, run[0]?.start ?? 0);
  const last = Math.min(graphemeEnd(text, run.at(-1)?.end ?? 0, first), first + length);
  const roomBefore = Math.floor((length - (last - first)) / 3);
  const earliest = Math.max(0, Math.min(first - roomBefore, text.length - length));
  const start = graphemeEnd(text, cutPoint(text, earliest, first));
  const latest = Math.min(text.length, start + length);
  const end = graphemeStart(text, cutPoint(text, latest, Math.max(last, start + 1)), start);
  return { start, end };
}

/** The parts of the best stretch of a field. Those at odd positions are highlighted. */
export function excerptOf(
  document: unknown,
  field: string,
  highlights: readonly Highlight[],
  length: number,
): string[] {
  const run = bestRun(document, field, highlights, length);
  const text = textOf(document, field, run[0]?.path);
  const shown = windowAround(text, run, length);
  const parts: string[] = [];
  let copied = shown.start;
  for (const mark of highlights) {
    if (mark.end <= copied || mark.start >= shown.end || !isSamePath(mark.path, run[0].path)) continue;
    // A tag inside a joined emoji would break it apart, so a mark grows to whole graphemes.
    const start = graphemeStart(text, Math.max(mark.start, copied), copied);
    const end = graphemeEnd(text, Math.min(mark.end, shown.end), start);
    parts.push(text.slice(copied, start), text.slice(start, end));
    copied = end;
  }
  parts.push(text.slice(copied, shown.end) + (shown.end < text.length ? '…' : ''));
  if (shown.start > 0) parts[0] = `…${parts[0]}`;
  return parts;
}
