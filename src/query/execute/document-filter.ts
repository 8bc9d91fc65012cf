// Tests one document's own values. For a few documents that is many times quicker than making or reading a whole column.

import { visitPath } from '../../schema/paths.js';
import { boxAround, distance, isBetweenMeridians, pointOf } from '../../schema/points.js';
import type { Id } from '../../schema/settings.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import { isRecord, toValue, type Value, type Values } from '../../schema/values.js';
import type { Records } from '../../storage/records/records.js';
import { isSpeltAs } from '../parse/letter-cases.js';
import { type Bound, conditionsIn, type Filter, type ItemFilter, type Member } from '../parse/where.js';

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

function meets(filter: Extract<Filter, { kind: 'in' | 'anyCase' | 'range' | 'within' }>, value: Value): boolean {
  if (filter.kind === 'in') return isListed(filter.values, value);
  if (filter.kind === 'anyCase') return isSpeltAs(filter.cases, value as string);
  if (filter.kind === 'range') return isInBounds(filter.bounds, value);
  const [{ area }, { lat, lon }] = [filter, pointOf(value as string)];
  const box = 'meters' in area ? boxAround(area) : area;
  const isInBox = lat >= box.south && lat <= box.north && isBetweenMeridians(box, lat, lon);
  return isInBox && (!('meters' in area) || distance(area, lat, lon) <= area.meters);
}

/** A document, or one item of an array. */
export interface Subject {
  valuesOf(field: number): Values;
  id(): Id | undefined;
  stored(): object;
}

export const subjectOf = (records: Records, document: number, valuesOf: Subject['valuesOf']): Subject => ({
  valuesOf,
  id: () => records.id(document),
  stored: () => fromStoredForm(records.stored(document) as string),
});

/** A lone object counts as an array of one, and so do keys such as `items.sku`, which a table has. */
export function itemsAt(stored: object, path: string): object[] {
  const items: object[] = [];
  visitPath(stored, path, (item) => isRecord(item) && items.push(item));
  const flat = Object.keys(stored).filter((key) => key[path.length] === '.' && key.startsWith(path));
  if (flat.length > 0)
    items.push(Object.fromEntries(flat.map((key) => [key.slice(path.length + 1), stored[key as never]])));
  return items;
}

export function valuesIn(item: object, { path, type }: Pick<Member, 'path' | 'type'>): Value[] {
  const values: Value[] = [];
  visitPath(item, path, (given) => {
    const value = toValue(type, given);
    if (value !== undefined) values.push(value);
  });
  return values;
}

export function hasPassingItem({ path, members, filter }: ItemFilter, stored: object): boolean {
  return itemsAt(stored, path).some((item) => {
    const valuesOf = (member: number): Values => {
      const values = valuesIn(item, members[member]);
      return values.length > 0 ? values : undefined;
    };
    return passes(filter, { valuesOf, id: () => undefined, stored: () => item });
  });
}

/** It agrees with `evaluate`. */
export function passes(filter: Filter, subject: Subject): boolean {
  if (filter.kind === 'not') return !passes(filter.filter, subject);
  if ('filters' in filter)
    return filter.filters[filter.kind === 'and' ? 'every' : 'some']((one) => passes(one, subject));
  if (filter.kind === 'id') return isListed(filter.ids, subject.id() as Id);
  if (filter.kind === 'some') return hasPassingItem(filter, subject.stored());
  const values = subject.valuesOf(filter.field);
  if (filter.kind === 'missing') return values === undefined;
  return (
    values !== undefined &&
    (Array.isArray(values) ? values.some((value) => meets(filter, value)) : meets(filter, values))
  );
}

/** Those that `passes` may ask about, perhaps with repeats. */
export const fieldsIn = (filter: Filter): number[] =>
  conditionsIn(filter).flatMap((condition) => ('field' in condition ? condition.field : []));
