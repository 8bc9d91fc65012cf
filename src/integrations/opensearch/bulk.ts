import type { Client } from '@opensearch-project/opensearch';
import type { NumenError } from '../../errors.js';
import { backendError, explain, failureOf, type Refusal } from './cluster.js';
import { isTransient, mayPass, tries } from './retries.js';

const REQUEST_BYTES = 2 ** 20;
const REQUESTS_AT_ONCE = 4;

interface Item {
  _id: string;
  status: number;
  result?: string;
  error?: Refusal;
}

export interface BulkOutcome {
  /** By id, what the cluster did: `created`, `updated`, `deleted` or `not_found`. A failed id is absent. */
  readonly results: Map<string, string>;
  /** Why the first of the others failed. */
  failure?: NumenError;
}

type ReplyListener = (items: Record<string, Item>[]) => void;
const observed = new WeakSet<Client>();

/** The helper reports only totals, so each reply is read from the client's events, by its request's context. */
function observe(client: Client): void {
  if (observed.has(client)) return;
  observed.add(client);
  client.on('response', (error, result) => {
    const listener = (result?.meta?.context as { onBulkReply?: ReplyListener } | null)?.onBulkReply;
    if (!error) listener?.(result.body.items ?? []);
  });
}

/**
 * Applies one operation to some ids, each with its JSON unless it is a `delete`. Each can be repeated safely, so what
 * fails for a passing reason is sent again. An id that `create` finds there already counts as done.
 */
export async function sendBulk(
  client: Client,
  index: string,
  operation: 'index' | 'create' | 'delete',
  sources: ReadonlyMap<string, string>,
  signal?: AbortSignal,
): Promise<BulkOutcome> {
  const action = `write to ${index}`;
  const outcome: BulkOutcome = { results: new Map() };
  const pending = new Set(sources.keys());
  let setback: NumenError | undefined;
  const onBulkReply: ReplyListener = (items) => {
    for (const { _id, status, result, error } of items.map((item) => item[operation])) {
      if (!error || (operation === 'create' && status === 409)) outcome.results.set(_id, result ?? 'noop');
      else if (isTransient(status) || /node_(closed|disconnected|not_connected)/.test(explain(error))) {
        setback = backendError(action, explain(error));
        continue;
      } else outcome.failure ??= backendError(action, explain(error));
      pending.delete(_id);
    }
  };
  observe(client);
  for await (const _ of pending.size > 0 ? tries(signal) : []) {
    try {
      await client.helpers.bulk<string>(
        {
          index,
          datasource: [...pending],
          onDocument: (_id) => [{ [operation]: { _id } }, sources.get(_id)] as never,
          flushBytes: REQUEST_BYTES,
          concurrency: REQUESTS_AT_ONCE,
          retries: 0,
        },
        { context: { onBulkReply } },
      );
    } catch (error) {
      setback = failureOf(action, error);
      if (!mayPass(setback)) break;
    }
    if (pending.size === 0) break;
  }
  if (pending.size > 0) outcome.failure ??= setback ?? backendError(action, 'its reply left some items out');
  return outcome;
}
