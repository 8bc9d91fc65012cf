// A hit as InstantSearch.js wants it: the document, with a marked copy of each of its texts.
import escapeHtml from 'escape-html';
import { snippet } from '../../api/snippet.js';
import { NONE } from '../../platform/none.js';
import type { Highlight, Hit } from '../../query/results.js';
import { isSamePath, setOwn } from '../../schema/paths.js';
import type { Path } from '../../schema/stored-form.js';
import { isRecord } from '../../schema/values.js';
import { htmlFieldsOfHit, VisibleDocument } from '../../schema/visible-document.js';
import { Attributes, isWithin } from './attributes.js';
import { addGeoloc } from './places.js';
import { badRequest, namesIn, type Params, textIn } from './protocol.js';

/** Given these marks, InstantSearch.js and Autocomplete escape the text themselves, and then turn them into tags. */
const PLACEHOLDERS = /__(?=\/?(?:ais|aa)-highlight__)/g;
/** A field with more ranges than this has them grouped by path, and not searched for each. */
const FEW_RANGES = 64;
const [SNIPPET_WORDS, CHARACTERS_PER_WORD, LONGEST_TAG, MOST_SNIPPETS] = [10, 6, 100, 32];

/** A word joiner, which nobody sees, keeps a document's own placeholder from marking anything. */
const disarmed = (text: string): string => (text.includes('__') ? text.replace(PLACEHOLDERS, '_\u2060_') : text);

/** Puts a client's tags around matches, and keeps all else from being taken for markup. */
export class Marker {
  readonly before: string;
  readonly after: string;
  readonly escape: (text: string) => string;

  constructor(params: Params) {
    this.before = textIn(params, 'highlightPreTag', '<em>');
    this.after = textIn(params, 'highlightPostTag', '</em>');
    if (this.before.length + this.after.length > 2 * LONGEST_TAG) throw badRequest('The highlight tags are too long');
    this.escape = ['__ais-highlight__', '__aa-highlight__'].includes(this.before) ? disarmed : escapeHtml;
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

type Convert = (text: string, field: string, path: Path) => object | undefined;

/** The same shape, with what `convert` makes of each value. Those for which it gives undefined are left out. */
function mapLeaves(value: unknown, convert: Convert, path: Path = [], field?: string): unknown {
  if (value === null || value === undefined) return undefined;
  if (Array.isArray(value)) {
    const items = value.map((item, at) => mapLeaves(item, convert, [...path, at], field));
    return items.some(Boolean) ? items.map((item) => item ?? {}) : undefined;
  }
  if (!isRecord(value)) return convert(value instanceof Date ? value.toISOString() : String(value), field ?? '', path);
  let mapped: Record<string, unknown> | undefined;
  for (const key of Object.keys(value)) {
    const item = mapLeaves(value[key], convert, [...path, key], field === undefined ? key : `${field}.${key}`);
    if (!item) continue;
    mapped ??= {};
    setOwn(mapped, key, item);
  }
  return mapped;
}

/** Gives the ranges at each path. */
function rangeFinder(highlights: Record<string, Highlight[]>): (field: string, path: Path) => readonly Highlight[] {
  const byField = new Map<string, Map<string, Highlight[]>>();
  return (field, path) => {
    const ranges = Object.hasOwn(highlights, field) ? highlights[field] : NONE;
    if (ranges.length <= FEW_RANGES) return ranges.filter((range) => isSamePath(range.path, path));
    const byPath = byField.get(field) ?? groupByPath(ranges);
    byField.set(field, byPath);
    return byPath.get(JSON.stringify(path)) ?? NONE;
  };
}

function groupByPath(ranges: readonly Highlight[]): Map<string, Highlight[]> {
  const groups = new Map<string, Highlight[]>();
  for (const range of ranges) {
    const key = JSON.stringify(range.path);
    if (!groups.get(key)?.push(range)) groups.set(key, [range]);
  }
  return groups;
}

const wordsIn = (text: string, ranges: readonly Highlight[]): string[] =>
  ranges.length > 0 ? [...new Set(ranges.map(({ start, end }) => text.slice(start, end).toLowerCase()))] : [];

export class HitFormatter {
  private readonly marker: Marker;
  private readonly retrieved: Attributes;
  private readonly highlighted: Attributes;
  private readonly snippets: readonly { readonly name: string; readonly words: number }[];
  private readonly snipped: Attributes;
  private readonly ellipsis: string;

  private members: HitFormatter | undefined;

  constructor(
    private readonly params: Params,
    private readonly pointField: string | undefined,
  ) {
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
  format(found: Hit<unknown>): object {
    const stored = (found.document ?? {}) as object;
    const visible = new VisibleDocument(stored, htmlFieldsOfHit(found));
    const { document } = visible;
    const rangesAt = rangeFinder(visible.moved(found.highlights ?? {}, 'inVisible'));
    const resultOf = (value: string, text: string, ranges: readonly Highlight[]): object => ({
      value,
      matchLevel: ranges.length > 0 ? 'full' : 'none',
      matchedWords: wordsIn(text, ranges),
    });
    const highlightResult = mapLeaves(document, (text, field, path) => {
      const ranges = rangesAt(field, path);
      return this.highlighted.has(field) && this.retrieved.has(field)
        ? resultOf(this.marker.mark(text, ranges), text, ranges)
        : undefined;
    });
    const snippetResult = mapLeaves(this.snippets.length > 0 ? document : undefined, (text, field, path) => {
      const [wanted, ranges] = [this.snippetFor(field), rangesAt(field, path)];
      return wanted && resultOf(this.snippetOf(text, ranges, wanted.words), text, ranges);
    });
    // Keys that follow a spread in a literal are many times slower to add.
    const hit: Record<string, unknown> = {};
    const retrieved = this.retrieved.of(stored) as Record<string, unknown>;
    for (const key of Object.keys(retrieved)) setOwn(hit, key, retrieved[key]);
    hit.objectID = String(found.id);
    hit._highlightResult = highlightResult ?? {};
    hit._snippetResult = snippetResult ?? {};
    if (this.pointField !== undefined) addGeoloc(hit, this.pointField);
    if (found.distance !== undefined && this.params.aroundLatLng)
      hit._rankingInfo = { geoDistance: Math.round(found.distance) };
    if (found.group)
      hit._group = { total: found.group.total, hits: found.group.hits.map((one) => this.formatMember(one)) };
    return hit;
  }

  /** InstantSearch.js escapes only the hits themselves, so a group's come as it would have left them. */
  private formatMember(member: Hit<unknown>): object {
    if (this.marker.before !== '__ais-highlight__') return this.format(member);
    this.members ??= new HitFormatter(
      { ...this.params, highlightPreTag: '<mark>', highlightPostTag: '</mark>' },
      this.pointField,
    );
    return this.members.format(member);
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
