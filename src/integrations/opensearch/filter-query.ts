import type { Bound, Filter } from '../../query/parse/where.js';
import type { Settings } from '../../schema/settings.js';
import type { Json } from './cluster.js';
import { allowingFractions } from './fractional-dates.js';
import { geoQueries } from './geo-query.js';
import { filterField, toClusterValue } from './layout.js';

export const ALL: Json = { match_all: {} };

// A `bool` with no clauses matches everything, so an empty choice must say that it matches nothing.
export const anyOf = (queries: Json[]): Json =>
  queries.length > 1 ? { bool: { should: queries } } : (queries[0] ?? { match_none: {} });
export const allOf = (queries: Json[]): Json =>
  queries.length > 1 ? { bool: { filter: queries } } : (queries[0] ?? ALL);
export const noneOf = (queries: Json[]): Json => ({ bool: { must_not: queries } });

/** A range keeps only one bound on each side, so it must be the tighter. */
function rangeOf(bounds: readonly Bound[]): Json {
  const range = Object.fromEntries(bounds.map(({ operator, value }) => [operator, toClusterValue(value)]));
  const given = Object.fromEntries(bounds.map(({ operator, value }) => [operator, value]));
  if ('gt' in range && 'gte' in range) delete range[given.gt >= given.gte ? 'gte' : 'gt'];
  if ('lt' in range && 'lte' in range) delete range[given.lt <= given.lte ? 'lte' : 'lt'];
  return range;
}

function queryOf(filter: Filter, settings: Settings): Json {
  switch (filter.kind) {
    case 'and':
      return allOf(filter.filters.map((item) => queryOf(item, settings)));
    case 'or':
      return anyOf(filter.filters.map((item) => queryOf(item, settings)));
    case 'not':
      return noneOf([queryOf(filter.filter, settings)]);
    case 'missing':
      return noneOf([{ exists: { field: filterField(settings, filter.field) } }]);
    case 'in':
      return { terms: { [filterField(settings, filter.field)]: filter.values.map(toClusterValue) } };
    case 'range':
      return { range: { [filterField(settings, filter.field)]: rangeOf(filter.bounds) } };
    case 'within':
      return anyOf(geoQueries(filterField(settings, filter.field), filter.area));
  }
}

export function filterQuery(filter: Filter | undefined, settings: Settings): Json {
  return filter ? queryOf(allowingFractions(filter, settings), settings) : ALL;
}
