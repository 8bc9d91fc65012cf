// The options `facets` and `stats`.
import { invalidOption, NumenError } from '../../errors.js';
import { offsetFormatOf } from '../../query/collect/facets/calendar.js';
import { fieldOfType, parseBounds } from '../../query/parse/where.js';
import { CALENDAR_UNITS, type Facet, type HistogramFacet, type RangeFacet, type Summary } from '../../query/request.js';
import { type FilterType, ORDERED_TYPES, type Settings } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { checkChoice, checkFlag, checkInteger, checkNames, checkOptions, wrongOption } from './checks.js';

/** Of one facet. */
const MAX_RANGES = 65_536;
/** In UTF-16 units. */
const MAX_START_LENGTH = 1024;

/** A list of fields, or an object that gives each its options. */
function entriesOf(option: unknown, name: string): (readonly [string, unknown])[] {
  if (Array.isArray(option)) return checkNames(option, name).map((path) => [path, {}]);
  if (isRecord(option)) return Object.entries(option);
  throw wrongOption(name, 'a list of fields or an object', option);
}

function checkRanges(option: unknown, type: FilterType, name: string): RangeFacet['ranges'] {
  if (!isRecord(option)) throw wrongOption(name, 'an object such as { cheap: { lt: 50 } }', option);
  const names = Object.keys(option);
  if (names.length > MAX_RANGES)
    throw new NumenError('LIMIT_EXCEEDED', `${name} has ${names.length} ranges, and the limit is ${MAX_RANGES}`);
  return names.map((range) => ({ name: range, bounds: parseBounds(type, option[range], `${name}.${range}`) }));
}

function checkStart(start: unknown, name: string): string | undefined {
  if (typeof start !== 'string') throw wrongOption(name, 'a string', start);
  if (start.length > MAX_START_LENGTH)
    throw new NumenError('LIMIT_EXCEEDED', `${name} has more than ${MAX_START_LENGTH} characters`);
  return start.trimStart() || undefined;
}

function checkTimeZone(timeZone: unknown, name: string): string {
  try {
    if (typeof timeZone === 'string' && offsetFormatOf(timeZone)) return timeZone;
  } catch {
    // The runtime does not know it, which the error below says too.
  }
  throw wrongOption(name, "a time zone that Intl knows, such as 'Europe/Berlin'", timeZone);
}

function checkInterval(
  { interval, timeZone }: Record<string, unknown>,
  type: FilterType,
  name: string,
): Pick<HistogramFacet, 'interval' | 'timeZone'> {
  if (type === 'date')
    return {
      interval: checkChoice(interval, `${name}.interval`, CALENDAR_UNITS),
      timeZone: timeZone === undefined ? undefined : checkTimeZone(timeZone, `${name}.timeZone`),
    };
  if (timeZone !== undefined) throw invalidOption(`${name} has a timeZone, which is for a date field`);
  if (Number.isFinite(interval) && (interval as number) > 0) return { interval: interval as number, timeZone };
  throw wrongOption(`${name}.interval`, 'a width above 0, since the field is a number', interval);
}

function checkFacet(path: string, given: unknown, settings: Settings): Facet {
  const name = `facets.${path}`;
  const options = checkOptions(
    given,
    ['limit', 'startsWith', 'ranges', 'interval', 'timeZone', 'excludeOwnFilter'],
    name,
  );
  const { limit, startsWith, ranges } = options;
  const field = fieldOfType(settings, path, 'facets', ORDERED_TYPES);
  const excludeOwnFilter = checkFlag(options.excludeOwnFilter, `${name}.excludeOwnFilter`);
  if (options.interval !== undefined || options.timeZone !== undefined) {
    if ([limit, startsWith, ranges].some((option) => option !== undefined))
      throw invalidOption(`${name} has an interval, and gives every bucket: it takes no limit, startsWith or ranges`);
    fieldOfType(settings, path, 'interval', ['number', 'date']);
    return { field, excludeOwnFilter, ...checkInterval(options, settings.filterable[field][1], name) };
  }
  if (ranges !== undefined) {
    if (limit !== undefined || startsWith !== undefined)
      throw invalidOption(`${name} has ranges, and gives every one of them: it takes no limit or startsWith`);
    return { field, excludeOwnFilter, ranges: checkRanges(ranges, settings.filterable[field][1], `${name}.ranges`) };
  }
  if (startsWith !== undefined) fieldOfType(settings, path, 'startsWith', ['keyword']);
  return {
    field,
    excludeOwnFilter,
    limit: limit === undefined ? 10 : checkInteger(limit, `${name}.limit`, 1),
    startsWith: startsWith === undefined ? undefined : checkStart(startsWith, `${name}.startsWith`),
  };
}

export function checkFacets(option: unknown, settings: Settings): Facet[] {
  return entriesOf(option, 'facets').map(([path, given]) => checkFacet(path, given, settings));
}

export function checkStats(option: unknown, settings: Settings): Summary[] {
  return entriesOf(option, 'stats').map(([path, given]) => {
    const { excludeOwnFilter } = checkOptions(given, ['excludeOwnFilter'], `stats.${path}`);
    return {
      field: fieldOfType(settings, path, 'stats', ['number', 'date']),
      excludeOwnFilter: checkFlag(excludeOwnFilter, `stats.${path}.excludeOwnFilter`),
    };
  });
}
