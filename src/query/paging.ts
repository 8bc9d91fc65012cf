import { NumenError } from '../errors.js';
import type { Settings } from '../schema/settings.js';
import { type Cursor, damagedCursor, hashOfSearch } from './cursor.js';
import type { SearchRequest, SortKey } from './request.js';

/** A cluster gives the lack of a number as an infinity, in words. */
function fits(value: unknown, key: SortKey, { filterable }: Settings): boolean {
  if (key.kind === 'score') return Number.isFinite(value);
  if (filterable[key.field][1] === 'keyword') return value === null || typeof value === 'string';
  return value === null || typeof value === 'number' || value === 'Infinity' || value === '-Infinity';
}

function requireFitting({ last, nows }: Cursor, { sort, boosts }: SearchRequest, settings: Settings): void {
  const hasValues =
    !last || (last.values.length === sort.length && sort.every((key, at) => fits(last.values[at], key, settings)));
  if (!hasValues || nows.length !== boosts.length) throw damagedCursor();
}

/** The request of one query. Its cursor must be of the same search. */
export function pagingThrough(query: unknown, request: SearchRequest, settings: Settings): SearchRequest {
  if (!request.paging) return request;
  const { after } = request.paging;
  const identity = JSON.stringify(query) + request.paging.identity;
  if (after && after.search !== hashOfSearch(identity))
    throw new NumenError(
      'INVALID_QUERY',
      'after is the cursor of another search. Give the same query, and the same options that decide the hits and their order',
    );
  if (after) requireFitting(after, request, settings);
  return { ...request, paging: { identity, after } };
}
