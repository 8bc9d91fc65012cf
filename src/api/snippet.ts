import escapeHtml from 'escape-html';
import type { Highlight, Hit } from '../query/results.js';
import { storedBehind } from '../schema/partial-documents.js';
import { isSamePath, visitPath } from '../schema/paths.js';
import type { Path } from '../schema/stored-form.js';
import { isRecord } from '../schema/values.js';
import { htmlFieldsOfHit, VisibleDocument } from '../schema/visible-document.js';
import { graphemeEnd, graphemeStart } from './graphemes.js';
import { checkFlag, checkInteger, checkName, checkOptions, wrongOption } from './options/checks.js';
import { bestRun } from './snippet-run.js';

/** Options of `snippet`. */
export interface SnippetOptions {
  /** The most characters of text, 160 by default. */
  length?: number;
  /** Put around each match, as they are. `<mark>` and `</mark>` by default. */
  before?: string;
  /** Put after each match, as it is. `</mark>` by default. */
  after?: string;
  /** Makes the document's text safe where it will be shown. By default it escapes HTML. */
  escape?: (text: string) => string;
  /** The field is HTML, and only its visible text is shown. A hit knows that of a field with `html`, until it is copied or sent. */
  html?: boolean;
}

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

/** A short piece of a hit's field, as HTML, around its highlights. Without any, it is the start of the field. */
export function snippet(hit: Hit<unknown>, field: string, options?: SnippetOptions): string {
  const given = checkOptions(options, ['length', 'before', 'after', 'escape', 'html'], 'snippet') as SnippetOptions;
  const { before = '<mark>', after = '</mark>', escape: makeSafe = escapeHtml } = given;
  const length = checkInteger(given.length ?? 160, 'length', 1);
  if (!isRecord(hit)) throw wrongOption('The first argument of snippet', 'a hit', hit);
  if (typeof makeSafe !== 'function') throw wrongOption('escape', 'a function', makeSafe);
  checkName(field, 'The second argument of snippet');

  let highlights = hit.highlights && Object.hasOwn(hit.highlights, field) ? hit.highlights[field] : [];
  let document = storedBehind(hit.document);
  if (checkFlag(given.html ?? htmlFieldsOfHit(hit).includes(field), 'html')) {
    const visible = new VisibleDocument(document as object, [field]);
    [document, { highlights }] = [visible.document, visible.moved({ highlights }, 'inVisible')];
  }
  const run = bestRun(document, field, highlights, length);
  const text = textOf(document, field, run[0]?.path);
  const shown = windowAround(text, run, length);

  let html = shown.start > 0 ? '…' : '';
  let copied = shown.start;
  for (const mark of highlights) {
    if (mark.end <= copied || mark.start >= shown.end || !isSamePath(mark.path, run[0].path)) continue;
    // A tag inside a joined emoji would break it apart, so a mark grows to whole graphemes.
    const start = graphemeStart(text, Math.max(mark.start, copied), copied);
    const end = graphemeEnd(text, Math.min(mark.end, shown.end), start);
    html += makeSafe(text.slice(copied, start)) + before + makeSafe(text.slice(start, end)) + after;
    copied = end;
  }
  return html + makeSafe(text.slice(copied, shown.end)) + (shown.end < text.length ? '…' : '');
}
