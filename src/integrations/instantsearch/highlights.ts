// A hit as InstantSearch.js wants it: the document, with a marked copy of each of its texts.
import escapeHtml from 'escape-html';
import { snippet } from '../../api/snippet.js';
import type { Highlight, Hit } from '../../query/results.js';
import type { Path } from '../../schema/stored-form.js';
import { isRecord } from '../../schema/values.js';
import { Attributes, isWithin } from './attributes.js';
import { badRequest, namesIn, type Params, textIn } from './protocol.js';

/** Given these marks, InstantSearch.js escapes the text itself, and then turns them into tags. */
const PLACEHOLDERS = /__(?=\/?ais-highlight__)/g;
const [SNIPPET_WORDS, CHARACTERS_PER_WORD, LONGEST_TAG, MOST_SNIPPETS] = [10, 6, 100, 32];

/** Puts a client's tags around matches, and keeps all else from being taken for markup. */
export class Marker {
  readonly before: string;
  readonly after: string;
  readonly escape: (text: string) => string;

  constructor(params: Params) {
    this.before = textIn(params, 'highlightPreTag', '<em>');
    this.after = textIn(params, 'highlightPostTag', '</em>');
    if (this.before.length + this.after.length > 2 * LONGEST_TAG) throw badRequest('The highlight tags are too long');
    // A word joiner, which nobody sees, keeps a document's own placeholder from marking anything.
    this.escape = this.before === '__ais-highlight__' ? (text) => text.replace(PLACEHOLDERS, '_\u2060_') : escapeHtml;
  }

  /** The ranges ascend. */
  mark(text: string, ranges: readonly { start: number; end: number }[]): string {
    let [marked, copied] = ['', 0];
    for (const { start, end } of ranges) {
      if (start < copied) continue;
      marked += this.escape(text.slice(copied, start)) + this.before + this.escape(text.slice(start, end)) + this.after;
      copied = end;
    }
    return marked + this.escape(text.slice(copied));
  }
}

/** The same shape, with what `convert` makes of each value. Those for which it gives undefined are left out. */
function mapLeaves(
  value: unknown,
  convert: (text: string, field: string, path: Path) => object | undefined,
  path: Path = [],
): unknown {
  if (value === null || value === undefined) return undefined;
  if (Array.isArray(value)) {
    const items = value.map((item, at) => mapLeaves(item, convert, [...path, at]));
    return items.some(Boolean) ? items.map((item) => item ?? {}) : undefined;
  }
  if (!isRecord(value)) {
    const field = path.filter((key) => typeof key === 'string').join('.');
    return convert(value instanceof Date ? value.toISOString() : String(value), field, path);
  }
  const entries = Object.entries(value)
    .map(([key, item]) => [key, mapLeaves(item, convert, [...path, key])])
    .filter(([, item]) => item);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function groupByPath(ranges: readonly Highlight[]): Map<string, Highlight[]> {
  const groups = new Map<string, Highlight[]>();
  for (const range of ranges) {
    const key = JSON.stringify(range.path);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(range);
  }
  return groups;
}

export class HitFormatter {
  private readonly marker: Marker;
  private readonly retrieved: Attributes;
  private readonly highlighted: Attributes;
  private readonly snippets: readonly { readonly name: string; readonly words: number }[];
  private readonly snipped: Attributes;
  private readonly ellipsis: string;

  constructor(params: Params) {
    this.marker = new Marker(params);
    this.retrieved = new Attributes(namesIn(params, 'attributesToRetrieve', ['*']));
    this.highlighted = new Attributes(namesIn(params, 'attributesToHighlight', ['*']));
    this.ellipsis = textIn(params, 'snippetEllipsisText', '…').slice(0, LONGEST_TAG);
    this.snippets = namesIn(params, 'attributesToSnippet', [])
      .slice(0, MOST_SNIPPETS)
      .map((item) => {
        const [, name, words = SNIPPET_WORDS] = /^(.*?)(?::([1-9]\d{0,3}))?$/s.exec(item) as RegExpExecArray;
        return { name, words: Number(words) };
      });
    this.snipped = new Attributes(this.snippets.map(({ name }) => name));
  }

  /** Only what `hit.document` holds is shown, so a field that the server does not select stays out of the highlights too. */
  format({ id, document: stored, highlights = {} }: Hit<unknown>): object {
    const document = (stored ?? {}) as object;
    const rangesByPath = groupByPath(Object.values(highlights).flat());
    const rangesAt = (path: Path): Highlight[] => rangesByPath.get(JSON.stringify(path)) ?? [];
    const resultOf = (value: string, text: string, ranges: readonly Highlight[]): object => ({
      value,
      matchLevel: ranges.length > 0 ? 'full' : 'none',
      matchedWords: [...new Set(ranges.map(({ start, end }) => text.slice(start, end).toLowerCase()))],
    });
    const highlightResult = mapLeaves(document, (text, field, path) => {
      const ranges = rangesAt(path);
      return this.highlighted.has(field) && this.retrieved.has(field)
        ? resultOf(this.marker.mark(text, ranges), text, ranges)
        : undefined;
    });
    const snippetResult = mapLeaves(this.snippets.length > 0 ? document : undefined, (text, field, path) => {
      const [wanted, ranges] = [this.snippetFor(field), rangesAt(path)];
      return wanted && resultOf(this.snippetOf(text, ranges, wanted.words), text, ranges);
    });
    return {
      ...this.retrieved.of(document),
      objectID: String(id),
      _highlightResult: highlightResult ?? {},
      _snippetResult: snippetResult ?? {},
    };
  }

  /** A page may ask for the snippet of a long field in place of the field, but only by naming it. */
  private snippetFor(field: string): { readonly words: number } | undefined {
    const { retrieved, snippets } = this;
    if (retrieved.refuses(field) || this.snipped.refuses(field)) return undefined;
    return snippets.find(({ name }) => (name === '*' ? retrieved.has(field) : isWithin(field, [name])));
  }

  private snippetOf(text: string, ranges: readonly Highlight[], words: number): string {
    const { before, after, escape: makeSafe } = this.marker;
    const hit = {
      id: 0,
      score: 0,
      document: { text },
      highlights: { text: ranges.map((range) => ({ ...range, path: ['text'] })) },
    };
    const shown = snippet(hit, 'text', { length: words * CHARACTERS_PER_WORD, before, after, escape: makeSafe });
    return shown.replace(/^…|…$/g, () => makeSafe(this.ellipsis));
  }
}

const collator = new Intl.Collator('en', { sensitivity: 'base' });

/** The first word of a facet's value that starts with what was typed, whatever the case and accents. */
export function startIn(value: string, typed: string): { start: number; end: number }[] {
  for (const { index: start } of typed === '' ? [] : value.matchAll(/[\p{L}\p{N}\p{M}]+/gu)) {
    const end = start + typed.length;
    if (collator.compare(value.slice(start, end), typed) === 0) return [{ start, end }];
  }
  return [];
}
