// Answers the requests of InstantSearch.js from some indexes, within what their owner allows.
import { checkInteger } from '../../api/options/checks.js';
import type { SearchOptions, Where } from '../../api/options/types.js';
import { invalidOption, NumenError } from '../../errors.js';
import type { SearchResult } from '../../query/results.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { describe, isRecord } from '../../schema/values.js';
import { type Filterable, filtersOf, typeOf } from './filters.js';
import { HitFormatter, Marker, startIn } from './highlights.js';
import { type Places, placesOf, pointFieldOf } from './places.js';
import { badRequest, countIn, isGiven, namesIn, type Params, paramsOf, textIn } from './protocol.js';
import {
  fieldsOf,
  filterableOf,
  highlightOf,
  type Indexes,
  type IndexRules,
  requireKnownFields,
  searchWithin,
  type Target,
  targetOf,
} from './targets.js';

/** How much a client may ask for. */
export interface SearchLimits {
  /** A larger page is cut to this. 100 by default. */
  maxHitsPerPage?: number;
  /** No page goes past this many hits. 1,000 by default. */
  maxHits?: number;
  /** A request with more queries is refused. Each refined facet takes one. 20 by default. */
  maxQueries?: number;
  /** A longer query is refused. 512 characters by default. */
  maxQueryLength?: number;
}

export const LIMITS = ['maxHitsPerPage', 'maxHits', 'maxQueries', 'maxQueryLength'];
const [HITS_PER_PAGE, VALUES_PER_FACET, FACET_HITS, MOST_VALUES, MOST_SORT_KEYS] = [20, 100, 10, 1000, 8];
/** Each would narrow the hits, so passing over it would give wrong ones. */
const UNSUPPORTED = ['tagFilters', 'aroundLatLngViaIP', 'insidePolygon', 'restrictSearchableAttributes'];

/** What a caller adds for one request. */
export interface RequestContext {
  /** Gives the filters of its scope. */
  readonly wheres?: (indexName: string) => Promise<Where[]>;
  readonly signal?: AbortSignal;
}

/** As Algolia has them. A date is in epoch milliseconds. */
function statsOf({ stats = {} }: SearchResult<unknown>): object {
  const numberOf = (value: number | string): number => (typeof value === 'string' ? Date.parse(value) : value);
  return Object.fromEntries(
    Object.entries(stats).flatMap(([field, { min, max }]) =>
      min === null || max === null ? [] : [[field, { min: numberOf(min), max: numberOf(max) }]],
    ),
  );
}

/** A `hierarchicalMenu` asks for the level below the chosen one, such as `category.lvl2`, which no document may have. */
function isMissingLevel(field: string, fields: readonly string[]): boolean {
  const familyOf = (name: string): string => name.replace(/\.[^.]*$|\d+$/, '.');
  return !fields.includes(field) && fields.some((other) => familyOf(other) === familyOf(field));
}

export class Searching {
  private readonly targets = new Map<string, Target>();
  private readonly limits: Required<SearchLimits>;

  constructor(
    indexes: Indexes,
    {
      maxHitsPerPage = 100,
      maxHits = 1000,
      maxQueries = 20,
      maxQueryLength = 512,
      ...shared
    }: IndexRules & SearchLimits,
    isServed: boolean,
  ) {
    if (!isRecord(indexes) || typeof indexes.search === 'function')
      throw invalidOption('Give each index under its name, as in { products: index }');
    this.limits = {
      maxHitsPerPage: checkInteger(maxHitsPerPage, 'maxHitsPerPage', 1),
      maxHits: checkInteger(maxHits, 'maxHits', 1),
      maxQueries: checkInteger(maxQueries, 'maxQueries', 1),
      maxQueryLength: checkInteger(maxQueryLength, 'maxQueryLength', 1),
    };
    for (const [name, given] of Object.entries(indexes))
      this.targets.set(name, targetOf(name, given, shared, isServed));
    requireKnownFields([...this.targets.values()]);
  }

  /** A result for each request. They run one after another, so one client cannot take every thread. */
  async answer(requests: unknown, context: RequestContext = {}): Promise<object[]> {
    if (!Array.isArray(requests)) throw badRequest('requests must be a list');
    if (requests.length > this.limits.maxQueries)
      throw new NumenError(
        'LIMIT_EXCEEDED',
        `There are ${requests.length} queries, and the limit is ${this.limits.maxQueries}`,
      );
    const results: object[] = [];
    for (const request of requests) results.push(await this.answerOne(request, context));
    return results;
  }

  private async answerOne(request: unknown, context: RequestContext): Promise<object> {
    const started = Date.now();
    const { indexName, params } = paramsOf(request);
    const [name, ...keys] = indexName.split(':');
    const target = this.targets.get(name);
    if (!target) throw badRequest(`There is no index ${describe(name)}`);
    const unsupported = UNSUPPORTED.find((key) => isGiven(params[key]));
    if (unsupported) throw badRequest(`The parameter ${unsupported} is not supported`);

    const query = textIn(params, 'query', '');
    const { maxQueryLength } = this.limits;
    if (query.length > maxQueryLength)
      throw new NumenError(
        'LIMIT_EXCEEDED',
        `The query has ${query.length} characters, and the limit is ${maxQueryLength}`,
      );

    const filterable = filterableOf(target);
    const within = searchWithin(target, [...target.wheres, ...((await context.wheres?.(name)) ?? [])]);
    const places = placesOf(params, filterable);
    const conditions = [...filtersOf(params, filterable), ...places.filters];
    const { syntax = params.advancedSyntax === true } = target.search;
    const inSyntax = [...filterable.keys()].filter(
      (path) => !isRecord(syntax) || (syntax.filterable?.includes(path) ?? true),
    );
    const options: SearchOptions = {
      ...target.search,
      ...(syntax && { syntax: { filterable: inSyntax } }),
      fields: fieldsOf(target),
      signal: context.signal,
    };
    const search: Search = (more) => within(query, conditions, { ...options, ...more });
    const result =
      params.facetName === undefined
        ? await this.searchHits(params, filterable, (more) =>
            search({ ...more, highlight: highlightOf(target), ...sortOf(keys, filterable, places) }),
          )
        : await searchFacet(params, filterable, search);
    return { ...result, index: indexName, processingTimeMS: Date.now() - started };
  }

  private async searchHits(params: Params, filterable: Filterable, search: Search): Promise<object> {
    const { maxHitsPerPage, maxHits } = this.limits;
    const hitsPerPage = Math.min(
      countIn(params, 'length', countIn(params, 'hitsPerPage', HITS_PER_PAGE)),
      maxHitsPerPage,
    );
    const page = countIn(params, 'page', 0);
    const offset = Math.min(countIn(params, 'offset', Math.min(page * hitsPerPage, maxHits)), maxHits);
    const countable = [...filterable].flatMap(([field, type]) => (type === 'point' ? [] : [field]));
    const named = namesIn(params, 'facets', []);
    const fields = named.includes('*') ? countable : named.filter((field) => !isMissingLevel(field, countable));
    const limit = Math.min(countIn(params, 'maxValuesPerFacet', VALUES_PER_FACET, 1), MOST_VALUES);
    const stats = fields.filter((field) => ['number', 'date'].includes(typeOf(filterable, field)));
    const formatter = new HitFormatter(params, pointFieldOf(filterable));
    const result = await search({
      offset,
      limit: Math.min(hitsPerPage, maxHits - offset),
      count: true,
      facets: Object.fromEntries(fields.map((field) => [field, { limit }])),
      stats,
    });
    const counted = Object.entries(result.facets ?? {}).filter(([, counts]) => counts.length > 0);
    const nbHits = result.total as number;
    const hits: object[] = [];
    for (const hit of result.hits) {
      hits.push(formatter.format(hit));
      if (mustPause()) await pause();
    }
    return {
      hits,
      nbHits,
      page,
      hitsPerPage,
      nbPages: hitsPerPage === 0 ? 0 : Math.ceil(Math.min(nbHits, maxHits) / hitsPerPage),
      facets: Object.fromEntries(
        counted.map(([field, counts]) => {
          const isDate = filterable.get(field) === 'date';
          // With a prototype, each new order of values would be a new shape to V8.
          const byValue: Record<string, number> = Object.create(null);
          for (const { value, count } of counts) byValue[isDate ? Date.parse(value as string) : String(value)] = count;
          return [field, Object.setPrototypeOf(byValue, Object.prototype)];
        }),
      ),
      facets_stats: statsOf(result),
      renderingContent: {
        facetOrdering: { facets: { order: countable.filter((field) => !/\.lvl[1-9]$/.test(field)) } },
      },
      ...(result.corrections && { corrections: result.corrections }),
      exhaustiveNbHits: true,
      exhaustiveFacetsCount: true,
      query: textIn(params, 'query', ''),
      params: '',
    };
  }
}

type Search = (options: SearchOptions) => Promise<SearchResult<unknown>>;

/** `keys` are fields and their directions, by turns. */
function sortOf(keys: readonly string[], filterable: Filterable, places: Places): Pick<SearchOptions, 'sort'> {
  const sort: Record<string, 'asc' | 'desc'>[] = [];
  for (let at = 0; at < keys.length; at += 2) {
    const [field, direction] = keys.slice(at);
    typeOf(filterable, field);
    if ((direction !== 'asc' && direction !== 'desc') || sort.length === MOST_SORT_KEYS)
      throw badRequest(
        `A sort must be up to ${MOST_SORT_KEYS} keys after the name of the index, as in products:price:asc`,
      );
    sort.push({ [field]: direction });
  }
  if (places.sort.length > 0) return { sort: [...sort, ...places.sort] };
  return sort.length > 0 ? { sort } : {};
}

async function searchFacet(params: Params, filterable: Filterable, search: Search): Promise<object> {
  const [field, typed] = [textIn(params, 'facetName', ''), textIn(params, 'facetQuery', '').trimStart()];
  if (typeOf(filterable, field) !== 'keyword') throw badRequest(`${describe(field)} holds no keywords to search`);
  const limit = Math.min(countIn(params, 'maxFacetHits', FACET_HITS, 1), MOST_VALUES);
  const { facets } = await search({ limit: 0, highlight: false, facets: { [field]: { limit, startsWith: typed } } });
  const marker = new Marker(params);
  const facetHits = (facets?.[field] ?? []).map(({ value, count }) => ({
    value,
    count,
    highlighted: marker.mark(value as string, startIn(value as string, typed)),
  }));
  return { facetHits, exhaustiveFacetsCount: true };
}
