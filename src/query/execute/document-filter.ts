// Tests one document's own values. For a few documents that is many times quicker than making or reading a whole column.
import { boxAround, distance, isBetweenMeridians, pointOf } from '../../schema/points.js';
import type { Value, Values } from '../../schema/values.js';
import type { Bound, Filter } from '../parse/where.js';

/** A longer list is searched through a set. */
const FEW_VALUES = 8;
const sets = new WeakMap<readonly Value[], ReadonlySet<Value>>();

function isListed(list: readonly Value[], value: Value): boolean {
  if (list.length <= FEW_VALUES) return list.includes(value);
  const set = sets.get(list) ?? new Set(list);
  sets.set(list, set);
  return set.has(value);
}

function isInBounds(bounds: readonly Bound[], value: Value): boolean {
  return bounds.every(({ operator, value: bound }) => {
    if (value === bound) return operator === 'gte' || operator === 'lte';
    return value > bound === (operator === 'gt' || operator === 'gte');
  });
}

function meets(filter: Extract<Filter, { kind: 'in' | 'range' | 'within' }>, value: Value): boolean {
  if (filter.kind === 'in') return isListed(filter.values, value);
  if (filter.kind === 'range') return isInBounds(filter.bounds, value);
  const [{ area }, { lat, lon }] = [filter, pointOf(value as string)];
  const box = 'meters' in area ? boxAround(area) : area;
  const isInBox = lat >= box.south && lat <= box.north && isBetweenMeridians(box, lat, lon);
  return isInBox && (!('meters' in area) || distance(area, lat, lon) <= area.meters);
}

/** It agrees with `evaluate`. */
export function passes(filter: Filter, valuesOf: (field: number) => Values): boolean {
  if (filter.kind === 'not') return !passes(filter.filter, valuesOf);
  if ('filters' in filter)
    return filter.filters[filter.kind === 'and' ? 'every' : 'some']((one) => passes(one, valuesOf));
  const values = valuesOf(filter.field);
  if (filter.kind === 'missing') return values === undefined;
  return (
    values !== undefined &&
    (Array.isArray(values) ? values.some((value) => meets(filter, value)) : meets(filter, values))
  );
}

/** Those that `passes` may ask about, perhaps with repeats. */
export function fieldsIn(filter: Filter): number[] {
  if (filter.kind === 'not') return fieldsIn(filter.filter);
  return 'filters' in filter ? filter.filters.flatMap(fieldsIn) : [filter.field];
}
