import escapeHtml from 'escape-html';
import type { Hit } from '../query/results.js';
import { storedBehind } from '../schema/partial-documents.js';
import { isRecord } from '../schema/values.js';
import { htmlFieldsOfHit, VisibleDocument } from '../schema/visible-document.js';
import { excerptOf } from './excerpt.js';
import { checkFlag, checkInteger, checkName, checkOptions, wrongOption } from './options/checks.js';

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
  return excerptOf(document, field, highlights, length)
    .map((part, at) => (at % 2 === 1 ? before + makeSafe(part) + after : makeSafe(part)))
    .join('');
}
