import { checkInteger, checkOptions } from '../../api/options/checks.js';
import { messageOf, NumenError } from '../../errors.js';
import type { InstantSearchRequest, SearchClient } from './protocol.js';
import { LIMITS, Searching, type SearchLimits } from './searching.js';
import { type Indexes, type IndexRules, RULES } from './targets.js';

/** Options of a client that asks a server. */
export interface RemoteOptions {
  /** Sent with each request, such as `authorization`. */
  headers?: Readonly<Record<string, string>>;
  /** In place of the global `fetch`. */
  fetch?: (url: string | URL, init: RequestInit) => Promise<Response>;
  /** A search fails after so many milliseconds with no answer. 10,000 by default. */
  timeout?: number;
}

const TIMEOUT = 10_000;

type Answer = (requests: readonly InstantSearchRequest[]) => Promise<object[]>;

function asking(url: string | URL, { headers, fetch: send = fetch, timeout = TIMEOUT }: RemoteOptions): Answer {
  checkInteger(timeout, 'timeout', 1, 2 ** 31 - 1);
  return async (requests) => {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ requests }),
      signal: AbortSignal.timeout(timeout),
    };
    const response = await send(url, init).catch((cause) => {
      throw new NumenError('BACKEND_ERROR', `The search server did not answer: ${messageOf(cause)}`, { cause });
    });
    const body = (await response.json().catch(() => undefined)) as { results?: unknown; message?: unknown } | undefined;
    if (response.ok && Array.isArray(body?.results)) return body.results;
    const reason = typeof body?.message === 'string' ? body.message : 'it gave no results';
    throw new NumenError(
      response.status === 400 ? 'INVALID_QUERY' : 'BACKEND_ERROR',
      `The search server answered ${response.status}: ${reason}`,
    );
  };
}

/** The `searchClient` of InstantSearch.js, over indexes in the same program. */
export function createSearchClient(indexes: Indexes, options?: IndexRules & SearchLimits): SearchClient;
/** The `searchClient` of InstantSearch.js, over a server that `createSearchHandler` made. */
export function createSearchClient(url: string | URL, options?: RemoteOptions): SearchClient;
export function createSearchClient(source: Indexes | string | URL, options?: unknown): SearchClient {
  const isRemote = typeof source === 'string' || source instanceof URL;
  const checked = checkOptions(
    options,
    isRemote ? ['headers', 'fetch', 'timeout'] : [...RULES, ...LIMITS],
    'createSearchClient',
  );
  const searching = isRemote ? undefined : new Searching(source, checked, false);
  const answer: Answer = searching ? (requests) => searching.answer(requests) : asking(source as string | URL, checked);
  const client: SearchClient = {
    search: async (requests) => ({ results: await answer(requests) }),
    searchForFacetValues: answer,
    transporter: { headers: { 'x-algolia-application-id': 'numen', 'x-algolia-api-key': 'none' } },
  };
  // After rendering on a server, InstantSearch.js would otherwise look for a cache in the transporter.
  return Object.assign(client, { _cacheHydrated: true });
}
