import { setOwn } from '../schema/paths.js';
import { describe } from '../schema/values.js';
import type { Batches } from './batches.js';
import { withoutDigitGuard } from './cells.js';
import { findLayout, type Layout, type LayoutOptions, SAMPLE_LENGTH } from './layout.js';
import type { TableRecord } from './record-scanner.js';
import { countFilled, hasRunawayQuote, isFilled, mayHaveStrayQuotes, QUOTES_ADVICE, readRecords } from './records.js';
import { badInput, type Located, peek, placeOf, type Warn } from './text.js';

export interface TableOptions extends LayoutOptions {
  readonly warn?: Warn | undefined;
}

export interface Table {
  readonly delimiter: string;
  /** Empty cells are left out. */
  readonly rows: Batches<Located<Record<string, string>> & { readonly columns: readonly string[] }>;
}

const nameByPosition = (at: number): string => `column ${at + 1}`;

const asArgument = (delimiter: string): string => (delimiter === '\t' ? 'tab' : `"${delimiter}"`);

function namesOf({ cells, line }: TableRecord, path: string): string[] {
  const names = cells.map((cell, at) => cell.trim() || nameByPosition(at));
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated !== undefined)
    throw badInput(
      path,
      line,
      `two columns are called ${describe(repeated)}. If this is not the header, set --header LINE or --no-header`,
    );
  return names;
}

function checkRow({ cells, line }: TableRecord, names: readonly string[], path: string): void {
  if (cells.length > names.length && countFilled(cells.slice(names.length)) > 0) {
    throw badInput(
      path,
      line,
      `this row has ${cells.length} cells, and the header has ${names.length}. Check its quotes, or set --delimiter or --header`,
    );
  }
  if (/^(grand )?totals?:?$/i.test(cells[0].trim()) && countFilled(cells) < names.length && /^_?id$/i.test(names[0]))
    throw badInput(path, line, 'this looks like a row of totals, which would become a document. Delete it');
}

function rowsOf(
  chunks: AsyncIterable<string>,
  path: string,
  layout: Layout,
  { header: headerLine, quotes }: TableOptions,
): Table['rows'] {
  const { delimiter, firstLine } = layout;
  let header: string[] | undefined;
  let names: string[] = [];
  let width = 0;
  return readRecords(chunks, path, layout).map((record) => {
    const { cells, line, lastLine } = record;
    if (lastLine < firstLine || !cells.some(isFilled)) return undefined;
    if (cells.length === 1 && cells[0].startsWith('```')) return undefined;
    width ||= cells.length;
    if (hasRunawayQuote(record, delimiter, width))
      throw badInput(path, line, `a quote opens in this row, and takes in other cells or rows. ${QUOTES_ADVICE}`);
    if (layout.quotes && !quotes && mayHaveStrayQuotes(record, delimiter, width)) {
      const joined = line === lastLine ? 'one cell of several' : `one row of lines ${line} to ${lastLine}`;
      throw badInput(path, line, `quotes make ${joined}. ${QUOTES_ADVICE}. If that is as meant, set --quotes`);
    }
    if (headerLine !== false) {
      if (!header) [header, names] = [cells, namesOf(record, path)];
      else checkRow(record, names, path);
      // Files that were joined repeat their header.
      if (header.every((name, at) => name.trim() === (cells[at]?.trim() ?? ''))) return undefined;
    }
    if (headerLine === false && cells.length > names.length) names = cells.map((_, at) => nameByPosition(at));
    const value: Record<string, string> = {};
    for (let at = 0; at < cells.length; at++) {
      const cell = withoutDigitGuard(cells[at].trim());
      if (cell !== '') setOwn(value, names[at], cell);
    }
    return { value, line, columns: names };
  });
}

/** Reads CSV or TSV as spreadsheets save it: with any common delimiter, a title above the header, and empty rows. */
export async function readTable(
  text: AsyncGenerator<string>,
  path: string,
  format: 'csv' | 'tsv',
  options: TableOptions,
): Promise<Table> {
  const [head, chunks] = await peek(text, SAMPLE_LENGTH);
  const layout = findLayout(head.slice(0, SAMPLE_LENGTH), format, options);
  const { delimiter, firstLine, titleLine, rival } = layout;
  if (rival)
    throw badInput(
      path,
      undefined,
      `two delimiters fit every row. Say which with --delimiter ${asArgument(delimiter)} or --delimiter ${asArgument(rival)}`,
    );
  if (titleLine && layout.mayBeOneColumn)
    throw badInput(
      path,
      titleLine,
      `this could be a title, or the name of the only column. Say which line is the header with --header ${firstLine} or --header ${titleLine}`,
    );
  if (titleLine)
    options.warn?.(
      `${placeOf(path, firstLine)}: this is taken for the header, and what is above it is left out. If that is wrong, set --header ${titleLine}`,
    );
  return { delimiter, rows: rowsOf(chunks, path, layout, options) };
}
