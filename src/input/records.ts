// The records of a table, and the signs that its quotes have been misread.
import { Batches } from './batches.js';
import { type Dialect, RecordScanner, type TableRecord } from './record-scanner.js';
import { badInput } from './text.js';

export const QUOTES_ADVICE = 'If quotes are plain text in this file, set --no-quotes';

export const isFilled = (cell: string): boolean => cell.trim() !== '';
export const countFilled = (cells: readonly string[]): number => cells.filter(isFilled).length;

/** The records of a text that have something in them, and whether it ends inside a quote. */
export function parseSample(text: string, dialect: Dialect): { records: TableRecord[]; endsInQuote: boolean } {
  const scanner = new RecordScanner(`${text}\n`, dialect);
  const records = [...scanner.records()].filter(({ cells }) => cells.some(isFilled));
  return { records, endsInQuote: scanner.rest !== '' };
}

export function readRecords(chunks: AsyncIterable<string>, path: string, dialect: Dialect): Batches<TableRecord> {
  async function* batches(): AsyncGenerator<Iterable<TableRecord>> {
    let [text, line, unfinished] = ['', 1, 0];
    for await (const chunk of chunks) {
      text += chunk;
      // A record is scanned from its start each time, so a very long one waits until its text has doubled.
      if (text.length < 2 * unfinished) continue;
      const scanner = new RecordScanner(text, dialect, line);
      yield scanner.records();
      [text, line, unfinished] = [scanner.rest, scanner.line, scanner.rest.length];
    }
    const scanner = new RecordScanner(`${text}\n`, dialect, line);
    yield scanner.records();
    if (scanner.rest !== '')
      throw badInput(path, scanner.line, `a quote opens in this row and never closes. ${QUOTES_ADVICE}`);
  }
  return new Batches(batches());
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
