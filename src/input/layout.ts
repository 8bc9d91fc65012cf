// Finds the delimiter and the header of a table, from the start of its text.
import type { Dialect, TableRecord } from './record-scanner.js';
import { countFilled, hasRunawayQuote, parseSample } from './records.js';

export interface LayoutOptions {
  readonly delimiter?: string | undefined;
  /** The line of the header, counting from 1, or false if there is none. */
  readonly header?: number | false | undefined;
  /** Whether quotes wrap cells. Unless this says, they do, and a table in which they may be text is refused. */
  readonly quotes?: boolean | undefined;
}

export interface Layout extends Dialect {
  /** The line of the header, or of the first row if there is no header. */
  readonly firstLine: number;
  /** The line of the first title or note that was passed over to reach it. */
  readonly titleLine?: number | undefined;
  /** Whether that line could as well be the header of a table of one column. */
  readonly mayBeOneColumn: boolean;
  /** Another delimiter that fits every row as well as this one. */
  readonly rival?: string | undefined;
}

/** What one dialect makes of the sample. */
interface Reading {
  readonly dialect: Dialect;
  readonly titles: readonly TableRecord[];
  readonly header: TableRecord | undefined;
  readonly width: number;
  readonly rows: readonly TableRecord[];
  readonly endsInQuote: boolean;
}

export const SAMPLE_LENGTH = 65536;
const DELIMITERS = ['\t', ',', ';', '|'];
/** What a file's ending suggests. Spreadsheets save CSV with semicolons wherever the comma is the decimal mark. */
const SUGGESTED = { csv: [',', ';'], tsv: ['\t'] };

/** People put a space after a comma, and programs do not. */
function isProse({ raw }: TableRecord, delimiter: string): boolean {
  return raw.replace(/"[^"]*"/g, '""').includes(`${delimiter} `);
}

function upperQuartile(counts: number[]): number {
  return counts.sort((a, b) => a - b)[Math.floor(counts.length * 0.75)] ?? 0;
}

/**
 * In a short file, a few rows with stray delimiters can pass for the usual ones, and the first of them for the header.
 * Gives the position of a line above it that heads the rows below at least as well, or else its own.
 */
function earlierHeader(records: readonly TableRecord[], position: number, delimiter: string): number {
  const candidate = records[position];
  const below = records.slice(position + 1);
  const countAsWide = ({ cells }: TableRecord): number =>
    below.filter((row) => row.cells.length === cells.length).length;
  const earlier = records.slice(0, position).findIndex((record) => {
    const { cells } = record;
    if (cells.length < 2 || countFilled(cells) < cells.length || /^#\s/.test(cells[0])) return false;
    return (
      countAsWide(record) >= countAsWide(candidate) || (isProse(candidate, delimiter) && !isProse(record, delimiter))
    );
  });
  return earlier < 0 ? position : earlier;
}

/** A title or a note above the header fills few of the cells that the rows do. */
function headerPosition(records: readonly TableRecord[], delimiter: string): number {
  const usualFilled = upperQuartile(records.map(({ cells }) => countFilled(cells)));
  const usualWidth = upperQuartile(records.map(({ cells }) => cells.length));
  const position = records.findIndex((record) => {
    const { cells } = record;
    const isFullWidth = cells.length === usualWidth && usualWidth > 1;
    // A comment, unless it is a name such as "# of items".
    if (/^#\s/.test(cells[0])) return isFullWidth && countFilled(cells) === usualWidth && !isProse(record, delimiter);
    // Data frames leave their first column, of row labels, unnamed.
    return countFilled(cells) > usualFilled / 2 || (isFullWidth && countFilled(cells.slice(1)) === usualWidth - 1);
  });
  return position > 0 ? earlierHeader(records, position, delimiter) : 0;
}

function readSample(sample: string, dialect: Dialect, findsHeader: boolean): Reading {
  const { records, endsInQuote } = parseSample(sample, dialect);
  const position = findsHeader ? headerPosition(records, dialect.delimiter) : 0;
  const [header, ...rows] = records.slice(position);
  return { dialect, titles: records.slice(0, position), header, width: header?.cells.length ?? 0, rows, endsInQuote };
}

function countMisfits({ rows, width }: Reading): number {
  return rows.filter(({ cells }) => cells.length === 1 || countFilled(cells.slice(width)) > 0).length;
}

const countRagged = ({ rows, width }: Reading): number => rows.filter(({ cells }) => cells.length !== width).length;

/** How much a reading has to excuse. One that is strict from the first line has nothing, so no other can beat it. */
function countFaults(reading: Reading): number {
  const { titles, header, rows } = reading;
  const misquoted = [header, ...rows].filter((record) => record?.looseCells.length).length;
  return titles.length + misquoted + 2 * countMisfits(reading);
}

/** Lines of text hold semicolons and bars by chance. Under a title, only a tidy table is taken for one. */
function isConvincing(reading: Reading): boolean {
  const { dialect, titles, header, rows } = reading;
  if (titles.length === 0) return true;
  return countMisfits(reading) < rows.length / 4 && !isProse(header as TableRecord, dialect.delimiter);
}

const isOneColumn = (reading: Reading): boolean => reading.width === 1 && countRagged(reading) === 0;

function bestReading(readings: readonly Reading[], plain: Reading, suggested: readonly string[]): Reading {
  const isSuggested = ({ dialect }: Reading): number => Number(suggested.includes(dialect.delimiter));
  const tables = readings.filter((reading) => reading.width > 1 && (!isOneColumn(plain) || isConvincing(reading)));
  tables.sort(
    (a, b) =>
      countFaults(a) - countFaults(b) ||
      countRagged(a) - countRagged(b) ||
      isSuggested(b) - isSuggested(a) ||
      b.width - a.width,
  );
  return tables[0] ?? plain;
}

function fitsEveryRow(reading: Reading): boolean {
  return reading.width > 1 && countRagged(reading) === 0 && countFaults(reading) === reading.titles.length;
}

function rivalOf(best: Reading, readings: readonly Reading[]): Reading | undefined {
  // Commas and the like are in text by chance, and tabs are not.
  if (!fitsEveryRow(best) || best.dialect.delimiter === '\t') return undefined;
  return readings.find(
    (other) =>
      other.dialect.delimiter !== best.dialect.delimiter &&
      other.header?.line === best.header?.line &&
      fitsEveryRow(other),
  );
}

/** `head` is the whole file if it is shorter than SAMPLE_LENGTH. */
export function findLayout(head: string, format: 'csv' | 'tsv', options: LayoutOptions): Layout {
  const { header, quotes = true } = options;
  const isWhole = head.length < SAMPLE_LENGTH;
  const declared = /^"?sep=(.)/.exec(head)?.[1];
  const skipped = header ? header - 1 : declared ? 1 : 0;
  const lines = head.split('\n').slice(skipped);
  const sample = (isWhole || lines.length === 1 ? lines : lines.slice(0, -1)).join('\n');
  const named = options.delimiter ?? declared;
  const read = (dialect: Dialect): Reading => readSample(sample, dialect, header === undefined);
  const delimiters = named ? [named] : DELIMITERS.filter((one) => one === SUGGESTED[format][0] || sample.includes(one));
  const readings = delimiters.map((delimiter) => read({ delimiter, quotes }));
  const plain = readings.find(({ dialect }) => dialect.delimiter === SUGGESTED[format][0]) ?? readings[0];
  let best = bestReading(readings, plain, SUGGESTED[format]);
  // Many programs write tabs with no quoting at all, and then a cell may start with a quote.
  if (best.dialect.delimiter === '\t' && !options.quotes) {
    const { rows, width, endsInQuote } = best;
    if ((isWhole && endsInQuote) || rows.some((row) => hasRunawayQuote(row, '\t', width))) {
      const unquoted = read({ delimiter: '\t', quotes: false });
      if (countRagged(unquoted) === 0) best = unquoted;
    }
  }
  const [title] = best.titles;
  return {
    ...best.dialect,
    firstLine: skipped + (best.header?.line ?? 1),
    titleLine: title && skipped + title.line,
    mayBeOneColumn: best !== plain && isOneColumn(plain) && best.dialect.delimiter !== '\t',
    rival: rivalOf(best, readings)?.dialect.delimiter,
  };
}
