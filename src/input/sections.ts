// Reads a Markdown, HTML or text file as sections.

import { readHtml } from '../analysis/html/events.js';
import { type Block, type Section, sectionsOf } from '../documents/blocks.js';
import { htmlBlocks } from '../documents/html-blocks.js';
import { markdownBlocks } from '../documents/markdown-blocks.js';
import { forbidsIndexing, isDraft } from './drafts.js';
import { bareName, endingOf } from './file-names.js';
import { SECTIONED } from './files.js';
import type { Row } from './json.js';
import { readPageFields } from './page-fields.js';
import { badInput } from './text.js';

export interface SectionedFile {
  readonly title: string;
  /** Those of its front matter. */
  readonly fields: Row;
  /** Whether it says that it is not for publishing, or not for searching. */
  readonly isDraft: boolean;
  readonly sections: Section[];
}

function hasNoindexTag(html: string): boolean {
  let isFound = false;
  const open = (name: string, attributes: ReadonlyMap<string, string>): void => {
    const isRobots = name === 'meta' && attributes.get('name')?.trim().toLowerCase() === 'robots';
    isFound ||= isRobots && forbidsIndexing(attributes.get('content'));
  };
  if (/robots/i.test(html)) readHtml(html, { open, close: () => undefined, text: () => undefined });
  return isFound;
}

function paragraphsOf(text: string): Block[] {
  return Array.from(text.matchAll(/\S.*(?:\n.*\S.*)*/g), ({ 0: lines, index }) => ({
    kind: 'paragraph',
    text: lines.trimEnd(),
    start: index,
    end: index + lines.length,
  }));
}

/** The title is that of the front matter or the page, or else the first main heading, or else the file's name. */
export function readSections(source: string, path: string, given: string | undefined): SectionedFile {
  const format = given ?? SECTIONED.get(endingOf(path));
  if (format !== 'markdown' && format !== 'html' && format !== 'text')
    throw badInput(path, undefined, `only files that end in ${[...SECTIONED.keys()].join(', ')} have passages`);
  const front = format === 'text' ? undefined : readPageFields(source, path);
  const { fields = {}, length = 0 } = front ?? {};
  // Site generators take front matter in HTML too. Spaces keep the offsets of what follows it.
  const html = format === 'html' ? source.slice(length).padStart(source.length) : undefined;
  const page = html === undefined ? undefined : htmlBlocks(html);
  const blocks = page?.blocks ?? (format === 'markdown' ? markdownBlocks(source) : paragraphsOf(source));
  const ownTitle = front?.title || page?.title;
  const title = ownTitle || blocks.find(({ level }) => level === 1)?.text.slice(0, 300) || bareName(path);
  return { title, fields, isDraft: isDraft(fields) || hasNoindexTag(html ?? ''), sections: sectionsOf(blocks) };
}
