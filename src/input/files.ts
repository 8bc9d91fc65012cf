import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ioError } from '../errors.js';
import type { DecimalMark } from './cells.js';
import { bareName, endingOf } from './file-names.js';
import { type Row, readJson, readJsonLines } from './json.js';
import { readMarkdown } from './markdown.js';
import { readTable, type TableOptions } from './table.js';
import { badInput, joined, type Located, peek, readText, type Warn } from './text.js';

export const FORMATS = ['jsonl', 'json', 'csv', 'tsv', 'text', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];

const BY_EXTENSION = new Map<string, Format>([
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.json', 'json'],
  ['.csv', 'csv'],
  ['.tsv', 'tsv'],
  ['.txt', 'text'],
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
]);

export interface ReadOptions extends TableOptions {
  readonly format?: Format | undefined;
  readonly encoding?: string | undefined;
}

export interface FileRows {
  readonly rows: AsyncIterable<Located<Row>>;
  /** A text or Markdown file is one document. */
  readonly isWhole: boolean;
  /** The decimal mark that such files nearly always use, if there is one. */
  readonly likelyMark: DecimalMark | undefined;
}

/** The formats that have sections, by the endings of their files. */
export const SECTIONED = new Map<string, 'markdown' | 'html' | 'text'>([
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.txt', 'text'],
]);

const formatOf = (path: string): Format | undefined => BY_EXTENSION.get(endingOf(path));

async function* filesIn(folder: string, endings: readonly string[]): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* filesIn(join(folder, entry.name), endings);
    else if (endings.includes(endingOf(entry.name))) yield join(folder, entry.name);
  }
}

/** The files named, and those of a known format in the folders named. Hidden files and node_modules are left out. */
export async function listFiles(
  paths: readonly string[],
  {
    endings = [...BY_EXTENSION.keys()],
    allowsNone = false,
  }: { endings?: readonly string[]; allowsNone?: boolean } = {},
): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths) {
    const before = files.length;
    try {
      if (path === '-' || !(await stat(path)).isDirectory()) files.push(path);
      else for await (const file of filesIn(path, endings)) files.push(file);
    } catch (error) {
      throw ioError(`read ${path}`, error);
    }
    if (files.length === before && !allowsNone)
      throw badInput(path, undefined, `it holds no file that ends in ${endings.join(', ')}`);
  }
  return [...new Set(files)];
}

async function* wholeFile(
  chunks: AsyncIterable<string>,
  path: string,
  format: Format,
  warn: Warn | undefined,
): AsyncGenerator<Located<Row>> {
  const [text, name] = [await joined(chunks), bareName(path)];
  yield {
    value: format === 'markdown' ? readMarkdown(text, path, name, warn) : { title: name, text: text.trim() },
    line: 1,
  };
}

export async function readRows(path: string, options: ReadOptions): Promise<FileRows> {
  const [head, text] = await peek(readText(path, options.encoding), 1);
  const format = options.format ?? formatOf(path) ?? (/^\s*([[{]|$)/.test(head) ? 'json' : undefined);
  if (!format) throw badInput(path, undefined, `its format is unknown. Name it with --format: ${FORMATS.join(', ')}`);
  if (format === 'csv' || format === 'tsv') {
    const { rows, delimiter } = await readTable(text, path, format, options);
    return { rows, isWhole: false, likelyMark: delimiter === ',' ? '.' : undefined };
  }
  const isWhole = format === 'text' || format === 'markdown';
  const isLines = format === 'jsonl' && !head.trimStart().startsWith('[');
  const rows = isWhole ? wholeFile(text, path, format, options.warn) : (isLines ? readJsonLines : readJson)(text, path);
  return { rows, isWhole, likelyMark: '.' };
}
