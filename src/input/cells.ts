// Reads numbers, dates and booleans as people write them. Each function throws a plain Error that says what is wrong.
import { toValue } from '../query/values.js';

export type DecimalMark = '.' | ',';
export type DateOrder = 'dmy' | 'mdy';

/** A number with this decimal mark. Its digits may be grouped by the other mark, in threes or in the Indian way. */
function withMark(digits: string, mark: DecimalMark): number | undefined {
  const group = mark === '.' ? ',' : '.';
  const form = new RegExp(
    `^(\\d*|[1-9]\\d{0,2}([${group}]\\d{2,3})*[${group}]\\d{3})([${mark}]\\d*)?(e[+-]?\\d+)?$`,
    'i',
  );
  const number =
    form.test(digits) && /\d/.test(digits) ? Number(digits.replaceAll(group, '').replace(mark, '.')) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** Reads one column's numbers. Once a value has shown which mark is the decimal one, the others must agree. */
export class NumberColumn {
  private assumed = false;

  constructor(private mark: DecimalMark | undefined) {}

  /** `likely` is taken for a value that could be read both ways, where the kind of file makes it the usual one. */
  read(text: string, likely: DecimalMark | undefined): number {
    const bare = text
      .normalize('NFKC')
      .replace(/\p{Sc}|(?<=\d)[\s'’](?=\d{3}\b)/gu, '')
      .trim();
    const [, before = '', digits = '', after = ''] = /^([-−+(]?)\s*(.*?)\s*([-)]?)$/.exec(bare) ?? [];
    const sign = /[-−(]/.test(before + after) ? -1 : 1;
    const [point, comma] = [withMark(digits, '.'), withMark(digits, ',')];
    if (point === undefined && comma === undefined) throw new Error('is not a number');
    if (point === comma) return sign * (point as number);
    if (!this.mark && point !== undefined && comma !== undefined) {
      if (!likely || !digits.includes(likely))
        throw new Error(`could be ${point} or ${comma}. Say which with --decimal . or --decimal ,`);
      this.assumed = true;
    }
    this.mark ??= this.assumed ? likely : point === undefined ? ',' : '.';
    const number = this.mark === '.' ? point : comma;
    if (number === undefined)
      throw new Error(`does not have the decimal mark "${this.mark}" of its column. If that is wrong, set --decimal`);
    return sign * number;
  }
}

const NUMERIC_DATE =
  /^(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?:,? +(\d{1,2})(:\d\d(?::\d\d(?:\.\d+)?)?) ?([ap]m)?)?$/i;
const NAMED_MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';

/** Reads one column's dates, as ISO strings. Once a value has shown the order of day and month, the others follow. */
export class DateColumn {
  constructor(private order: DateOrder | undefined) {}

  read(given: string): string {
    if (toValue('date', given) !== undefined) return given;
    const text = given.normalize('NFKC');
    const parts = NUMERIC_DATE.exec(this.withNumericMonth(text));
    if (!parts) throw new Error('is not a date. Write it as 2024-03-31, with a time if need be');
    const [, first, separator, middle, last, hour, rest, half] = parts;
    if (first.length !== 4 && last.length !== 4) throw new Error('has no four-digit year');
    const [year, month, day] =
      first.length === 4 ? [first, middle, last] : [last, ...this.monthAndDay(first, middle, separator)];
    const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : hour;
    const pad = (number: string | number): string => String(number).padStart(2, '0');
    const iso = `${year}-${pad(month)}-${pad(day)}${hour ? `T${pad(hours)}${rest}Z` : ''}`;
    if (toValue('date', iso) === undefined)
      throw new Error(`is not a date${this.order ? ` in the order ${this.order}. If that is wrong, set --dates` : ''}`);
    return iso;
  }

  /** Turns `31 March 2024` and `Mar 31st, 2024` into `2024-3-31`. */
  private withNumericMonth(text: string): string {
    const name = NAMED_MONTH.exec(text);
    const rest =
      name &&
      /^(?:[a-z]+,)?[\s-]*(\d{1,2})(?:st|nd|rd|th)?[\s,.-]+(\d{4})(.*)$/i.exec(
        text.replace(name[0], ' ').replace(/^\s*\./, ''),
      );
    return name && rest ? `${rest[2]}-${MONTHS.indexOf(name[1].toLowerCase()) / 3 + 1}-${rest[1]}${rest[3]}` : text;
  }

  private monthAndDay(first: string, second: string, separator: string): [string, string] {
    // Where dots separate a date, the day comes first.
    this.order ??= Number(first) > 12 ? 'dmy' : Number(second) > 12 ? 'mdy' : separator === '.' ? 'dmy' : undefined;
    if (!this.order && Number(first) !== Number(second))
      throw new Error('could have the day or the month first. Say which with --dates dmy or --dates mdy');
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
