import type { Block } from './blocks.js';
import { closedElements, type HtmlListener, readHtml } from './html-events.js';

const wordsOf = (names: string): ReadonlySet<string> => new Set(names.split(' '));

/** What these hold is no text of the page, even if they are never closed. */
const NEVER_TEXT = wordsOf('script style title');
/** Nor is what these hold, or an element whose role is navigation. One that is never closed is ignored, so that it cannot hide the rest of the page. */
const NOT_CONTENT = wordsOf('nav template noscript svg iframe select button');
const BREAKS = wordsOf(
  'address article aside blockquote body dd details div dl dt fieldset figcaption figure footer form header hr li main ol p section summary ul',
);
const ITEMS = wordsOf('li dt dd');
const HEADING = /^h([1-6])$/;
const PERMALINK = /^[\s#¶§🔗\u200b]*$/u;

const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** While a table is read, these stand between its cells and between its rows. Neither can be text. */
const [CELL, ROW] = ['\u0001', '\u0002'];

function tableText(marked: string): string {
  const rows = marked.split(ROW).map((row) => row.split(CELL).map(collapsed));
  return rows
    .filter((cells) => cells.some(Boolean))
    .map((cells) => cells.slice(cells[0] === '' ? 1 : 0).join(' | '))
    .join('\n');
}

/** Without the blank lines at its start, and the white space at its end. */
export function trimCode(code: string): string {
  const first = code.length - code.trimStart().length;
  return code.slice(code.lastIndexOf('\n', first) + 1).trimEnd();
}

function finished(kind: Block['kind'], text: string): string {
  if (kind === 'code') return trimCode(text.replace(/\r\n?/g, '\n'));
  return kind === 'table' ? tableText(text) : collapsed(text);
}

class BlockReader implements HtmlListener {
  readonly blocks: Block[] = [];
  title = '';
  private current: { kind: Block['kind']; level?: number; anchor?: string | undefined } = { kind: 'paragraph' };
  private parts: string[] = [];
  private span: { start: number; end: number } | undefined;
  private hidden: { name: string; depth: number } | undefined;
  /** Of tables within the one that is being read. */
  private innerTables = 0;
  /** The id of an element that has begun since the last text. A heading with none of its own takes it. */
  private idAbove: string | undefined;
  /** Where the text of a link within the page starts among the parts. */
  private linkStart: number | undefined;
  private closed: ReadonlySet<number> | undefined;
  /** Where the last `code` element of a listing ended. */
  private codeEnd = -1;

  constructor(private readonly html: string) {}

  open(name: string, attributes: ReadonlyMap<string, string>, start: number): void {
    if (this.hidden) this.hidden.depth += Number(name === this.hidden.name);
    else if (this.hides(name, attributes, start)) this.hidden = { name, depth: 1 };
    else this.openShown(name, attributes, start);
  }

  close(name: string, end: number): void {
    const { kind } = this.current;
    if (this.hidden) {
      if (name === this.hidden.name && --this.hidden.depth === 0) this.hidden = undefined;
    } else if (kind === 'table' && name === 'table' && this.innerTables > 0) this.innerTables--;
    else if (kind === 'table' || kind === 'code') {
      if (name === (kind === 'code' ? 'pre' : 'table')) this.endBlock(end);
      else if (BREAKS.has(name)) this.parts.push('\n');
      else if (name === 'code') this.codeEnd = end;
    } else if (HEADING.test(name)) this.endBlock(end);
    else if (BREAKS.has(name) && kind !== 'heading') this.endBlock();
    else if (name === 'a') this.dropPermalink();
  }

  text(text: string, start: number, end: number): void {
    if (this.hidden) {
      if (this.hidden.name === 'title') this.title += text;
      return;
    }
    this.parts.push(text.replaceAll(CELL, ' ').replaceAll(ROW, ' '));
    if (text.trim() === '') return;
    this.span = { start: this.span?.start ?? start, end };
    this.idAbove = undefined;
  }

  endBlock(end?: number): void {
    const text = finished(this.current.kind, this.parts.join(''));
    if (text !== '' && this.span)
      this.blocks.push({ ...this.current, text, start: this.span.start, end: end ?? this.span.end });
    [this.current, this.parts, this.span, this.linkStart] = [{ kind: 'paragraph' }, [], undefined, undefined];
    this.innerTables = 0;
  }

  private openShown(name: string, attributes: ReadonlyMap<string, string>, start: number): void {
    const id = attributes.get('id') || (name === 'a' && attributes.get('name')) || undefined;
    const { kind } = this.current;
    const level = HEADING.exec(name)?.[1];
    // A heading ends a table or a listing, which may be unclosed, or only a layout.
    if (level) this.begin({ kind: 'heading', level: Number(level), anchor: id ?? this.idAbove }, start);
    else if (name === 'br') this.parts.push('\n');
    else if (kind === 'table') this.openInTable(name);
    else if (kind === 'code') this.parts.push(name === 'code' && start === this.codeEnd ? '\n' : '');
    else if (name === 'pre' || name === 'table') this.begin({ kind: name === 'pre' ? 'code' : 'table' }, start);
    else if (kind === 'heading' && name !== 'p' && !ITEMS.has(name)) {
      this.current.anchor ??= id;
    } else if (BREAKS.has(name)) {
      const isItem = ITEMS.has(name) || (kind === 'item' && !this.span);
      this.begin({ kind: isItem ? 'item' : 'paragraph' }, undefined);
    }
    if (name === 'a' && attributes.get('href')?.startsWith('#')) this.linkStart = this.parts.length;
    // The id of a wrapper of the whole page says nothing of its first heading.
    if (id && ['section', 'a', 'span'].includes(name) && this.current.kind !== 'heading') this.idAbove ??= id;
    if (level) this.idAbove = undefined;
  }

  private openInTable(name: string): void {
    if (name === 'table') this.innerTables++;
    if (name === 'tr') this.parts.push(ROW);
    else if (name === 'td' || name === 'th') this.parts.push(CELL);
    else if (BREAKS.has(name)) this.parts.push(' ');
  }

  private begin(block: BlockReader['current'], start: number | undefined): void {
    this.endBlock();
    this.current = block;
    if (start !== undefined) this.span = { start, end: start };
  }

  /** Generators put a link such as `#` or `¶` into each heading. */
  private dropPermalink(): void {
    if (this.linkStart !== undefined && PERMALINK.test(this.parts.slice(this.linkStart).join('')))
      this.parts.length = this.linkStart;
    this.linkStart = undefined;
  }

  private hides(name: string, attributes: ReadonlyMap<string, string>, start: number): boolean {
    if (NEVER_TEXT.has(name)) return true;
    // The question of a folding panel is a button in a heading.
    if (name === 'button' && this.current.kind === 'heading') return false;
    if (!NOT_CONTENT.has(name) && attributes.get('role') !== 'navigation') return false;
    this.closed ??= closedElements(this.html);
    return this.closed.has(start);
  }
}

export function htmlBlocks(html: string): { blocks: Block[]; title: string } {
  const reader = new BlockReader(html);
  readHtml(html, reader);
  reader.endBlock();
  return { blocks: reader.blocks, title: collapsed(reader.title) };
}
