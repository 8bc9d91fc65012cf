import { NumenError } from '../../errors.js';
import type { Box, Circle } from '../../schema/points.js';
import { type FilterType, positionIn, type Settings } from '../../schema/settings.js';
import type { Value } from '../../schema/values.js';
import { describe, EXPECTED, isRecord, toValue } from '../../schema/values.js';
import { parseArea } from './areas.js';

const MAX_DEPTH = 32;
const MAX_CONDITIONS = 1024;
const MAX_VALUES = 65536;
const BOUND_OPERATORS = ['gt', 'gte', 'lt', 'lte'];
const OPERATORS = [...BOUND_OPERATORS, 'in'];

export interface Bound {
  readonly operator: string;
  readonly value: Value;
}

/** A checked `where`. `field` is a position in the settings' filterable fields. */
export type Filter =
  | { readonly kind: 'and' | 'or'; readonly filters: readonly Filter[] }
  | { readonly kind: 'not'; readonly filter: Filter }
  | { readonly kind: 'missing'; readonly field: number }
  | { readonly kind: 'in'; readonly field: number; readonly values: readonly Value[] }
  | { readonly kind: 'range'; readonly field: number; readonly bounds: readonly Bound[] }
  | { readonly kind: 'within'; readonly field: number; readonly area: Circle | Box };

const invalid = (message: string): NumenError => new NumenError('INVALID_QUERY', message);

/** The position of a filterable field. `use` names the option for the error. */
export function filterableField({ filterable }: Settings, name: unknown, use: string): number {
  const field = filterable.findIndex(([path]) => path === name);
  if (field >= 0) return field;
  const valid =
    filterable.length > 0
      ? `The filterable fields are ${filterable.map(([path]) => path).join(', ')}`
      : 'The index has none';
  throw invalid(`${use} names ${describe(name)}, which is not a filterable field. ${valid}`);
}

/** The position of a filterable field that must be of one of some types. */
export function fieldOfType(settings: Settings, name: unknown, use: string, types: readonly FilterType[]): number {
  const field = filterableField(settings, name, use);
  const type = settings.filterable[field][1];
  if (types.includes(type)) return field;
  const needed = types.map((other) => `a ${other}`).join(' or ');
  throw invalid(`${use} names ${describe(name)}, which is filterable as a ${type}. It needs ${needed}`);
}

function parseValue(type: FilterType, given: unknown, at: string): Value {
  const value = toValue(type, given);
  if (value === undefined)
    throw invalid(`${at} must be ${EXPECTED[type]}, not ${describe(given)}: the field is filterable as a ${type}`);
  return value;
}

function requireOperators(condition: object, known: readonly string[], at: string): void {
  const operators = Object.keys(condition);
  const unknown = operators.find((operator) => !known.includes(operator));
  if (operators.length > 0 && unknown === undefined) return;
  const problem = unknown === undefined ? 'no operator' : `the unknown operator ${describe(unknown)}`;
  throw invalid(`${at} has ${problem}. The operators are ${known.join(', ')}`);
}

/** Bounds with no other operator, as a range facet has them. */
export function parseBounds(type: FilterType, range: unknown, at: string): Bound[] {
  if (!isRecord(range)) throw invalid(`${at} must be an object such as { gte: 5, lt: 20 }, not ${describe(range)}`);
  requireOperators(range, BOUND_OPERATORS, at);
  return Object.entries(range).map(([operator, operand]) => ({
    operator,
    value: parseValue(type, operand, `${at}.${operator}`),
  }));
}

function parsePlace(field: number, condition: unknown, at: string): Filter {
  if (condition === null) return { kind: 'missing', field };
  if (!isRecord(condition))
    throw invalid(`${at} must be { within } or null, not ${describe(condition)}: the field is filterable as a point`);
  requireOperators(condition, ['within'], at);
  return { kind: 'within', field, area: parseArea(condition.within, `${at}.within`) };
}

class WhereParser {
  private conditions = 0;
  private values = 0;

  constructor(private readonly settings: Settings) {}

  parse(where: unknown, at: string, depth: number): Filter {
    if (depth > MAX_DEPTH) throw new NumenError('LIMIT_EXCEEDED', `where nests more than ${MAX_DEPTH} deep`);
    if (!isRecord(where)) throw invalid(`${at} must be an object, not ${describe(where)}`);
    if (Object.keys(where).length === 0) this.countCondition();
    const filters = Object.entries(where).map(([key, value]): Filter => {
      this.countCondition();
      if (key === 'not') return { kind: 'not', filter: this.parse(value, `${at}.not`, depth + 1) };
      if (key !== 'and' && key !== 'or')
        return this.condition(filterableField(this.settings, key, at), value, `${at}.${key}`);
      if (!Array.isArray(value)) throw invalid(`${at}.${key} must be an array, not ${describe(value)}`);
      return { kind: key, filters: Array.from(value, (item, i) => this.parse(item, `${at}.${key}[${i}]`, depth + 1)) };
    });
    return filters.length === 1 ? filters[0] : { kind: 'and', filters };
  }

  private countCondition(): void {
    if (++this.conditions > MAX_CONDITIONS)
      throw new NumenError('LIMIT_EXCEEDED', `where has more than ${MAX_CONDITIONS} conditions`);
  }

  private condition(field: number, condition: unknown, at: string): Filter {
    const type = this.settings.filterable[field][1];
    if (type === 'point') return parsePlace(field, condition, at);
    if (Array.isArray(condition)) throw invalid(`${at} is an array. To match any of its values, write { in: [...] }`);
    if (!isRecord(condition)) return this.oneOf(field, [condition], at);
    requireOperators(condition, OPERATORS, at);
    const { in: list, ...range } = condition;
    const filters: Filter[] = [];
    if (Array.isArray(list)) filters.push(this.oneOf(field, list, `${at}.in`));
    else if (Object.hasOwn(condition, 'in')) throw invalid(`${at}.in must be an array, not ${describe(list)}`);
    if (Object.keys(range).length > 0) filters.push({ kind: 'range', field, bounds: parseBounds(type, range, at) });
    return filters.length === 1 ? filters[0] : { kind: 'and', filters };
  }

  private oneOf(field: number, list: readonly unknown[], at: string): Filter {
    this.values += list.length;
    if (this.values > MAX_VALUES) throw new NumenError('LIMIT_EXCEEDED', `where has more than ${MAX_VALUES} values`);
    const type = this.settings.filterable[field][1];
    const values = [...list].filter((item) => item !== null).map((item) => parseValue(type, item, at));
    const filter: Filter = { kind: 'in', field, values };
    return values.length < list.length ? { kind: 'or', filters: [filter, { kind: 'missing', field }] } : filter;
  }
}

export function parseWhere(where: unknown, settings: Settings, option = 'where'): Filter {
  return new WhereParser(settings).parse(where, option, 0);
}

/** What passes both. A missing filter passes everything. */
export function bothFilters<Second extends Filter | undefined>(
  first: Filter | undefined,
  second: Second,
): Filter | Second {
  return first && second ? { kind: 'and', filters: [first, second] } : (first ?? second);
}

/** A filter that was parsed before the index was altered, with the positions that its fields have now. */
export function afterAltering(filter: Filter, then: Settings, now: Settings): Filter {
  if (filter.kind === 'not') return { ...filter, filter: afterAltering(filter.filter, then, now) };
  if ('filters' in filter) return { ...filter, filters: filter.filters.map((item) => afterAltering(item, then, now)) };
  const [path, type] = then.filterable[filter.field];
  const field = positionIn(now.filterable, [path, type]);
  if (field < 0) throw invalid(`where names ${describe(path)}, which alter has left no longer filterable as a ${type}`);
  return { ...filter, field };
}
