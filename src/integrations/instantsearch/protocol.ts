// What InstantSearch.js sends to a search client, and what it reads from the answer.
import { NumenError } from '../../errors.js';
import { isRecord } from '../../schema/values.js';

/** One query of InstantSearch.js. */
export interface InstantSearchRequest {
  /** The name of an index, and for a sort its keys, as in `products:price:asc`. */
  readonly indexName: string;
  /** Algolia's search parameters. */
  readonly params?: object | undefined;
  /** Parameters may also stand here, as Autocomplete puts this one. */
  readonly query?: string | undefined;
}

/** The `searchClient` of InstantSearch.js. Its answers have Algolia's types, which this package does not depend on. */
export interface SearchClient {
  /** A result for each request, in order. */
  // biome-ignore lint/suspicious/noExplicitAny: see above.
  search(requests: readonly InstantSearchRequest[]): Promise<{ results: any[] }>;
  /** The values of a facet that start with some text, for each request. */
  // biome-ignore lint/suspicious/noExplicitAny: see above.
  searchForFacetValues(requests: readonly InstantSearchRequest[]): Promise<any[]>;
  /** Autocomplete refuses a client that has no credentials here. They are never sent. */
  readonly transporter: { readonly headers: Readonly<Record<string, string>> };
}

/** A request for the values of a facet is one that has `facetName`. */
export type Params = Readonly<Record<string, unknown>>;

export const badRequest = (problem: string): NumenError => new NumenError('INVALID_QUERY', problem);

export const isGiven = (value: unknown): boolean => Boolean(value) && [value].flat(2).length > 0;

export function paramsOf(request: unknown): { indexName: string; params: Params } {
  const { indexName, params = {}, type, facet, ...beside } = isRecord(request) ? request : ({} as Params);
  if (typeof indexName !== 'string' || !isRecord(params)) throw badRequest('A request must be { indexName, params }');
  return {
    indexName,
    params: {
      ...beside,
      ...(type === 'facet' && { facetName: facet ?? '' }),
      ...params,
      query: params.query ?? beside.query,
    },
  };
}

const [MOST_NAMES, LONGEST_NAME, MOST_STEPS] = [128, 256, 16];

export function countIn(params: Params, name: string, preset: number, least = 0): number {
  const value = params[name] ?? preset;
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw badRequest(`${name} must be a whole number of at least ${least}`);
}

export function textIn(params: Params, name: string, preset: string): string {
  const value = params[name] ?? preset;
  if (typeof value === 'string') return value;
  throw badRequest(`${name} must be a string`);
}

/** One name may come without a list. */
export function namesIn(params: Params, name: string, preset: readonly string[]): readonly string[] {
  const names = [params[name] ?? preset].flat();
  if (!names.every((item) => typeof item === 'string')) throw badRequest(`${name} must be a list of strings`);
  // Each name is looked for in each hit.
  if (
    names.length > MOST_NAMES ||
    names.some((path) => path.length > LONGEST_NAME || path.split('.').length > MOST_STEPS)
  )
    throw badRequest(
      `${name} may have ${MOST_NAMES} paths, of ${LONGEST_NAME} characters and ${MOST_STEPS} steps each`,
    );
  return [...new Set(names)];
}
