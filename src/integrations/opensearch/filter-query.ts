import { ascending } from '../../query/collect/sort/sort-order.js';
import type { LetterCases } from '../../query/parse/letter-cases.js';
import type { Bound, Filter, ItemFilter } from '../../query/parse/where.js';
import type { Settings } from '../../schema/settings.js';
import { type Json, unsupported } from './cluster.js';
import { allowingFractions } from './fractional-dates.js';
import { geoQueries } from './geo-query.js';
import { clusterIdOf, filterField, nameOf, toClusterValue } from './layout.js';

export const ALL: Json = { match_all: {} };

// A `bool` with no clauses matches everything, so an empty choice must say that it matches nothing.
export const anyOf = (queries: Json[]): Json =>
  queries.length > 1 ? { bool: { should: queries } } : (queries[0] ?? { match_none: {} });
export const allOf = (queries: Json[]): Json =>
  queries.length > 1 ? { bool: { filter: queries } } : (queries[0] ?? ALL);
export const noneOf = (queries: Json[]): Json => ({ bool: { must_not: queries } });

/** A range keeps only one bound on each side, so it must be the tightest. */
function rangeOf(bounds: readonly Bound[]): Json {
  const tightest = (strict: string, sign: number): Bound[] =>
    bounds
      .filter(({ operator }) => operator.startsWith(strict))
      .sort((a, b) => sign * ascending(b.value, a.value) || a.operator.length - b.operator.length)
      .slice(0, 1);
  const kept = [...tightest('gt', 1), ...tightest('lt', -1)];
  return Object.fromEntries(kept.map(({ operator, value }) => [operator, toClusterValue(value)]));
}

function patternOf(cases: LetterCases): string {
  const escaped = (letter: string): string => (toClusterValue(letter) as string).replace(/[!-/:-@[-`{-~]/g, '\\$&');
  return cases.map((letters) => `(${letters.map(escaped).join('|')})`).join('');
}

/** A document with several items has a nested one for each. With one item, its own values are that item's. */
function itemQuery({ path, members, filter }: ItemFilter, settings: Settings): Json {
  if ((settings.profile.analyser ?? 1) < 3) throw unsupported('Until upgrade() has run, the filter some');
  const within = (prefix: string): Json =>
    queryOf(filter, (member) => prefix + filterField(settings, members[member].field), undefined);
  const nested = {
    nested: { path: 'items', query: allOf([{ term: { 'items.path': nameOf(path) } }, within('items.')]) },
  };
  return anyOf([allOf([{ term: { single: nameOf(path) } }, within('')]), nested]);
}

/** There are no `settings` within an item. */
function queryOf(filter: Filter, fieldOf: (field: number) => string, settings: Settings | undefined): Json {
  const inner = (item: Filter): Json => queryOf(item, fieldOf, settings);
  switch (filter.kind) {
    case 'and':
      return allOf(filter.filters.map(inner));
    case 'or':
      return anyOf(filter.filters.map(inner));
    case 'not':
      return noneOf([inner(filter.filter)]);
    case 'id':
      return { ids: { values: filter.ids.map(clusterIdOf) } };
    case 'some':
      if (!settings) throw unsupported('A some within another');
      return itemQuery(filter, settings);
    case 'missing':
      return noneOf([{ exists: { field: fieldOf(filter.field) } }]);
    case 'in':
      return { terms: { [fieldOf(filter.field)]: filter.values.map(toClusterValue) } };
    case 'anyCase':
      return { regexp: { [fieldOf(filter.field)]: { value: patternOf(filter.cases), flags: 'NONE' } } };
    case 'range':
      return { range: { [fieldOf(filter.field)]: rangeOf(filter.bounds) } };
    case 'within':
      return anyOf(geoQueries(fieldOf(filter.field), filter.area));
  }
}

export function filterQuery(filter: Filter | undefined, settings: Settings): Json {
  return filter ? queryOf(allowingFractions(filter, settings), (field) => filterField(settings, field), settings) : ALL;
}
