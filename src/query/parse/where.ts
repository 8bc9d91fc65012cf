import { NumenError } from '../../errors.js';
import { isStored } from '../../schema/partial-documents.js';
import type { Box, Circle } from '../../schema/points.js';
import { type FilterType, type Id, isId, positionIn, type Settings } from '../../schema/settings.js';
import type { Value } from '../../schema/values.js';
import { describe, EXPECTED, isRecord, toValue } from '../../schema/values.js';
import { parseArea } from './areas.js';
import { type LetterCases, LONGEST_ANY_CASE, letterCasesOf } from './letter-cases.js';

const MAX_DEPTH = 32;
const MAX_CONDITIONS = 1024;
const MAX_VALUES = 65536;
const BOUND_OPERATORS = ['gt', 'gte', 'lt', 'lte'];
const OPERATORS = [...BOUND_OPERATORS, 'in', 'startsWith', 'anyCase'];

export interface Bound {
  readonly operator: string;
  readonly value: Value;
}

/** A filterable field, as one item of an array has it. */
export interface Member {
  /** Below the item. */
  readonly path: string;
  readonly type: FilterType;
  readonly field: number;
}

/** One item at a path passes the filter, in which `field` is a position among the members. */
export interface ItemFilter {
  readonly kind: 'some';
  readonly path: string;
  readonly members: readonly Member[];
  readonly filter: Filter;
}

/** A checked `where`. `field` is a position in the settings' filterable fields. */
export type Filter =
  | { readonly kind: 'and' | 'or'; readonly filters: readonly Filter[] }
  | { readonly kind: 'not'; readonly filter: Filter }
  | ItemFilter
  | { readonly kind: 'id'; readonly ids: readonly Id[] }
  | { readonly kind: 'missing'; readonly field: number }
  | { readonly kind: 'in'; readonly field: number; readonly values: readonly Value[] }
  | { readonly kind: 'anyCase'; readonly field: number; readonly cases: LetterCases }
  | { readonly kind: 'range'; readonly field: number; readonly bounds: readonly Bound[] }
  | { readonly kind: 'within'; readonly field: number; readonly area: Circle | Box };

export type FilterCondition = Exclude<Filter, { kind: 'and' | 'or' | 'not' }>;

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

/** The keywords that start so are one range in the order of UTF-16. */
function boundsOfStart(start: unknown, at: string): Bound[] {
  const first = parseValue('keyword', start, at) as string;
  let last = first.length - 1;
  while (first[last] === '\uffff') last--;
  const next = first.slice(0, last) + String.fromCharCode(first.charCodeAt(last) + 1);
  return [{ operator: 'gte', value: first }, ...(last < 0 ? [] : [{ operator: 'lt', value: next }])];
}

function parseAnyCase(field: number, given: unknown, at: string): Filter {
  const text = parseValue('keyword', given, at) as string;
  if (text.length > LONGEST_ANY_CASE)
    throw new NumenError('LIMIT_EXCEEDED', `${at} has more than ${LONGEST_ANY_CASE} characters`);
  return { kind: 'anyCase', field, cases: letterCasesOf(text) };
}

/** The item that a part of a filter speaks of. */
interface Item {
  /** What its paths start with in the document. */
  readonly prefix: string;
  readonly members: Member[];
}

class WhereParser {
  private conditions = 0;
  private values = 0;

  constructor(private readonly settings: Settings) {}

  parse(where: unknown, at: string, depth: number, item?: Item): Filter {
    if (depth > MAX_DEPTH) throw new NumenError('LIMIT_EXCEEDED', `where nests more than ${MAX_DEPTH} deep`);
    if (!isRecord(where)) throw invalid(`${at} must be an object, not ${describe(where)}`);
    if (Object.keys(where).length === 0) this.countCondition();
    const filters = Object.entries(where).map(([key, value]): Filter => {
      this.countCondition();
      if (key === 'not') return { kind: 'not', filter: this.parse(value, `${at}.not`, depth + 1, item) };
      if (key !== 'and' && key !== 'or') return this.onPath(key, value, at, depth, item);
      if (!Array.isArray(value)) throw invalid(`${at}.${key} must be an array, not ${describe(value)}`);
      return {
        kind: key,
        filters: Array.from(value, (one, i) => this.parse(one, `${at}.${key}[${i}]`, depth + 1, item)),
      };
    });
    return filters.length === 1 ? filters[0] : { kind: 'and', filters };
  }

  private countCondition(): void {
    if (++this.conditions > MAX_CONDITIONS)
      throw new NumenError('LIMIT_EXCEEDED', `where has more than ${MAX_CONDITIONS} conditions`);
  }

  private onPath(key: string, condition: unknown, above: string, depth: number, item: Item | undefined): Filter {
    const { settings } = this;
    const [path, at] = [(item?.prefix ?? '') + key, `${above}.${key}`];
    if (isRecord(condition) && Object.hasOwn(condition, 'some')) {
      requireOperators(condition, ['some'], at);
      const inner: Item = { prefix: `${path}.`, members: [] };
      const filter = this.parse(condition.some, `${at}.some`, depth + 1, inner);
      if (!settings.filterable.some(([other]) => other.startsWith(inner.prefix)))
        throw invalid(`${at} has some, and no field below it is filterable, as "${path}.name" would be`);
      if (!isStored(settings, path))
        throw invalid(`${at} has some, which reads the stored items, and ${describe(path)} is not stored`);
      return { kind: 'some', path: key, members: inner.members, filter };
    }
    if (path === settings.idField && !item && !settings.filterable.some(([other]) => other === path))
      return this.onId(condition, at);
    const field = filterableField(settings, path, above);
    const type = settings.filterable[field][1];
    return this.condition(item ? item.members.push({ path: key, type, field }) - 1 : field, type, condition, at);
  }

  private onId(condition: unknown, at: string): Filter {
    if (isRecord(condition)) requireOperators(condition, ['in'], at);
    const list = isRecord(condition) ? condition.in : [condition];
    if (!Array.isArray(list)) throw invalid(`${at}.in must be an array, not ${describe(list)}`);
    this.countValues(list);
    const ids = [...list].filter((id) => id !== null);
    for (const id of ids) if (!isId(id)) throw invalid(`${at} must be an id or { in: [...] }, not ${describe(id)}`);
    return { kind: 'id', ids };
  }

  private countValues({ length }: readonly unknown[]): void {
    this.values += length;
    if (this.values > MAX_VALUES) throw new NumenError('LIMIT_EXCEEDED', `where has more than ${MAX_VALUES} values`);
  }

  private condition(field: number, type: FilterType, condition: unknown, at: string): Filter {
    if (type === 'point') return parsePlace(field, condition, at);
    if (Array.isArray(condition)) throw invalid(`${at} is an array. To match any of its values, write { in: [...] }`);
    if (!isRecord(condition)) return this.oneOf(field, type, [condition], at);
    requireOperators(condition, OPERATORS, at);
    const { in: list, startsWith, anyCase, ...range } = condition;
    const ofKeywords = ['startsWith', 'anyCase'].find((operator) => Object.hasOwn(condition, operator));
    if (ofKeywords && type !== 'keyword')
      throw invalid(`${at} has ${ofKeywords}, which is for keywords: the field is a ${type}`);
    const filters: Filter[] = [];
    if (Array.isArray(list)) filters.push(this.oneOf(field, type, list, `${at}.in`));
    else if (Object.hasOwn(condition, 'in')) throw invalid(`${at}.in must be an array, not ${describe(list)}`);
    const bounds = Object.keys(range).length > 0 ? parseBounds(type, range, at) : [];
    if (Object.hasOwn(condition, 'startsWith')) bounds.push(...boundsOfStart(startsWith, `${at}.startsWith`));
    if (Object.hasOwn(condition, 'anyCase')) filters.push(parseAnyCase(field, anyCase, `${at}.anyCase`));
    if (bounds.length > 0) filters.push({ kind: 'range', field, bounds });
    return filters.length === 1 ? filters[0] : { kind: 'and', filters };
  }

  private oneOf(field: number, type: FilterType, list: readonly unknown[], at: string): Filter {
    this.countValues(list);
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

/** The same filter, with what `change` makes of each part that is no `and`, `or` or `not`. */
export function mapConditions(filter: Filter, change: (condition: FilterCondition) => Filter): Filter {
  if (filter.kind === 'not') return { ...filter, filter: mapConditions(filter.filter, change) };
  if ('filters' in filter) return { ...filter, filters: filter.filters.map((item) => mapConditions(item, change)) };
  return change(filter);
}

export function conditionsIn(filter: Filter): FilterCondition[] {
  if (filter.kind === 'not') return conditionsIn(filter.filter);
  return 'filters' in filter ? filter.filters.flatMap(conditionsIn) : [filter];
}

/** A filter that was parsed before the index was altered, with the positions that its fields have now. */
export function afterAltering(whole: Filter, then: Settings, now: Settings): Filter {
  const moved = <Part extends { readonly field: number }>(part: Part): Part => {
    const [path, type] = then.filterable[part.field];
    const field = positionIn(now.filterable, [path, type]);
    if (field >= 0) return { ...part, field };
    throw invalid(`where names ${describe(path)}, which alter has left no longer filterable as a ${type}`);
  };
  const movedItem = (some: ItemFilter): Filter => ({
    ...some,
    members: some.members.map(moved),
    filter: mapConditions(some.filter, (inner) => (inner.kind === 'some' ? movedItem(inner) : inner)),
  });
  return mapConditions(whole, (part) =>
    part.kind === 'some' ? movedItem(part) : part.kind === 'id' ? part : moved(part),
  );
}
