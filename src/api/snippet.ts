import escapeHtml from 'escape-html';
import type { Highlight, Hit } from '../query/results.js';
import { visitPath } from '../schema/paths.js';
import { isRecord } from '../schema/values.js';
import { checkInteger, checkName, checkOptions, wrongOption } from './options/checks.js';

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
}

/** How far to look for a space to cut at. */
const WORD_SLACK = 20;

/** The highlights of one string that fit the length together, where there are most. */
function densest(highlights: readonly Highlight[], length: number): Highlight[] {
  let best = { first: 0, end: 0 };
  for (let first = 0, end = 0; first < highlights.length; first++) {
    const fits = ({ path, end }: Highlight): boolean =>
      end - highlights[first].start <= length && String(path) === String(highlights[first].path);
    for (end = Math.max(end, first + 1); end < highlights.length && fits(highlights[end]); ) end++;
    if (end - first > best.end - best.first) best = { first, end };
  }
  return highlights.slice(best.first, best.end);
}

/** Moves a cut toward `limit` until it is between words, or at least between code points. */
function cutPoint(text: string, cut: number, limit: number): number {
  if (cut === 0 || cut === text.length) return cut;
  const step = Math.sign(limit - cut);
  for (let at = cut; Math.abs(at - cut) <= Math.min(WORD_SLACK, Math.abs(limit - cut)) && step !== 0; at += step) {
    if (/\s/.test(text[step > 0 ? at - 1 : at])) return at;
  }
  return (text.charCodeAt(cut) & 0xfc00) === 0xdc00 ? cut + (step || -1) : cut;
}

/** A short piece of a hit's field, as HTML, around its highlights. Without any, it is the start of the field. */
export function snippet(hit: Hit<unknown>, field: string, options?: SnippetOptions): string {
  const given = checkOptions(options, ['length', 'before', 'after', 'escape'], 'snippet') as SnippetOptions;
  const { before = '<mark>', after = '</mark>', escape: makeSafe = escapeHtml } = given;
  const length = checkInteger(given.length ?? 160, 'length', 1);
  if (!isRecord(hit)) throw wrongOption('The first argument of snippet', 'a hit', hit);
  if (typeof makeSafe !== 'function') throw wrongOption('escape', 'a function', makeSafe);
  const all = hit.highlights && Object.hasOwn(hit.highlights, field) ? hit.highlights[field] : [];
  const dense = densest(all, length);
  const inSameText = (path: unknown): boolean => dense.length === 0 || String(path) === String(dense[0].path);
  let text = '';
  visitPath(hit.document, checkName(field, 'The second argument of snippet'), (value, path) => {
    if (text === '' && typeof value !== 'object' && inSameText(path)) text = String(value);
  });
  const first = dense[0]?.start ?? 0;
  const last = Math.min(dense.at(-1)?.end ?? 0, first + length);
  const lead = Math.floor((length - (last - first)) / 3);
  const start = cutPoint(text, Math.max(0, Math.min(first - lead, text.length - length)), first);
  const end = cutPoint(text, Math.min(text.length, start + length), Math.max(last, start + 1));
  let html = start > 0 ? '…' : '';
  let copied = start;
  for (const mark of all.filter((mark) => inSameText(mark.path) && mark.end > start && mark.start < end)) {
    const from = Math.max(mark.start, start);
    html += makeSafe(text.slice(copied, from)) + before + makeSafe(text.slice(from, Math.min(mark.end, end))) + after;
    copied = Math.min(mark.end, end);
  }
  return html + makeSafe(text.slice(copied, end)) + (end < text.length ? '…' : '');
}
