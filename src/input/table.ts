import { describe } from '../schema/values.js';
import { findLayout, type Layout, type LayoutOptions, SAMPLE_LENGTH } from './layout.js';
import {
  countFilled,
  hasRunawayQuote,
  QUOTES_ADVICE,
  readRecords,
  spansWholeRows,
  type TableRecord,
} from './records.js';
import { badInput, type Located, peek, placeOf, type Warn } from './text.js';

export interface TableOptions extends LayoutOptions {
  readonly warn?: Warn | undefined;
}

export interface Table {
  readonly delimiter: string;
  /** Empty cells are left out. */
  readonly rows: AsyncGenerator<Located<Record<string, string>>>;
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
  if (countFilled(cells.slice(names.length)) > 0) {
    throw badInput(
      path,
      line,
      `this row has ${cells.length} cells, and the header has ${names.length}. Check its quotes, or set --delimiter or --header`,
    );
  }
  if (/^(grand )?totals?:?$/i.test(cells[0].trim()) && countFilled(cells) < names.length && /^_?id$/i.test(names[0]))
    throw badInput(path, line, 'this looks like a row of totals, which would become a document. Delete it');
}

async function* rowsOf(
  chunks: AsyncIterable<string>,
  path: string,
  layout: Layout,
  { header: headerLine, delimiter: named, warn }: TableOptions,
): Table['rows'] {
  const { delimiter, firstLine } = layout;
  let header: string[] | undefined;
  let names: string[] = [];
  let width = 0;
  for await (const record of readRecords(chunks, path, layout)) {
    const { cells, line, lastLine } = record;
    if (lastLine < firstLine || countFilled(cells) === 0) continue;
    if (/^```/.test(cells[0]) && cells.length === 1) continue;
    width ||= cells.length;
    if (hasRunawayQuote(record, delimiter, width))
      throw badInput(path, line, `a quote opens in this row, and takes in other cells or rows. ${QUOTES_ADVICE}`);
    if (width > 1 && spansWholeRows(record, delimiter, width)) {
      const problem = `quotes make one row of lines ${line} to ${lastLine}. ${QUOTES_ADVICE}`;
      // This is valid as it stands. But many programs write tabs with no quoting, and a cell seldom holds tabs.
      if (delimiter === '\t' && named === undefined)
        throw badInput(path, line, `${problem}. If it is one row, set --delimiter ${asArgument(delimiter)}`);
      warn?.(`${placeOf(path, line)}: ${problem}`);
    }
    if (headerLine !== false) {
      if (!header) [header, names] = [cells, namesOf(record, path)];
      else checkRow(record, names, path);
      // Files that were joined repeat their header.
      if (header.every((name, at) => name.trim() === (cells[at]?.trim() ?? ''))) continue;
    }
    const entries = cells.map((cell, at) => [names[at] ?? nameByPosition(at), cell.trim()]);
    yield { value: Object.fromEntries(entries.filter(([, cell]) => cell !== '')), line };
  }
}

/** Reads CSV or TSV as spreadsheets save it: with any common delimiter, a title above the header, and empty rows. */
export async function readTable(
  text: AsyncGenerator<string>,
  path: string,
  format: 'csv' | 'tsv',
  options: TableOptions,
): Promise<Table> {
  const [head, chunks] = await peek(text, SAMPLE_LENGTH);
  const layout = findLayout(head, format, options);
  const { delimiter, firstLine, titleLine, rival } = layout;
  if (rival)
    options.warn?.(
      `${placeOf(path, undefined)}: it is split at ${asArgument(delimiter)}, but ${asArgument(rival)} fits every row too. If that is the one, set --delimiter ${asArgument(rival)}`,
    );
  if (titleLine)
    options.warn?.(
      `${placeOf(path, firstLine)}: this is taken for the header, and what is above it is left out. If that is wrong, set --header ${titleLine}`,
    );
  return { delimiter, rows: rowsOf(chunks, path, layout, options) };
}
