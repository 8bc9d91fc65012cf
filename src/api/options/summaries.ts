// The options `facets` and `stats`.
import { invalidOption, NumenError } from '../../errors.js';
import { fieldOfType, parseBounds } from '../../query/parse/where.js';
import type { RangeFacet, Summary, ValueFacet } from '../../query/request.js';
import { type FilterType, ORDERED_TYPES, type Settings } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { checkFlag, checkInteger, checkNames, checkOptions, wrongOption } from './checks.js';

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

function checkFacet(path: string, given: unknown, settings: Settings): ValueFacet | RangeFacet {
  const name = `facets.${path}`;
  const options = checkOptions(given, ['limit', 'startsWith', 'ranges', 'excludeOwnFilter'], name);
  const { limit, startsWith, ranges } = options;
  const field = fieldOfType(settings, path, 'facets', ORDERED_TYPES);
  const excludeOwnFilter = checkFlag(options.excludeOwnFilter, `${name}.excludeOwnFilter`);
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

export function checkFacets(option: unknown, settings: Settings): (ValueFacet | RangeFacet)[] {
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
