import { checkOptions } from '../../api/options/checks.js';
import type { Where } from '../../api/options/types.js';
import { NumenError } from '../../errors.js';
import { describe, isRecord } from '../../schema/values.js';
import { LIMITS, Searching, type SearchLimits } from './searching.js';
import { type Indexes, type IndexRules, RULES } from './targets.js';

/** Options of `createSearchHandler`. */
export interface SearchHandlerOptions extends Omit<IndexRules, 'where'>, SearchLimits {
  /** The scope of every search. A function chooses it for each request: it may give `'all'`, or throw a `Response` to refuse. */
  where?: Where | ((request: Request, indexName: string) => Where | 'all' | Promise<Where | 'all'>);
  /** Hears of a failure that is not the client's, of which the client learns nothing. By default, `console.error`. */
  onError?: (error: unknown) => void;
}

const MAX_BODY_BYTES = 2 ** 16;

const refusal = (status: number, message: string, headers?: Record<string, string>): Response =>
  Response.json({ message }, { status, headers });

/** It stops reading at the limit, whatever length the request claims. */
async function bodyOf({ body }: Request): Promise<unknown> {
  const [reader, decoder] = [body?.getReader(), new TextDecoder()];
  let [text, length] = ['', 0];
  for (let step = await reader?.read(); step && !step.done; step = await reader?.read()) {
    length += step.value.length;
    if (length > MAX_BODY_BYTES) {
      reader?.releaseLock();
      throw refusal(413, `A request may have ${MAX_BODY_BYTES} bytes at most`);
    }
    text += decoder.decode(step.value, { stream: true });
  }
  try {
    return JSON.parse(text);
  } catch {
    throw refusal(400, 'The body must be JSON');
  }
}

/** A header or a session that is missing gives one of these, and as a filter it would let documents through. */
function hasGap(value: unknown): boolean {
  if (value === undefined || value === null) return true;
  return (Array.isArray(value) || isRecord(value)) && Object.values(value).some(hasGap);
}

function filtersIn(where: unknown): Where[] {
  if (where === 'all') return [];
  if (isRecord(where) && !hasGap(where)) return [where as Where];
  throw new TypeError(
    `where must give a filter with nothing undefined or null in it, or 'all' for every document, not ${describe(where)}`,
  );
}

/** A server for `createSearchClient(url)`, as a function from a `Request` to a `Response`. It never rejects. */
export function createSearchHandler(
  indexes: Indexes,
  options?: SearchHandlerOptions,
): (request: Request) => Promise<Response> {
  const checked: SearchHandlerOptions = checkOptions(options, [...RULES, ...LIMITS, 'onError'], 'createSearchHandler');
  const { where, onError = console.error, ...rules } = checked;
  const searching = new Searching(indexes, { ...rules, where: typeof where === 'function' ? undefined : where }, true);
  return async (request) => {
    if (request.method !== 'POST') return refusal(405, 'Send a POST request', { allow: 'POST' });
    const chosen = new Map<string, Where[]>();
    const wheres = async (name: string): Promise<Where[]> => {
      if (!chosen.has(name) && typeof where === 'function') chosen.set(name, filtersIn(await where(request, name)));
      return chosen.get(name) ?? [];
    };
    try {
      const { requests } = Object(await bodyOf(request));
      return Response.json({ results: await searching.answer(requests, { wheres, signal: request.signal }) });
    } catch (error) {
      if (error instanceof Response) return error;
      if (error instanceof NumenError && ['INVALID_QUERY', 'LIMIT_EXCEEDED'].includes(error.code))
        return refusal(400, error.message);
      if (!request.signal.aborted) onError(error);
      return refusal(500, 'The search failed');
    }
  };
}
