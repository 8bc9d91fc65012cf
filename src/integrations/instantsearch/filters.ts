// Algolia's three ways to filter, as a `where`.
import type { Where } from '../../api/options/types.js';
import { LONGEST_ANY_CASE } from '../../query/parse/letter-cases.js';
import { type FilterType, isId } from '../../schema/settings.js';
import { describe } from '../../schema/values.js';
import { badRequest, type Params, textIn } from './protocol.js';

/** The fields that a client may filter, count and sort by. */
export interface Filterable extends ReadonlyMap<string, FilterType> {
  /** Undefined for an index of the owner's making, which may know neither a filter by id nor `anyCase`. */
  readonly idField: string | undefined;
}

const NOTHING: Where = { or: [] };
const OPERATORS: Record<string, string> = { '<': 'lt', '<=': 'lte', '>': 'gt', '>=': 'gte' };
const COMPARISON = /^(.*?)(<=|>=|!=|<|>|=)([^<>=]*)$/s;
/** A bracket, a string in either kind of quotes, an operator, a word, or a quote that is never closed. */
const TOKEN = /[()]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<=|>=|!=|[<>=:]|[^\s()"'<>=:!]+|\S/gs;
const MOST_NESTING = 16;

export function typeOf(filterable: Filterable, field: string): FilterType {
  const type = filterable.get(field);
  if (type === undefined || type === 'point')
    throw badRequest(`${describe(field)} cannot be filtered, counted or sorted by`);
  return type;
}

function numberOf(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw badRequest(`${describe(text)} is not a number`);
  return Number(text);
}

/** A hit's `objectID` does not tell whether its id is a number. */
function hasId(idField: string, text: string): Where {
  const ids = [text, Number(text)].filter((id) => isId(id) && String(id) === text);
  return { [idField]: { in: ids } };
}

/** A value comes as text, perhaps from an address that someone has edited. One that the field cannot hold matches nothing. */
function equals(filterable: Filterable, field: string, text: string): Where {
  const { idField } = filterable;
  if (field === 'objectID' && idField !== undefined && !filterable.has(field)) return hasId(idField, text);
  const type = typeOf(filterable, field);
  const ignoresCase = idField !== undefined && field !== 'objectID' && text.length <= LONGEST_ANY_CASE;
  if (type === 'keyword') return { [field]: ignoresCase ? { anyCase: text } : text };
  if (type === 'boolean') return /^(?:true|false)$/i.test(text) ? { [field]: text.toLowerCase() === 'true' } : NOTHING;
  const number = text.trim() === '' ? Number.NaN : Number(text);
  const value = type === 'date' && Number.isNaN(number) ? Date.parse(text) : number;
  return Number.isFinite(value) ? { [field]: value } : NOTHING;
}

function compares(filterable: Filterable, field: string, operator: string, text: string): Where {
  const type = typeOf(filterable, field);
  if (type === 'keyword') throw badRequest(`${describe(field)} holds no numbers`);
  const value = type === 'boolean' ? numberOf(text) !== 0 : numberOf(text);
  if (operator in OPERATORS) return { [field]: { [OPERATORS[operator]]: value } };
  return operator === '=' ? { [field]: value } : { not: { [field]: value } };
}

/** `brand:Acme`, or `brand:-Acme` for any other. A backslash keeps a value's own minus. */
function facetFilter(filterable: Filterable, filter: string): Where {
  const field = [...filterable.keys()].findLast((name) => filter.startsWith(`${name}:`)) ?? filter.split(':')[0];
  const value = filter.slice(field.length + 1);
  return value.startsWith('-')
    ? { not: equals(filterable, field, value.slice(1).replace(/^\\-/, '-')) }
    : equals(filterable, field, value.replace(/^\\-/, '-'));
}

function numericFilter(filterable: Filterable, filter: string): Where {
  const [, field, operator, number] = COMPARISON.exec(filter) ?? [];
  return operator ? compares(filterable, field.trim(), operator, number) : new Expression(filterable, filter).whole();
}

/** The parameter `filters`, such as `inStock:true AND (price < 10 OR NOT brand:"Acme Ltd")`. */
class Expression {
  /** Those not yet read, last first. */
  private readonly tokens: string[] = [];

  constructor(
    private readonly filterable: Filterable,
    private readonly text: string,
  ) {
    for (const [token] of text.matchAll(TOKEN)) {
      // To go on would read to the end again for each such quote.
      if (token === '"' || token === "'") throw this.malformed();
      this.tokens.push(token);
    }
    this.tokens.reverse();
  }

  whole(): Where {
    const where = this.anyOf(0);
    if (this.tokens.length > 0) throw this.malformed();
    return where;
  }

  private anyOf(depth: number): Where {
    return { or: this.listOf('OR', () => ({ and: this.listOf('AND', () => this.term(depth)) })) };
  }

  private listOf(separator: string, item: () => Where): Where[] {
    const items = [item()];
    while (this.takes(separator)) items.push(item());
    return items;
  }

  private term(depth: number): Where {
    if (depth > MOST_NESTING) throw this.malformed();
    if (this.takes('NOT')) return { not: this.term(depth + 1) };
    if (!this.takes('(')) return this.condition();
    const inner = this.anyOf(depth + 2);
    if (!this.takes(')')) throw this.malformed();
    return inner;
  }

  private condition(): Where {
    const { filterable } = this;
    const [field, operator, value] = [this.word(), this.tokens.pop() ?? '', this.word()];
    if (COMPARISON.test(operator)) return compares(filterable, field, operator, value);
    if (operator !== ':') throw this.malformed();
    if (!this.takes('TO')) return equals(filterable, field, value);
    return { and: [compares(filterable, field, '>=', value), compares(filterable, field, '<=', this.word())] };
  }

  private word(): string {
    const token = this.tokens.pop();
    if (token === undefined || /^(?:[()<>=:]|[<>!]=)$/.test(token)) throw this.malformed();
    return /^["']/.test(token) ? token.slice(1, -1).replace(/\\(.)/gs, '$1') : token;
  }

  private takes(token: string): boolean {
    return this.tokens.at(-1) === token && this.tokens.pop() === token;
  }

  private malformed(): Error {
    return badRequest(`The filter ${describe(this.text)} cannot be read`);
  }
}

/** All of a list must hold, and one of any list within it. */
function listed(params: Params, name: string, read: (filter: string) => Where): Where[] {
  const readOne = (filter: unknown): Where => {
    if (typeof filter === 'string') return read(filter);
    throw badRequest(`${name} must hold strings, or lists of strings`);
  };
  const filters = [params[name] ?? []]
    .flat()
    .filter((filter) => filter !== '' && !(Array.isArray(filter) && filter.length === 0));
  return filters.map((filter) => (Array.isArray(filter) ? { or: filter.map(readOne) } : readOne(filter)));
}

/** All of them must hold. */
export function filtersOf(params: Params, filterable: Filterable): Where[] {
  const expression = textIn(params, 'filters', '');
  return [
    ...listed(params, 'facetFilters', (filter) => facetFilter(filterable, filter)),
    ...listed(params, 'numericFilters', (filter) => numericFilter(filterable, filter)),
    ...(expression.trim() === '' ? [] : [new Expression(filterable, expression).whole()]),
  ];
}
