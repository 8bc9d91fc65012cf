// Splits the text of a table into records, and tells the quotes that wrap a cell from those that are part of its text.
import { pipeline, Readable } from 'node:stream';
import { CsvError, type Info, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { badInput } from './text.js';

export interface Dialect {
  readonly delimiter: string;
  /** Whether a cell may be wrapped in quotes. If not, a quote is a character like any other. */
  readonly quotes: boolean;
}

export interface TableRecord {
  readonly cells: string[];
  /** As the file has it. */
  readonly raw: string;
  readonly line: number;
  readonly lastLine: number;
  /** The cells with a quote that does not wrap them, such as `12" single` or `"Weird Al" live`. */
  readonly looseCells: string[];
}

export const QUOTES_ADVICE = 'If quotes are plain text in this file, set --no-quotes';

export const countFilled = (cells: readonly string[]): number => cells.filter((cell) => cell.trim() !== '').length;

function recordOf(parsed: string[], raw: string, line: number, lastLine: number): TableRecord {
  const wasWrapped = (text: string): boolean => raw.includes(`"${text.replaceAll('"', '""')}"`);
  const looseCells: string[] = [];
  const cells = parsed.map((cell) => {
    if (!cell.includes('"') || wasWrapped(cell)) return cell;
    // The parser leaves the quotes on a cell that has spaces after its closing one.
    const inner = /^"(.*)"\s+$/s.exec(cell)?.[1];
    if (inner !== undefined && wasWrapped(inner)) return inner;
    looseCells.push(cell);
    return cell;
  });
  return { cells, raw, line, lastLine, looseCells };
}

/** Lines are counted as records are parsed, since a failure discards the records that wait in a stream. */
function parserOptions({ delimiter, quotes }: Dialect, progress: { line: number }): Options {
  const locate = ({ record, raw }: { record: string[]; raw: string }, { lines }: Info): TableRecord => {
    const { line } = progress;
    progress.line = lines + 1;
    return quotes ? recordOf(record, raw, line, lines) : { cells: record, raw, line, lastLine: lines, looseCells: [] };
  };
  return {
    delimiter,
    quote: quotes ? '"' : false,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    raw: true,
    on_record: locate as unknown as Options['on_record'],
  };
}

/** The records of a text that have something in them, and whether it ends inside a quote. */
export function parseSample(text: string, dialect: Dialect): { records: TableRecord[]; endsInQuote: boolean } {
  let endsInQuote = false;
  const records = parseAtOnce(text, {
    ...parserOptions(dialect, { line: 1 }),
    skip_records_with_error: true,
    on_skip: () => {
      endsInQuote = true;
    },
  }) as unknown as TableRecord[];
  return { records: records.filter(({ cells }) => countFilled(cells) > 0), endsInQuote };
}

export async function* readRecords(
  chunks: AsyncIterable<string>,
  path: string,
  dialect: Dialect,
): AsyncGenerator<TableRecord> {
  const progress = { line: 1 };
  try {
    yield* pipeline(Readable.from(chunks), parse(parserOptions(dialect, progress)), () => undefined);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const isOpen = error.code === 'CSV_QUOTE_NOT_CLOSED';
    const problem = isOpen ? `a quote opens in this row and never closes. ${QUOTES_ADVICE}` : error.message;
    throw badInput(path, progress.line, problem);
  }
}

/** Whether a record has several lines that would be rows if quotes meant nothing. Those in the middle may be short. */
function spansRows({ raw, line, lastLine }: TableRecord, delimiter: string, width: number): boolean {
  if (line === lastLine) return false;
  const lines = raw.split('\n').filter((text) => text.trim() !== '');
  const widths = lines.map((text) => text.split(delimiter).length);
  const isRow = (cells: number): boolean => cells === width || (cells > 1 && cells < width);
  return widths[0] === width && widths.at(-1) === width && widths.every(isRow);
}

/** Whether a record that is valid as it stands could as well be rows, or cells, that two stray quotes have joined. */
export function mayHaveStrayQuotes(record: TableRecord, delimiter: string, width: number): boolean {
  const joinsCells = record.cells.length < width && record.raw.split(delimiter).length === width;
  return width > 1 && (joinsCells || spansRows(record, delimiter, width));
}

/** Whether a quote that was only text has been taken to open a cell, and has swallowed other cells or rows. */
export function hasRunawayQuote(record: TableRecord, delimiter: string, width: number): boolean {
  const { cells, raw, looseCells } = record;
  if (looseCells.some((cell) => cell.includes('\n'))) return true;
  if (cells.length === width) return false;
  if (delimiter === '\t' && raw.split('\t').length === width) return true;
  return looseCells.some((cell) => cell.includes(delimiter)) || spansRows(record, delimiter, width);
}
