import { Batches } from './batches.js';
import type { DecimalMark } from './cells.js';
import { bareName, endingOf, FORMATS, type Format } from './file-names.js';
import { type Row, readJson, readJsonLines } from './json.js';
import { readTable, type TableOptions } from './table.js';
import { badInput, joined, type Located, peek, readText } from './text.js';

const BY_EXTENSION = new Map<string, Format>([
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.json', 'json'],
  ['.geojson', 'json'],
  ['.csv', 'csv'],
  ['.tsv', 'tsv'],
  ['.txt', 'text'],
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.mdx', 'markdown'],
]);

export const ROW_ENDINGS = [...BY_EXTENSION.keys()];

export interface ReadOptions extends TableOptions {
  readonly format?: Format | undefined;
  readonly encoding?: string | undefined;
}

type LocatedRow = Located<Row> & { readonly columns?: readonly string[] };

export interface FileRows {
  /** Those of a table come with the names of its columns, since a row lacks its empty cells. */
  readonly rows: Batches<LocatedRow>;
  /** A text or Markdown file is one document. */
  readonly isWhole: boolean;
  /** Whether its front matter says that it is not for publishing. */
  readonly isDraft?: boolean;
  /** The decimal mark that such files nearly always use, if there is one. */
  readonly likelyMark: DecimalMark | undefined;
}

/** The formats that have sections, by the endings of their files. */
export const SECTIONED = new Map<string, 'markdown' | 'html' | 'text' | 'pdf'>([
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.mdx', 'markdown'],
  ['.pdf', 'pdf'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.txt', 'text'],
]);

const formatOf = (path: string): Format | undefined => BY_EXTENSION.get(endingOf(path));

async function wholeFile(text: string, path: string, format: Format): Promise<FileRows> {
  const name = bareName(path);
  // The parsers of front matter take longer to load than most commands do to run.
  const { row, isDraft } =
    format === 'markdown'
      ? (await import('./markdown.js')).readMarkdown(text, path, name)
      : { row: { title: name, text: text.trim() }, isDraft: false };
  return { rows: new Batches([[{ value: row, line: 1 }]]), isWhole: true, isDraft, likelyMark: '.' };
}

export async function readRows(path: string, options: ReadOptions): Promise<FileRows> {
  if (endingOf(path) === '.pdf') throw badInput(path, undefined, 'a PDF is read only with --passages');
  const [head, text] = await peek(readText(path, options.encoding), 1);
  const format = options.format ?? formatOf(path) ?? (/^\s*([[{]|$)/.test(head) ? 'json' : undefined);
  if (!format)
    throw badInput(
      path,
      undefined,
      `its format is unknown. For HTML, set --passages. Otherwise name it with --format: ${FORMATS.join(', ')}`,
    );
  if (format === 'csv' || format === 'tsv') {
    const { rows, delimiter } = await readTable(text, path, format, options);
    return { rows, isWhole: false, likelyMark: delimiter === ',' ? '.' : undefined };
  }
  if (format === 'text' || format === 'markdown') return wholeFile(await joined(text), path, format);
  const isLines = format === 'jsonl' && !head.trimStart().startsWith('[');
  return { rows: (isLines ? readJsonLines : readJson)(text, path), isWhole: false, likelyMark: '.' };
}
