import { coordinatesOf, isLatitude, isLongitude, pointOf, pointValue } from './points.js';
import type { FilterType } from './settings.js';

/** Keywords and points are strings. Numbers, booleans (0 and 1) and dates (epoch milliseconds) are numbers. */
export type Value = string | number;
/** What one document has in one filterable field. A list holds no value twice. */
export type Values = Value | Value[] | undefined;

/** A year outside 0 to 9999 has a sign and six digits, as `toISOString` writes it. */
const ISO_DATE =
  /^((?:\d{4}|[+-]\d{6})-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d|[+-]\d\d)?)?$/;
const YEAR_OR_MONTH = /^\d{4}(?:-\d\d)?$/;
/** The range of a Date. */
const MAX_TIME = 8.64e15;
/** What a number in an array counts as. */
const NUMBER_CHARACTERS = 8;

export const EXPECTED: Record<FilterType, string> = {
  keyword: 'a string',
  number: 'a finite number',
  boolean: 'true or false',
  date: 'a Date, epoch milliseconds or an ISO 8601 string',
  point: '{ lat, lon } with lat from -90 to 90 and lon from -180 to 180, or a GeoJSON Point',
};

/** Date.parse alone would read local time where there is no zone, and take 30 February for a day in March. */
function parseDate(text: string): number {
  const whole = YEAR_OR_MONTH.test(text) ? `${text}-01-01`.slice(0, 10) : text;
  const [, day, time = '00:00', zone = 'Z'] = ISO_DATE.exec(whole) ?? [];
  if (!day || new Date(day).getUTCDate() !== Number(day.slice(-2))) return Number.NaN;
  return Date.parse(`${day}T${time}${zone.length === 3 ? `${zone}:00` : zone}`);
}

/** A filterable field's value as doc values hold it, or undefined if it is not of that type. */
export function toValue(type: FilterType, value: unknown): Value | undefined {
  if (type === 'keyword') return typeof value === 'string' ? value : undefined;
  if (type === 'boolean') return typeof value === 'boolean' ? Number(value) : undefined;
  if (type === 'point') {
    const { lat, lon } = coordinatesOf(isRecord(value) ? value : {});
    return isLatitude(lat) && isLongitude(lon) ? pointValue(lat, lon) : undefined;
  }
  // Adding zero turns -0 into 0.
  if (type === 'number') return Number.isFinite(value) ? (value as number) + 0 : undefined;
  const time = value instanceof Date ? value.getTime() : typeof value === 'string' ? parseDate(value) : value;
  // Whole milliseconds, as a Date holds them.
  return typeof time === 'number' && Math.abs(time) <= MAX_TIME ? Math.trunc(time) + 0 : undefined;
}

/** About how many UTF-16 units some values hold. */
export function charactersOf(values: Values): number {
  if (!Array.isArray(values)) return typeof values === 'string' ? values.length : 0;
  let characters = 0;
  for (const value of values) characters += typeof value === 'string' ? value.length + 1 : NUMBER_CHARACTERS;
  return characters;
}

/** A doc value as a result shows it. A date is an ISO string, which JSON keeps and `where` accepts. */
export function fromValue(type: FilterType, value: Value): string | number | boolean {
  if (type === 'boolean') return value === 1;
  return type === 'date' ? new Date(value).toISOString() : value;
}

/** A document's doc values, in a form in which they can be given again. */
export function asGiven(type: FilterType, values: Value | Value[]): unknown {
  if (Array.isArray(values)) return values.map((value) => asGiven(type, value));
  return type === 'point' ? pointOf(values as string) : fromValue(type, values);
}

/** Names a value in an error message, briefly, and without running any of its code. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'an invalid Date' : 'a Date';
  return Array.isArray(value) ? 'an array' : value instanceof Promise ? 'a promise' : 'an object';
}

/** As `describe`, but of what was meant for a point it shows the coordinates. */
export function describeAs(type: FilterType, value: unknown): string {
  if (type !== 'point' || !isRecord(value)) return describe(value);
  if (typeof value.type === 'string' && value.type !== 'Point' && 'coordinates' in value)
    return `a GeoJSON ${describe(value.type)}`;
  const { lat, lon } = coordinatesOf(value);
  return `{ lat: ${describe(lat)}, lon: ${describe(lon)} }`;
}

/** An object that holds its content in its keys, unlike an array, a Map, a Date or a promise. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}
