// Where hours, days, weeks, months and years start in a time zone. A _wall time_ is what its clocks show, read as if in UTC.
import type { CalendarUnit } from '../../request.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];
/** The range of a Date. */
const MAX_TIME = 8.64e15;
/** 1 January 1970 was a Thursday, and a week starts on Monday. */
const FIRST_MONDAY = 4 * DAY;

/** The usual length of each, in milliseconds. */
export const LENGTH_OF: Record<CalendarUnit, number> = {
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30.436875 * DAY,
  year: 365.2425 * DAY,
};

export const withinDates = (time: number): number => Math.min(Math.max(time, -MAX_TIME), MAX_TIME);

/** The first wall time after this one at which a unit starts. */
function nextWallTime(wall: number, unit: CalendarUnit): number {
  if (unit !== 'month' && unit !== 'year') {
    const [length, origin] = [LENGTH_OF[unit], unit === 'week' ? FIRST_MONDAY : 0];
    return wall - ((((wall - origin) % length) + length) % length) + length;
  }
  const date = new Date(withinDates(wall));
  date.setUTCHours(0, 0, 0, 0);
  const next = date.setUTCMonth(unit === 'year' ? 12 : date.getUTCMonth() + 1, 1);
  return next > wall ? next : Number.POSITIVE_INFINITY;
}

/** The first time after `low` that passes, where `high` does and all that fail come first. */
function firstPassing(low: number, high: number, passes: (time: number) => boolean): number {
  while (high - low > 1) {
    const middle = low + Math.floor((high - low) / 2);
    if (passes(middle)) high = middle;
    else low = middle;
  }
  return high;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** It throws a RangeError for a zone that the runtime does not know. */
export function offsetFormatOf(timeZone: string): Intl.DateTimeFormat {
  // A name may be written in any case, so this keeps the map as small as the list of zones.
  const key = timeZone.toLowerCase();
  const format =
    formats.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone, hour: 'numeric', timeZoneName: 'longOffset' });
  formats.set(key, format);
  return format;
}

export class Calendar {
  private readonly format: Intl.DateTimeFormat | undefined;

  constructor(
    private readonly unit: CalendarUnit,
    timeZone: string | undefined,
  ) {
    this.format = timeZone === undefined ? undefined : offsetFormatOf(timeZone);
  }

  /** Where the unit that holds a time starts. */
  startOf(time: number): number {
    let start = time - Math.ceil(LENGTH_OF[this.unit] * 1.1) - (this.unit === 'hour' ? 0 : DAY);
    for (let next = this.nextStart(start); next <= time; next = this.nextStart(start)) start = next;
    return start;
  }

  /** An hour that the clocks repeat counts twice. A day lasts until they first show the next one. */
  nextStart(time: number): number {
    const offset = this.offsetAt(time);
    const wall = nextWallTime(time + offset, this.unit);
    const unchanged = wall - offset;
    const then = this.offsetAt(unchanged);
    if (then === offset || unchanged === Number.POSITIVE_INFINITY) return unchanged;
    if (this.unit === 'hour') return firstPassing(time, unchanged, (later) => this.offsetAt(later) !== offset);
    return firstPassing(time, Math.max(unchanged, wall - then), (later) => later + this.offsetAt(later) >= wall);
  }

  private offsetAt(time: number): number {
    const shown = this.format?.format(withinDates(time)) ?? '';
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(shown) ?? [];
    return (sign === '+' ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }
}
