// Reads a Markdown, HTML or text file as sections.

import { type Attributes, readHtml } from '../analysis/html/events.js';
import type { AnchorStyle } from '../documents/anchor-styles.js';
import { type Block, LONGEST_HEADING, type Section, sectionsOf } from '../documents/blocks.js';
import { htmlBlocks } from '../documents/html-blocks.js';
import { markdownBlocks } from '../documents/markdown-blocks.js';
import type { PageParts } from '../documents/page-furniture.js';
import { forbidsIndexing, isDraft } from './drafts.js';
import { bareName, endingOf } from './file-names.js';
import { SECTIONED } from './files.js';
import type { Row } from './json.js';
import { readPageFields } from './page-fields.js';

export interface SectionedFile {
  readonly title: string;
  /** Its first main heading, or else one of the second level that it starts with. */
  readonly mainHeading?: string | undefined;
  /** Those of its front matter. */
  readonly fields: Row;
  /** Whether it says that it is not for publishing, or not for searching. */
  readonly isDraft: boolean;
  readonly isRedirect?: boolean;
  /** Each has blocks. */
  readonly sections: Section[];
}

export interface SectionOptions {
  readonly format?: string | undefined;
  readonly anchors?: AnchorStyle | undefined;
}

function readMetaTags(html: string): { isDraft: boolean; isRedirect: boolean } {
  const found = { isDraft: false, isRedirect: false };
  let isForNoScript = false;
  const open = (name: string, attributes: Attributes): void => {
    if (name !== 'meta') isForNoScript = name === 'noscript';
    if (name !== 'meta') return;
    const content = attributes.get('content');
    found.isDraft ||= attributes.get('name')?.trim().toLowerCase() === 'robots' && forbidsIndexing(content);
    found.isRedirect ||=
      !isForNoScript && attributes.get('http-equiv')?.toLowerCase() === 'refresh' && /^\s*0\s*[;,]/.test(content ?? '');
  };
  if (/<meta\s[^<>]{0,500}(?:robots|refresh)/i.test(html))
    readHtml(html, { open, close: () => undefined, text: () => undefined });
  return found;
}

export function paragraphsOf(text: string): Block[] {
  return Array.from(text.matchAll(/\S.*(?:\n.*\S.*)*/g), ({ 0: lines, index }) => ({
    kind: 'paragraph',
    text: lines.trimEnd(),
    start: index,
    end: index + lines.length,
  }));
}

/** The title is its own, or else its first main heading, or else the file's name. */
export function fileOf(blocks: readonly Block[], ownTitle: string | undefined, path: string): SectionedFile {
  const [main, first] = [blocks.find(({ level }) => level === 1), blocks[0]?.level === 2 ? blocks[0] : undefined].map(
    (block) => block?.text.slice(0, LONGEST_HEADING),
  );
  return {
    title: ownTitle || main || bareName(path),
    mainHeading: main ?? first,
    fields: {},
    isDraft: false,
    sections: sectionsOf(blocks).filter((section) => section.blocks.length > 0),
  };
}

export function readPage(html: string, path: string, parts?: PageParts): SectionedFile {
  const { blocks, title } = htmlBlocks(html, parts);
  return { ...fileOf(blocks, title, path), ...readMetaTags(html) };
}

/** A file of no known type is read as text. The title of its front matter comes before any other. */
export function readSections(source: string, path: string, options: SectionOptions = {}): SectionedFile {
  const format = options.format ?? SECTIONED.get(endingOf(path));
  if (format !== 'markdown' && format !== 'html') return fileOf(paragraphsOf(source), undefined, path);
  const { fields, length, title } = readPageFields(source, path);
  // Site generators take front matter in HTML too. Spaces keep the offsets of what follows it.
  const file =
    format === 'html'
      ? readPage(source.slice(length).padStart(source.length), path)
      : fileOf(markdownBlocks(source, options.anchors), undefined, path);
  return { ...file, title: title || file.title, fields, isDraft: file.isDraft || isDraft(fields) };
}
