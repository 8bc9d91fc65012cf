import { type TextRange, VisibleText } from '../analysis/html/visible-text.js';
import { setOwn, visitPath } from './paths.js';
import type { Path } from './stored-form.js';

/** Registered, so that every entry of the package knows the mark. */
const HTML_FIELDS = Symbol.for('numen-search.html');

type RangesByField = Record<string, (TextRange & { path: Path })[]>;

/** The mark is no part of the hit's JSON, of a comparison or of a copy. */
export function markHtmlFields(hit: object, fields: readonly string[]): void {
  Object.defineProperty(hit, HTML_FIELDS, { value: fields });
}

export const htmlFieldsOfHit = (hit: object): readonly string[] =>
  (hit as { [HTML_FIELDS]?: string[] })[HTML_FIELDS] ?? [];

/** A stored document, with the visible text of some fields in place of their HTML. */
export class VisibleDocument {
  readonly document: object;
  private readonly texts = new Map<string, VisibleText>();

  constructor(stored: object, htmlFields: readonly string[]) {
    this.document = htmlFields.length > 0 ? structuredClone(stored) : stored;
    for (const field of htmlFields)
      visitPath(stored, field, (value, path) => {
        if (typeof value !== 'string') return;
        const visible = new VisibleText(value);
        const parent = path.slice(0, -1).reduce((above, key) => above[key as never], this.document);
        setOwn(parent as Record<string, unknown>, String(path.at(-1)), visible.text);
        this.texts.set(JSON.stringify(path), visible);
      });
  }

  /** Moves highlights from the visible text to the stored strings, or the other way. */
  moved(highlights: RangesByField, where: 'inSource' | 'inVisible'): RangesByField {
    if (this.texts.size === 0) return highlights;
    const move = (ranges: RangesByField[string]): RangesByField[string] =>
      ranges.flatMap(({ path, ...range }) =>
        (this.texts.get(JSON.stringify(path))?.[where](range) ?? [range]).map((moved) => ({ ...moved, path })),
      );
    return Object.fromEntries(Object.entries(highlights).map(([field, ranges]) => [field, move(ranges)]));
  }
}
