// Release 0.1 kept a date's fraction of a millisecond, and an upgrade keeps the values as they are. A cluster cannot cut the
// fraction off as it reads, so its filters ask for the whole of each millisecond.
import { type Bound, type Filter, mapConditions } from '../../query/parse/where.js';
import type { Settings } from '../../schema/settings.js';
import type { Value } from '../../schema/values.js';

/** How many listed dates of one filter become ranges. Each is a clause. */
const MOST_RANGES = 256;

/** One for each side. A fraction is cut toward zero. */
function widened(bounds: readonly Bound[]): Bound[] {
  let [first, last] = [-Infinity, Infinity];
  for (const { operator, value } of bounds) {
    const time = value as number;
    if (operator === 'gt' || operator === 'gte') first = Math.max(first, operator === 'gt' ? time + 1 : time);
    else last = Math.min(last, operator === 'lt' ? time - 1 : time);
  }
  const lower = first > 0 ? { operator: 'gte', value: first } : { operator: 'gt', value: first - 1 };
  const upper = last < 0 ? { operator: 'lte', value: last } : { operator: 'lt', value: last + 1 };
  return [lower, upper].filter(({ value }) => Number.isFinite(value));
}

function withinMillisecond(field: number, value: Value): Filter {
  return { kind: 'range', field, bounds: widened(['gte', 'lte'].map((operator) => ({ operator, value }))) };
}

/** A filter that passes a date with a fraction where the given one passes its whole part. */
export function allowingFractions(whole: Filter, { filterable }: Settings): Filter {
  let ranges = 0;
  return mapConditions(whole, (filter) => {
    if (!('field' in filter) || filterable[filter.field][1] !== 'date') return filter;
    if (filter.kind === 'range') return { ...filter, bounds: widened(filter.bounds) };
    if (filter.kind !== 'in' || (filter.values.length > 1 && ranges + filter.values.length > MOST_RANGES))
      return filter;
    ranges += filter.values.length;
    return { kind: 'or', filters: filter.values.map((date) => withinMillisecond(filter.field, date)) };
  });
}
