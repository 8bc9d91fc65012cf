import { ContentFilter } from '../analysis/html/content-filter.js';
import { type Attributes, elementEnds, type HtmlListener, recorded } from '../analysis/html/events.js';
import { BLOCKS, CELLS, HEADINGS, ITEMS, LISTINGS, ROWS } from '../analysis/html/tags.js';
import { type Block, DEFINITION_LEVEL } from './blocks.js';
import { BlockText } from './html-text.js';
import { NearbyIds } from './nearby-ids.js';
import { isWayOut, PageLayout, type PageParts } from './page-furniture.js';

export const collapsed = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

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

function decodedFragment(href: string): string {
  try {
    return decodeURIComponent(href.slice(1));
  } catch {
    return href.slice(1);
  }
}

/** The question of a folding panel is a button, and so is a heading's "Copy", which has a tooltip. Otherwise it is not known. */
function isContentButton(attributes: Attributes, isInHeading: boolean): boolean | undefined {
  if (attributes.has('aria-expanded')) return true;
  return isInHeading ? !attributes.has('title') : undefined;
}

const CALLOUT_CLASS = /(?:^|\s)(?:note|tip|warning|caution|important|admonition|callout|alert)(?:\s|$)/;

class BlockReader implements HtmlListener {
  readonly blocks: Block[] = [];
  private current: { kind: Block['kind']; level?: number; anchor?: string | undefined } = { kind: 'paragraph' };
  private readonly content = new BlockText();
  private span: { start: number; end: number } | undefined;
  /** How many tables are open, and how many were when the current block began. */
  private tables = 0;
  private tablesAtStart = 0;
  private readonly nearbyIds = new NearbyIds();
  /** Whether the current heading's anchor is only one of those. */
  private isAnchorBorrowed = false;
  /** Where the open link within the page leads. */
  private fragment: string | undefined;
  private hasLink = false;
  /** By open `dl`: whether a term of it has begun a section, and whether that term has been described. */
  private readonly definitions: { isOpen: boolean; isDescribed: boolean }[] = [];
  /** Where the last `code` element of a listing ended. */
  private codeEnd = -1;
  /** A button in a listing, such as "Copy", is never part of the code. */
  private isInCodeButton = false;
  /** A small heading there, such as "Note", labels the callout, and must not claim the text after it. */
  private isAtCalloutStart = false;

  constructor(private readonly layout: PageLayout) {}

  open(name: string, attributes: Attributes, start: number): void {
    const id = attributes.get('id') || (name === 'a' && attributes.get('name')) || undefined;
    if (name === 'table') this.tables++;
    if (name === 'div' || name === 'aside') this.isAtCalloutStart ||= CALLOUT_CLASS.test(attributes.get('class') ?? '');
    const isLabel = this.isAtCalloutStart && !id && name !== 'h1' && name !== 'h2';
    if (HEADINGS.has(name) && !isLabel) this.openHeading(Number(name[1]), id, start);
    else if (name === 'dt' && this.tables === 0 && this.current.kind !== 'code') this.openTerm(id, start);
    else if (BLOCKS.has(name)) this.openBlock(name, start);
    else this.openInline(name, attributes, start);
    if (name === 'dl') this.definitions.push({ isOpen: false, isDescribed: false });
    else if (name === 'dd' && this.definitions.length > 0)
      this.definitions[this.definitions.length - 1].isDescribed = true;
    if (!id || this.content.isInButton || !this.layout.isInMain(start)) return;
    if (this.current.kind === 'heading') this.current.anchor ??= id;
    else this.nearbyIds.open(name, id);
  }

  close(name: string, end: number): void {
    if (name === 'table' && this.tables > 0) this.tables--;
    this.nearbyIds.close(name);
    this.isAtCalloutStart = false;
    if (BLOCKS.has(name)) this.closeBlock(name, end);
    else if (name === 'sup' || name === 'sub') this.content.closeScript();
    else if (name === 'a') this.closeLink();
    else if (name === 'code') this.codeEnd = end;
    else if (name === 'br') this.content.startLine();
    else if (name === 'button') {
      this.isInCodeButton = false;
      this.content.closeButton();
    }
    if (name !== 'dl') return;
    this.endDefinition(end);
    this.definitions.pop();
  }

  text(text: string, start: number, end: number): void {
    if (this.isInCodeButton || !this.layout.isInMain(start)) return;
    const isBlank = text.trim() === '';
    this.content.add(
      text.includes(CELL) || text.includes(ROW) ? text.replaceAll(CELL, ' ').replaceAll(ROW, ' ') : text,
      isBlank,
    );
    if (isBlank) return;
    this.isAtCalloutStart = false;
    this.span = { start: this.span?.start ?? start, end };
    if (!this.content.isInButton) this.nearbyIds.passText(text.length);
  }

  endBlock(end?: number): void {
    const text = this.content.take();
    const { kind, level, anchor } = this.current;
    const tidy = this.span ? finished(kind, text) : '';
    const isProse = kind !== 'code' && kind !== 'heading';
    if (tidy !== '' && this.span && !(isProse && this.hasLink && isWayOut(tidy)))
      this.blocks.push({ kind, level, anchor, text: tidy, start: this.span.start, end: end ?? this.span.end });
    this.current = { kind: 'paragraph' };
    this.span = undefined;
    this.hasLink = false;
  }

  /** It ends a table or a listing, which may be unclosed, or only a layout. A table goes on at its next cell. */
  private openHeading(level: number, id: string | undefined, start: number): void {
    this.content.closeButton();
    const nearby = this.nearbyIds.take();
    this.begin({ kind: 'heading', level, anchor: id ?? nearby }, start);
    this.isAnchorBorrowed = id === undefined;
  }

  /** A term that a link can name is a heading, below all others. */
  private openTerm(id: string | undefined, start: number): void {
    const list = this.definitions.at(-1);
    if (list?.isDescribed) this.endDefinition(start);
    if (!list || !id) return void this.openBlock('dt', start);
    this.openHeading(DEFINITION_LEVEL + Math.min(this.definitions.length, 8) - 1, id, start);
    Object.assign(list, { isOpen: true, isDescribed: false });
  }

  private endDefinition(at: number): void {
    const list = this.definitions.at(-1);
    if (!list?.isOpen) return;
    this.endBlock();
    this.blocks.push({
      kind: 'end',
      level: DEFINITION_LEVEL + Math.min(this.definitions.length, 8) - 1,
      text: '',
      start: at,
      end: at,
    });
    list.isOpen = false;
  }

  /** A permalink says best what the heading is called. */
  private closeLink(): void {
    const isInHeading = this.current.kind === 'heading';
    if (this.content.closeLink(isInHeading) && isInHeading && this.isAnchorBorrowed && this.fragment)
      this.current.anchor = this.fragment;
    this.fragment = undefined;
  }

  private openBlock(name: string, start: number): void {
    const { kind } = this.current;
    const isOfTable = this.tables > 0 && (name === 'table' || ROWS.has(name) || CELLS.has(name));
    if (kind === 'code') this.content.startLine();
    else if (kind === 'table' || isOfTable) {
      if (kind !== 'table') this.begin({ kind: 'table' }, start);
      this.content.endLine(ROWS.has(name) ? ROW : CELLS.has(name) ? CELL : ' ');
    } else if (LISTINGS.has(name)) this.begin({ kind: 'code' }, start);
    else if (kind === 'heading' && name !== 'p' && name !== 'dl' && !ITEMS.has(name)) this.content.endLine(' ');
    else this.begin({ kind: ITEMS.has(name) || (kind === 'item' && !this.span) ? 'item' : 'paragraph' }, undefined);
  }

  private closeBlock(name: string, end: number): void {
    const { kind } = this.current;
    if (kind === 'paragraph' || kind === 'item') this.endBlock();
    else if (this.tables < this.tablesAtStart) this.endBlock(end);
    else if (kind === 'code' ? LISTINGS.has(name) : kind === 'heading' && (HEADINGS.has(name) || name === 'dt'))
      this.endBlock(end);
    else this.content.endLine('\n');
  }

  private openInline(name: string, attributes: Attributes, start: number): void {
    const { kind } = this.current;
    const href = name === 'a' ? attributes.get('href') : undefined;
    this.hasLink ||= href !== undefined;
    if (href?.startsWith('#')) this.fragment = decodedFragment(href);
    if (name === 'br' || (kind === 'code' && name === 'code' && start === this.codeEnd)) this.content.endLine('\n');
    else if (name === 'sup' || name === 'sub') this.content.openScript(name);
    else if (href?.startsWith('#')) this.content.openLink();
    else if (name === 'button' && kind === 'code') this.isInCodeButton = true;
    else if (name === 'button') this.content.openButton(isContentButton(attributes, kind === 'heading'));
    // The labels of some tabs stand side by side.
    else if (name === 'label' && attributes.has('for')) this.content.endWord();
  }

  private begin(block: BlockReader['current'], start: number | undefined): void {
    this.endBlock();
    this.current = block;
    this.tablesAtStart = this.tables;
    if (start !== undefined) this.span = { start, end: start };
  }
}

export function htmlBlocks(html: string, parts: PageParts = {}): { blocks: Block[]; title: string } {
  const read = recorded(html);
  const ends = elementEnds(html.length, read);
  const layout = new PageLayout(read, ends, parts);
  const reader = new BlockReader(layout);
  const filter = new ContentFilter(() => ends, reader, layout.leavesOut);
  read(filter);
  reader.endBlock();
  return { blocks: reader.blocks, title: collapsed(filter.title) };
}
