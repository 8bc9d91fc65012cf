// An index that a client may search, with the rules that its owner set.
import type { AsyncIndex } from '../../api/async-index.js';
import { checkOptions, wrongOption } from '../../api/options/checks.js';
import type { SearchOptions, Where } from '../../api/options/types.js';
import { invalidOption, NumenError } from '../../errors.js';
import { schemaOf } from '../../schema/described.js';
import { isStored } from '../../schema/partial-documents.js';
import type { FilterType } from '../../schema/settings.js';
import { describe, isRecord } from '../../schema/values.js';
import type { Filterable } from './filters.js';

/** Any index, whatever the type of its documents. */
// biome-ignore lint/suspicious/noExplicitAny: `search` takes and gives the type of the documents, so no other type fits all.
export type Searchable = Pick<AsyncIndex<any, unknown>, 'search'>;

/** What a client may reach in an index, and how it is searched. */
export interface IndexRules {
  /** Every hit and every count passes this, whatever the client asks. */
  where?: Where;
  /** The fields that a client may filter, count and sort by. By default, all that the index has. Give types for an `AsyncIndex` of your own. */
  filterable?: readonly string[] | Readonly<Record<string, FilterType>>;
  /** For every search, such as `select`, `fields`, `distinct` and `boost`. By default, `prefix` is on and `match` is `'all'` in lexical mode. */
  search?: Omit<SearchOptions, 'where' | 'limit' | 'offset' | 'count' | 'facets' | 'stats' | 'signal'>;
}

/** By the name that a client uses: an index, or an index with rules of its own. */
export type Indexes = Readonly<Record<string, Searchable | ({ index: Searchable } & IndexRules)>>;

export const RULES = ['where', 'filterable', 'search'];

export interface Target {
  readonly index: Searchable;
  readonly wheres: readonly Where[];
  readonly filterable: IndexRules['filterable'];
  readonly search: SearchOptions;
}

export function filterableOf({ index, filterable }: Target): Filterable {
  if (filterable && !Array.isArray(filterable)) return new Map(Object.entries(filterable) as [string, FilterType][]);
  const all = schemaOf(index)?.settings.filterable ?? [];
  return new Map(all.filter(([path]) => !filterable || filterable.includes(path)));
}

/** The stored fields that are searched. */
export function highlightOf({ index, search }: Target): SearchOptions['highlight'] {
  const schema = schemaOf(index);
  if (search.highlight !== undefined || !schema) return search.highlight ?? true;
  return schema.settings.store === true || schema.fields.filter((path) => isStored(schema.settings, path));
}

export function targetOf(name: string, given: Indexes[string], shared: IndexRules): Target {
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

  const filterable = own.filterable ?? shared.filterable;
  return { index: own.index, wheres, filterable, search: { prefix: true, match, ...chosen } };
}

/** A list for several indexes may name a field that only one has. */
export function requireKnownFields(targets: readonly Target[]): void {
  const known = new Set(targets.flatMap((target) => [...filterableOf(target).keys()]));
  const listed = targets.flatMap(({ filterable }) => (Array.isArray(filterable) ? filterable : []));
  const unknown = listed.find((field) => !known.has(field));
  if (unknown !== undefined) throw invalidOption(`filterable names ${describe(unknown)}, which no index can filter by`);
}

/** A search that fails in the same way with nothing of the client's in it shows a mistake of the owner's. */
export async function blame(error: unknown, { index, search }: Target, fixed: readonly Where[]): Promise<unknown> {
  if (!(error instanceof NumenError) || error.code !== 'INVALID_QUERY') return error;
  const isOwners = await index.search('', { ...search, where: { and: [...fixed] }, limit: 0 }).then(
    () => false,
    (again) => again.message === error.message,
  );
  return isOwners ? invalidOption(error.message) : error;
}
