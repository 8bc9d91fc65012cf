// Reads numbers, dates and booleans as people write them. Each function throws an Error that says what is wrong.
import { toValue } from '../schema/values.js';
import { fitsNumber } from './precision.js';

export type DecimalMark = '.' | ',';
export type DateOrder = 'dmy' | 'mdy';

/** A cell that is sound, but needs a flag to say how it is read. */
export class AmbiguousCell extends Error {}

/** A number with this decimal mark, as JavaScript writes it. The other mark may group digits, in threes or the Indian way. */
function withMark(digits: string, mark: DecimalMark): string | undefined {
  const group = mark === '.' ? ',' : '.';
  const form = new RegExp(
    `^(\\d*|[1-9]\\d{0,2}([${group}]\\d{2,3})*[${group}]\\d{3})([${mark}]\\d*)?(e[+-]?\\d+)?$`,
    'i',
  );
  const literal = digits.replaceAll(group, '').replace(mark, '.');
  return form.test(digits) && /\d/.test(digits) && Number.isFinite(Number(literal)) ? literal : undefined;
}

/** Reads one column's numbers. Once a value has shown which mark is the decimal one, the others must agree. */
export class NumberColumn {
  private mark: DecimalMark | undefined;

  /** `likely` is taken for a value that could be read both ways, where the kind of file makes it the usual one. */
  constructor(
    private readonly givenMark: DecimalMark | undefined,
    private readonly likely: DecimalMark | undefined,
    private readonly dropsZeros = false,
  ) {
    this.mark = givenMark;
  }

  /** A fraction with more digits than a number holds is rounded, and reported. A whole part that long is refused. */
  read(text: string, onRounded: (number: number) => void): number {
    const bare = text
      .normalize('NFKC')
      .replace(/\p{Sc}|(?<=\d)[\s'’](?=\d{3}\b)/gu, '')
      .trim();
    const [, before = '', digits = '', after = ''] = /^([-−+(]?)\s*(.*?)\s*([-)]?)$/.exec(bare) ?? [];
    const sign = /[-−(]/.test(before + after) ? -1 : 1;
    const literal = this.literalOf(digits);
    const number = sign * Number(literal);
    // Such a cell is often a code, as a postcode is, of which the zeros are part.
    if (/^0\d+$/.test(bare) && !this.dropsZeros)
      throw new AmbiguousCell(
        `would become ${number}. A keyword column keeps the zeros. If they mean nothing, set --drop-zeros`,
      );
    if (fitsNumber(literal)) return number;
    if (Math.abs(number) > Number.MAX_SAFE_INTEGER)
      throw new Error(`would be rounded to ${number}. A keyword column keeps every digit`);
    onRounded(number);
    return number;
  }

  private literalOf(digits: string): string {
    const { likely } = this;
    const [point, comma] = [withMark(digits, '.'), withMark(digits, ',')];
    if (point === undefined && comma === undefined) throw new Error('is not a number');
    if (Number(point) === Number(comma)) return point as string;
    if (!this.mark && point !== undefined && comma !== undefined) {
      if (!likely || !digits.includes(likely))
        throw new AmbiguousCell(
          `could be ${Number(point)} or ${Number(comma)}. Say which with --decimal . or --decimal ,`,
        );
      this.mark = likely;
    }
    this.mark ??= point === undefined ? ',' : '.';
    const literal = this.mark === '.' ? point : comma;
    if (literal !== undefined) return literal;
    const problem = `does not have the decimal mark "${this.mark}" of its column`;
    throw this.givenMark ? new Error(problem) : new AmbiguousCell(`${problem}. If that is wrong, set --decimal`);
  }
}

const NUMERIC_DATE =
  /^(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?:,? +(\d{1,2})(:\d\d(?::\d\d(?:\.\d+)?)?) ?([ap]m)?)?$/i;
const NAMED_MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';

/** Reads one column's dates, as ISO strings. Once a value has shown the order of day and month, the others follow. */
export class DateColumn {
  private order: DateOrder | undefined;

  constructor(private readonly givenOrder: DateOrder | undefined) {
    this.order = givenOrder;
  }

  read(given: string): string {
    if (toValue('date', given) !== undefined) return given;
    const text = given.normalize('NFKC');
    const parts = NUMERIC_DATE.exec(this.withNumericMonth(text));
    if (!parts) throw new Error('is not a date. Write it as 2024-03-31, with a time if need be');
    const [, first, separator, middle, last, hour, rest, half] = parts;
    const [year, month, day] =
      first.length === 4 ? [first, middle, last] : [this.fullYear(last), ...this.monthAndDay(first, middle, separator)];
    const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : hour;
    const pad = (number: string | number): string => String(number).padStart(2, '0');
    const iso = `${year}-${pad(month)}-${pad(day)}${hour ? `T${pad(hours)}${rest}Z` : ''}`;
    if (toValue('date', iso) !== undefined) return iso;
    const isSwapped = first.length !== 4 && toValue('date', `${year}-${pad(day)}-${pad(month)}`) !== undefined;
    if (!isSwapped || Number(month) <= 12) throw new Error('is not a date');
    const problem = `is not a date in the order ${this.order}. If that is wrong, set --dates`;
    throw this.givenOrder ? new Error(problem) : new AmbiguousCell(problem);
  }

  /** Two digits mean 1969 to 2068, as in POSIX. Without --dates, the year might as well be the first number. */
  private fullYear(year: string): string {
    if (year.length === 4) return year;
    if (year.length !== 2) throw new Error('has no year of two or four digits');
    if (!this.givenOrder)
      throw new AmbiguousCell('has no four-digit year. If the year comes last, set --dates dmy or --dates mdy');
    return `${Number(year) < 69 ? 20 : 19}${year}`;
  }

  /** Turns `31 March 2024` and `Mar 31st, 2024` into `2024-3-31`. */
  private withNumericMonth(text: string): string {
    const name = NAMED_MONTH.exec(text);
    const rest =
      name &&
      /^(?:[a-z]+,)?[\s-]*(\d{1,2})(?:st|nd|rd|th)?[\s,.-]+(\d{4}|\d\d(?![\d:]))(.*)$/i.exec(
        text.replace(name[0], ' ').replace(/^\s*\./, ''),
      );
    return name && rest
      ? `${this.fullYear(rest[2])}-${MONTHS.indexOf(name[1].toLowerCase()) / 3 + 1}-${rest[1]}${rest[3]}`
      : text;
  }

  private monthAndDay(first: string, second: string, separator: string): [string, string] {
    // Where dots separate a date, the day comes first.
    this.order ??= Number(first) > 12 ? 'dmy' : Number(second) > 12 ? 'mdy' : separator === '.' ? 'dmy' : undefined;
    if (!this.order && Number(first) !== Number(second))
      throw new AmbiguousCell('could have the day or the month first. Say which with --dates dmy or --dates mdy');
    return this.order === 'dmy' ? [second, first] : [first, second];
  }
}

/** What people and programs write where a number, a date or a boolean is missing. */
export function isMissing(text: string): boolean {
  return /^(|-|–|—|#?n\/?a|nan|nat|null|none|\\N)$/i.test(text.trim());
}

export function readBoolean(text: string): boolean {
  if (/^(true|t|yes|y|1)$/i.test(text)) return true;
  if (/^(false|f|no|n|0)$/i.test(text)) return false;
  throw new Error('is not true or false, yes or no, 1 or 0');
}

/** A spreadsheet writes `="0042"` or `'0042` so that it will keep the digits. `'90` is more likely a year. */
export function withoutDigitGuard(cell: string): string {
  if (cell[0] === '=') return /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;
  return cell[0] === "'" && /^'(?:0\d*|\d{3,}[\dXx]?)$/.test(cell) ? cell.slice(1) : cell;
}

/** The first of these that a cell has parts its values. A comma is last, since a value may hold one. */
const LIST_SEPARATORS = [/\|/, /(?<!&#?\w{1,31});/, /\n/, /(?<!\\),/];

/** The values of `Gold, Opal`, or of a list as JSON, Python or PostgreSQL writes it. */
export function readList(cell: string): string[] {
  // `[Sale] Winter, Wool [new]` only starts and ends with brackets.
  const [, inner] = /^[[{](?![^"'[\]{}]*[\]}].)(.*)[\]}]$/s.exec(cell.trim()) ?? [];
  const items =
    inner === undefined
      ? cell
          .split(LIST_SEPARATORS.find((separator) => separator.test(cell)) ?? LIST_SEPARATORS[0])
          .map((item) => item.replaceAll('\\,', ','))
      : (inner.match(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^,\s][^,]*/gs) ?? []).map(unquoted);
  return items.map((item) => item.trim()).filter((item) => item !== '');
}

function unquoted(item: string): string {
  if (!/^(["']).*\1$/s.test(item)) return item;
  const unescaped = (_: string, code: string | undefined, other: string): string =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : other;
  return item.slice(1, -1).replace(/\\(?:u([\da-f]{4})|(["'\\/]))/gi, unescaped);
}
