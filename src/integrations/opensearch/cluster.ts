import type { Client } from '@opensearch-project/opensearch';
import { invalidOption, messageOf, NumenError } from '../../errors.js';

/** A query, a mapping or any other part of a request. Users' text enters one only as a JSON value. */
export type Json = Record<string, unknown>;

/** Why the cluster refused a request, or one item of it. */
export interface Refusal {
  type?: string;
  reason?: string;
  root_cause?: Refusal[];
  caused_by?: Refusal;
}

export interface ShardReport {
  total: number;
  successful: number;
  failed: number;
  failures?: { reason: Refusal }[];
}

export interface SearchReply<Hit = unknown, Aggregations = unknown> {
  timed_out: boolean;
  _shards: ShardReport;
  hits: { total?: { value: number }; hits: Hit[] };
  aggregations: Aggregations;
}

const MAX_GATEWAY_TEXT = 1000;

type Pending = PromiseLike<{ body: unknown }> & { abort(): void };

function causesOf(refusal: Refusal | undefined): Refusal[] {
  return refusal ? [...(refusal.root_cause ?? []), refusal, ...causesOf(refusal.caused_by)] : [];
}

export function explain(refusal: Refusal | undefined): string {
  const [{ type, reason } = { type: 'no reason given', reason: undefined }] = causesOf(refusal);
  return reason ? `${type}: ${reason}` : String(type);
}

/** What the client's error holds of the reply, if there was one. */
export function replyOf(error: unknown): { statusCode?: number | null; body?: { error?: Refusal } | null } {
  return ((error instanceof NumenError ? error.cause : error) as { meta?: object } | undefined)?.meta ?? {};
}

export function refusedAs(error: unknown, type: string): boolean {
  return replyOf(error).body?.error?.type === type;
}

export const unsupported = (what: string): NumenError => invalidOption(`${what} is not supported on OpenSearch`);

export function backendError(action: string, problem: string, cause?: unknown): NumenError {
  return new NumenError('BACKEND_ERROR', `OpenSearch could not ${action}: ${problem}`, cause ? { cause } : undefined);
}

export function refusalError(action: string, refusal: Refusal, cause?: unknown): NumenError {
  const error = backendError(action, explain(refusal), cause);
  return refusal.type === 'index_not_found_exception'
    ? new NumenError('INDEX_NOT_FOUND', error.message, { cause })
    : error;
}

/** What something in front of the cluster said, such as Amazon's `{ Message }` or a line of plain text, but not a page. */
export function gatewayText(error: unknown): string | undefined {
  const body: unknown = replyOf(error).body;
  const { Message, message, error: named } = Object(body) as Json;
  const text = [body, Message, message, named].find((value) => typeof value === 'string')?.trim();
  return text && !text.startsWith('<') ? text.slice(0, MAX_GATEWAY_TEXT) : undefined;
}

export function failureOf(action: string, error: unknown): NumenError {
  if (error instanceof NumenError) return error;
  const { statusCode, body } = replyOf(error);
  if (causesOf(body?.error).some(({ type }) => type?.startsWith('too_many_') && type.endsWith('clauses'))) {
    const message = 'The query has more clauses than the cluster allows. Use fewer words, fields or conditions';
    return new NumenError('LIMIT_EXCEEDED', message, { cause: error });
  }
  if (causesOf(body?.error).some(({ reason }) => reason?.includes('the collapse field must be single valued')))
    return unsupported('distinct by a field in which a document has several values');
  if (body?.error?.type) return refusalError(action, body.error, error);
  if (!statusCode) return backendError(action, messageOf(error), error);
  return backendError(action, [`HTTP status ${statusCode}`, gatewayText(error)].filter(Boolean).join(': '), error);
}

/** Unless it is told otherwise, a cluster answers with what its healthy shards found in time. */
export function requireWhole(action: string, { timed_out, _shards }: Omit<SearchReply, 'hits' | 'aggregations'>): void {
  if (timed_out) throw backendError(action, 'it timed out');
  const missing = _shards.total - _shards.successful;
  if (missing > 0)
    throw backendError(
      action,
      `${missing} of ${_shards.total} shards failed (${explain(_shards.failures?.[0]?.reason)})`,
    );
}

/** The caller's client, with this library's errors, and with no partial results. */
export class Cluster {
  constructor(
    readonly client: Client,
    private readonly signal?: AbortSignal,
  ) {}

  /** The same cluster, for requests that a signal aborts. */
  until(signal: AbortSignal | undefined): Cluster {
    return new Cluster(this.client, signal);
  }

  async request<Reply>(action: string, send: (client: Client) => Pending): Promise<Reply> {
    const { signal } = this;
    signal?.throwIfAborted();
    const pending = send(this.client);
    // It returns the request, and an EventTarget takes a rejection of what its listener returns for an uncaught error.
    const abort = (): void => void pending.abort();
    signal?.addEventListener('abort', abort);
    try {
      const { body } = await pending;
      if (typeof body !== 'object' || body === null)
        throw new Error('the reply is not JSON, so this may be another server');
      return body as Reply;
    } catch (error) {
      signal?.throwIfAborted();
      throw failureOf(action, error);
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  async search<Hit, Aggregations = unknown>(
    index: string,
    body: Json,
    parameters: { preference?: string; scroll?: string } = {},
  ): Promise<SearchReply<Hit, Aggregations>> {
    const action = `search ${index}`;
    const reply = await this.request<SearchReply<Hit, Aggregations>>(action, (client) =>
      client.search({ index, body, allow_partial_search_results: false, ...parameters }),
    );
    requireWhole(action, reply);
    return reply;
  }

  /** Several small searches in one request. */
  async searchAll<Aggregations>(
    searches: readonly { index: string; preference: string; body: Json }[],
  ): Promise<SearchReply<never, Aggregations>[]> {
    const action = `search ${searches[0].index}`;
    const body = searches.flatMap(({ body, ...header }) => [{ ...header, allow_partial_search_results: false }, body]);
    const { responses } = await this.request<{ responses: (SearchReply<never, Aggregations> & { error?: Refusal })[] }>(
      action,
      (client) => client.msearch({ body }),
    );
    for (const reply of responses) {
      if (reply.error) throw refusalError(action, reply.error);
      requireWhole(action, reply);
    }
    return responses;
  }
}
