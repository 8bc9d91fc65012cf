// Reads a Markdown, HTML or text file as sections.
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { type Block, type Section, sectionsOf } from '../documents/blocks.js';
import { frontMatterOf } from '../documents/front-matter.js';
import { htmlBlocks } from '../documents/html-blocks.js';
import { markdownBlocks } from '../documents/markdown-blocks.js';
import { messageOf } from '../errors.js';
import { bareName, endingOf } from './file-names.js';
import { SECTIONED } from './files.js';
import type { Row } from './json.js';
import { badInput, placeOf, type Warn } from './text.js';

export interface SectionedFile {
  readonly title: string;
  /** Those of its front matter. */
  readonly fields: Row;
  readonly sections: Section[];
}

/** Integers that JavaScript would round stay as their digits, and dates become text. */
function asJson(fields: unknown): Row {
  const plain = (_: string, value: unknown): unknown =>
    typeof value !== 'bigint' ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return JSON.parse(JSON.stringify(fields, plain));
}

function fieldsOf(markdown: string, path: string, warn: Warn): Row {
  const front = frontMatterOf(markdown);
  if (!front) return {};
  try {
    if (front.language === 'toml') return asJson(parseToml(front.source, { integersAsBigInt: true }));
    return asJson(parseYaml(front.source, { intAsBigInt: true, logLevel: 'error' }));
  } catch (error) {
    warn(`${placeOf(path, 1)}: the front matter is left out. ${messageOf(error).split('\n')[0].replace(/:$/, '')}`);
    return {};
  }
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
export function readSections(source: string, path: string, given: string | undefined, warn: Warn): SectionedFile {
  const format = given ?? SECTIONED.get(endingOf(path));
  if (format !== 'markdown' && format !== 'html' && format !== 'text')
    throw badInput(path, undefined, `only files that end in ${[...SECTIONED.keys()].join(', ')} have passages`);
  const fields = format === 'markdown' ? fieldsOf(source, path, warn) : {};
  const page = format === 'html' ? htmlBlocks(source) : undefined;
  const blocks = page?.blocks ?? (format === 'markdown' ? markdownBlocks(source) : paragraphsOf(source));
  const ownTitle = ['string', 'number'].includes(typeof fields.title) ? String(fields.title) : page?.title;
  const title = ownTitle || blocks.find(({ level }) => level === 1)?.text.slice(0, 300) || bareName(path);
  return { title, fields, sections: sectionsOf(blocks) };
}
