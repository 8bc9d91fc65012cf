import { pipeline, Readable } from 'node:stream';
import { CsvError, type Info, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { describe } from '../query/values.js';
import { badInput, type Located, peek } from './text.js';

export interface TableOptions {
  readonly delimiter?: string | undefined;
  /** The line of the header, counting from 1. */
  readonly header?: number | undefined;
}

export interface Table {
  readonly delimiter: string;
  /** Empty cells are left out. */
  readonly rows: AsyncGenerator<Located<Record<string, string>>>;
}

interface ParsedRow {
  readonly cells: string[];
  readonly line: number;
  readonly position: number;
}

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_LENGTH = 65536;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n', ltrim: true };

const filled = (cells: readonly string[]): number => cells.filter((cell) => cell.trim() !== '').length;

/** A title or a note above the header fills few of the cells that the rows do. */
function headerPosition(rows: readonly string[][]): number {
  const counts = rows.map(filled);
  const sorted = counts.filter((count) => count > 0).sort((a, b) => a - b);
  const usual = sorted[Math.floor(sorted.length * 0.75)] ?? 0;
  return counts.findIndex((count, at) => count > usual / 2 && !/^(#\s|sep=)/.test(rows[at][0]));
}

/** The delimiter under which most rows have as many cells as the header, and where that header is. */
function layoutOf(head: string, delimiters: readonly string[]): { delimiter: string; position: number } {
  const layouts = delimiters.map((delimiter) => {
    const rows = parseAtOnce(head, { ...LENIENT, delimiter, to: 200, skip_records_with_error: true });
    const position = Math.max(0, headerPosition(rows));
    const width = rows[position]?.length ?? 0;
    const agreeing = rows.slice(position).filter((cells) => cells.length === width && filled(cells) > 1).length;
    // Each line passed over counts against it: a text column full of commas is no table of its own.
    return { delimiter, position, fit: agreeing - position + Math.min(width, 99) / 100 };
  });
  return layouts.reduce((best, layout) => (layout.fit > best.fit ? layout : best));
}

function namesOf(cells: readonly string[], path: string, line: number): string[] {
  const names = cells.map((cell, at) => cell.trim() || `column ${at + 1}`);
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated !== undefined)
    throw badInput(
      path,
      line,
      `two columns are called ${describe(repeated)}. If this is not the header, name its line with --header`,
    );
  return names;
}

async function* rowsOf(
  chunks: AsyncIterable<string>,
  path: string,
  delimiter: string,
  isHeader: (position: number, line: number) => boolean,
): Table['rows'] {
  let next = 1;
  // Lines are counted as rows are parsed, since a failure discards the rows that wait in the stream.
  const locate = (cells: string[], { lines, records }: Info): ParsedRow => {
    const line = next;
    next = lines + 1;
    return { cells, line, position: records - 1 };
  };
  const options = { ...LENIENT, delimiter, on_record: locate } as unknown as Options;
  const parser = pipeline(Readable.from(chunks), parse(options), () => undefined);
  let header: string[] | undefined;
  let names: string[] = [];
  try {
    for await (const { cells, line, position } of parser as AsyncIterable<ParsedRow>) {
      if (!header && isHeader(position, line)) {
        header = cells;
        names = namesOf(cells, path, line);
      }
      // Files that were joined repeat their header.
      if (!header || filled(cells) === 0 || cells.every((cell, at) => cell.trim() === header?.[at]?.trim())) continue;
      if (/^```/.test(cells[0]) && cells.length === 1) continue;
      if (filled(cells.slice(names.length)) > 0) {
        throw badInput(
          path,
          line,
          `this row has ${cells.length} cells, and the header has ${names.length}. Check its quotes, or set --delimiter or --header`,
        );
      }
      if (/^(grand )?totals?:?$/i.test(cells[0].trim()) && filled(cells) < names.length && /^_?id$/i.test(names[0])) {
        throw badInput(path, line, 'this looks like a row of totals, which would become a document. Delete it');
      }
      const entries = cells.map((cell, at) => [names[at], cell.trim()]).filter(([, cell]) => cell !== '');
      yield { value: Object.fromEntries(entries), line };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw badInput(
      path,
      next,
      error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quote opens in this row and never closes' : error.message,
    );
  }
}

/** Reads CSV or TSV as spreadsheets save it: with any common delimiter, a title above the header, and empty rows. */
export async function readTable(text: AsyncGenerator<string>, path: string, options: TableOptions): Promise<Table> {
  const [head, chunks] = await peek(text, SAMPLE_LENGTH);
  const named = options.delimiter ?? /^"?sep=(.)/.exec(head)?.[1];
  const sample = options.header
    ? head
        .split('\n')
        .slice(options.header - 1)
        .join('\n')
    : head;
  const { delimiter, position } = layoutOf(
    sample,
    named ? [named] : /\.tsv/i.test(path) ? DELIMITERS : [',', ...DELIMITERS],
  );
  const isHeader = (at: number, line: number): boolean => (options.header ? line >= options.header : at === position);
  return { delimiter, rows: rowsOf(chunks, path, delimiter, isHeader) };
}
