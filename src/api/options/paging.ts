// The options `cursor` and `after`.
import { invalidOption } from '../../errors.js';
import { decodeCursor } from '../../query/cursor.js';
import type { SearchRequest } from '../../query/request.js';
import { checkFlag } from './checks.js';

/** The request, with its paging. Ages are measured from the time of the first page. */
export function withPaging(request: SearchRequest, options: Record<string, unknown>): SearchRequest {
  if (typeof options.cursor === 'string')
    throw invalidOption("cursor is true or false. Give the last page's cursor as after");
  // A URL with no such parameter gives null.
  const given = options.after ?? undefined;
  if (!checkFlag(options.cursor, 'cursor') && given === undefined) return request;
  const {
    match,
    prefix,
    syntax,
    typedFilters,
    tolerate,
    filter,
    sort,
    distinct,
    pins,
    preferred,
    boosts,
    mode,
    vector,
  } = request;
  const identity = JSON.stringify([
    [match, prefix, syntax, typedFilters, tolerate, options.fields, filter, sort, distinct, pins, preferred],
    boosts.map(({ field, weight, decay }) => [field, weight, decay?.halfLife]),
    [
      mode,
      vector?.join(),
      request.nearness,
      request.semanticWeight,
      request.diversity,
      request.rerank && [request.rerank.depth],
    ],
  ]);
  const after = given === undefined ? undefined : decodeCursor(given);
  const timed = boosts.map((boost, at) =>
    after && boost.decay ? { ...boost, decay: { ...boost.decay, now: after.nows[at] } } : boost,
  );
  return { ...request, boosts: timed, paging: { identity, after } };
}
