// An index that a client may search, with the rules that its owner set.
import type { AsyncIndex } from '../../api/async-index.js';
import { checkNames, checkOptions, wrongOption } from '../../api/options/checks.js';
import type { SearchOptions, Where } from '../../api/options/types.js';
import { invalidOption, NumenError } from '../../errors.js';
import type { SearchResult } from '../../query/results.js';
import { schemaOf } from '../../schema/described.js';
import { isPartlyStored, isStored } from '../../schema/partial-documents.js';
import { isAtOrBelow } from '../../schema/paths.js';
import type { FilterType } from '../../schema/settings.js';
import { namedFields } from '../../schema/vacant-fields.js';
import { describe, isRecord } from '../../schema/values.js';
import type { Filterable } from './filters.js';

/** Any index, whatever the type of its documents. */
// biome-ignore lint/suspicious/noExplicitAny: `search` takes and gives the type of the documents, so no other type fits all.
export type Searchable = Pick<AsyncIndex<any, unknown>, 'search'> & {
  /** An index of your own making that lacks this gets the owner's filter in `where`. */
  scope?(where: never): Searchable;
};

/** What a client may reach in an index, and how it is searched. */
export interface IndexRules {
  /** The scope of every search: to a client, no other document exists. */
  where?: Where;
  /** The fields that a client may filter, count and sort by. A handler needs it. Give types for an `AsyncIndex` of your own. */
  filterable?: 'all' | readonly string[] | Readonly<Record<string, FilterType>>;
  /** The stored paths that a client may read. A handler needs it. */
  select?: 'all' | readonly string[];
  /** For every search, such as `fields`, `distinct` and `boost`. By default, `prefix` is on and `match` is `'all'` in lexical mode. */
  search?: Omit<SearchOptions, 'where' | 'limit' | 'offset' | 'count' | 'facets' | 'stats' | 'signal'>;
}

/** By the name that a client uses: an index, or an index with rules of its own. */
export type Indexes = Readonly<Record<string, Searchable | ({ index: Searchable } & IndexRules)>>;

export const RULES = ['where', 'filterable', 'select', 'search'];

export interface Target {
  readonly index: Searchable;
  readonly wheres: readonly Where[];
  readonly filterable: Exclude<IndexRules['filterable'], 'all'>;
  /** Undefined for all. */
  readonly select: readonly string[] | undefined;
  readonly search: SearchOptions;
  /** Whether strangers reach it. */
  readonly isServed: boolean;
}

export function filterableOf({ index, filterable }: Target): Filterable {
  const settings = schemaOf(index)?.settings;
  const types = new Map(settings?.filterable);
  const fields = isRecord(filterable)
    ? Object.entries(filterable)
    : (filterable ?? [...types.keys()]).flatMap((path) => (types.has(path) ? [[path, types.get(path)]] : []));
  return Object.assign(new Map(fields as [string, FilterType][]), { idField: settings?.idField });
}

/**
 * The fields that a client's words are matched against. By prefixes, a stranger can spell out any of those. So where nobody
 * chose them, as in an index that finds its own, they are the ones that the stranger may read.
 */
export function fieldsOf({ index, select, search, isServed }: Target): SearchOptions['fields'] {
  const schema = schemaOf(index);
  if (search.fields || !isServed || !select || !schema || schema.settings.fields) return search.fields;
  const below = namedFields(schema.fields).filter((path) => select.some((above) => isAtOrBelow(path, above)));
  const fields = [...new Set([...select, ...below])].filter((path) => path !== schema.settings.idField);
  if (fields.length > 0) return fields;
  throw invalidOption('select leaves a client no field to search: list the ones that it may search in search.fields');
}

/** The stored fields that are searched. */
export function highlightOf({ index, search }: Target): SearchOptions['highlight'] {
  const schema = schemaOf(index);
  if (search.highlight !== undefined || !schema) return search.highlight ?? true;
  return schema.settings.store === true || namedFields(schema.fields).filter((path) => isStored(schema.settings, path));
}

function checkFilterable(value: unknown, label: string): Target['filterable'] {
  if (value === 'all' || isRecord(value)) return value === 'all' ? undefined : (value as Record<string, FilterType>);
  if (Array.isArray(value)) return checkNames(value, 'filterable');
  throw wrongOption(
    `filterable of ${label}`,
    "a list of the fields that any client may filter, count and sort by, or 'all'",
    value,
  );
}

function checkSelect(value: unknown, label: string): Target['select'] {
  if (value === 'all' || Array.isArray(value)) return value === 'all' ? undefined : checkNames(value, 'select');
  throw wrongOption(`select of ${label}`, "a list of the stored fields that any client may read, or 'all'", value);
}

/** Strangers reach an index that `isServed`, so its owner must say what they may read and filter by. */
export function targetOf(name: string, given: Indexes[string], shared: IndexRules, isServed: boolean): Target {
  const label = `the index ${describe(name)}`;
  const entry =
    typeof given?.search === 'function' ? { index: given } : checkOptions(given, ['index', ...RULES], label);
  const own = entry as unknown as { index: Searchable } & IndexRules;
  if (typeof own.index?.search !== 'function') throw wrongOption(`The index ${describe(name)}`, 'an index', own.index);
  if (name.includes(':')) throw invalidOption(`The name ${describe(name)} has a colon, which stands before a sort`);

  const chosen: SearchOptions = { ...shared.search, ...own.search };
  if (chosen.where !== undefined) throw invalidOption('Give where beside search, and not within it');
  // To ask for every word would drop the hits that match by meaning alone.
  const match = (chosen.mode ?? 'lexical') === 'lexical' ? 'all' : 'any';
  const wheres = [shared.where, own.where].filter((where) => where !== undefined);
  for (const where of wheres) if (!isRecord(where)) throw wrongOption(`where of ${label}`, 'a filter', where);

  if (isServed && chosen.select !== undefined) throw invalidOption('Give select beside search, and not within it');
  const preset = isServed ? undefined : 'all';
  const target: Target = {
    index: own.index,
    isServed,
    wheres,
    select: checkSelect(own.select ?? shared.select ?? chosen.select ?? preset, label),
    filterable: checkFilterable(own.filterable ?? shared.filterable ?? preset, label),
    search: { prefix: true, match, ...chosen, select: undefined },
  };
  // Its error is the owner's, and should not wait for a request.
  fieldsOf(target);
  return target;
}

/** A list for several indexes may name a field that only one has. */
export function requireKnownFields(targets: readonly Target[]): void {
  const known = new Set(targets.flatMap((target) => [...filterableOf(target).keys()]));
  const listed = targets.flatMap(({ filterable }) => (Array.isArray(filterable) ? filterable : []));
  const unknown = listed.find((field) => !known.has(field));
  if (unknown !== undefined) throw invalidOption(`filterable names ${describe(unknown)}, which no index can filter by`);
}

/** The search of a target, within the owner's filters and with the owner's options. `conditions` are the client's. */
export function searchWithin(
  { index, select, search }: Target,
  wheres: readonly Where[],
): (query: string, conditions: readonly Where[], options: SearchOptions) => Promise<SearchResult<unknown>> {
  let scoped = index;
  try {
    for (const where of wheres) scoped = scoped.scope?.(where as never) ?? scoped;
  } catch (error) {
    throw error instanceof NumenError && error.code !== 'INDEX_CLOSED' ? invalidOption(error.message) : error;
  }
  // A list may be for several indexes, and one that stores nothing has nothing to select.
  const settings = schemaOf(index)?.settings;
  const selected = !settings
    ? select
    : settings.store
      ? select?.filter((path) => isPartlyStored(settings, path))
      : undefined;
  const run = (query: string, conditions: readonly Where[], options: SearchOptions): Promise<SearchResult<unknown>> => {
    const and = index.scope ? conditions : [...wheres, ...conditions];
    return scoped.search(query, { ...options, select: selected, where: and.length > 0 ? { and } : undefined });
  };
  return (query, conditions, options) =>
    run(query, conditions, options).catch(async (error) => {
      if (!(error instanceof NumenError) || error.code !== 'INVALID_QUERY') throw error;
      // A search that fails in the same way with nothing of the client's in it shows a mistake of the owner's.
      const isOwners = await run('', [], { ...search, limit: 0 }).then(
        () => false,
        (again) => again.message === error.message,
      );
      throw isOwners ? invalidOption(error.message) : error;
    });
}
