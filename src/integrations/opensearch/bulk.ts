import type { Client } from '@opensearch-project/opensearch';
import type { NumenError } from '../../errors.js';
import { backendError, Cluster, explain, failureOf, type Json, type Refusal } from './cluster.js';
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

type Operation = 'index' | 'create' | 'delete';
/** A document as it was read. */
export interface Version {
  _id: string;
  _seq_no: number;
  _primary_term: number;
}
/** By id, the version that a document must still have. */
type Conditions = ReadonlyMap<string, Json>;

/** The bodies of the requests for some ids. One that passes the size has a single document. */
function* bodiesOf(
  operation: Operation,
  ids: readonly string[],
  sources: ReadonlyMap<string, string>,
  conditions: Conditions | undefined,
): Generator<string> {
  let [body, bytes] = ['', 0];
  for (const _id of ids) {
    const header = JSON.stringify({ [operation]: { _id, ...conditions?.get(_id) } });
    const lines = operation === 'delete' ? `${header}\n` : `${header}\n${sources.get(_id)}\n`;
    const size = Buffer.byteLength(lines);
    if (bytes > 0 && bytes + size > REQUEST_BYTES) {
      yield body;
      [body, bytes] = ['', 0];
    }
    body += lines;
    bytes += size;
  }
  if (bytes > 0) yield body;
}

/** The client's bulk helper is not used: on a failure that it does not expect, it throws where nothing can catch it. */
async function request(client: Client, index: string, action: string, body: string): Promise<Record<string, Item>[]> {
  const { items } = await new Cluster(client).request<{ items?: Record<string, Item>[] }>(action, () =>
    client.bulk({ index, body: body as never }),
  );
  if (!Array.isArray(items)) throw backendError(action, 'the reply lists no items, so this may be another server');
  return items;
}

/**
 * Applies one operation to some ids, each with its JSON unless it is a `delete`. Each can be repeated safely, so what
 * fails for a passing reason is sent again. An id that `create` finds there already counts as done, and so
 * does one that no longer has its version: the result of both is `noop`.
 */
export async function sendBulk(
  client: Client,
  index: string,
  operation: Operation,
  sources: ReadonlyMap<string, string>,
  signal?: AbortSignal,
  versions?: readonly Version[],
): Promise<BulkOutcome> {
  const conditions =
    versions &&
    new Map(
      versions.map(({ _id, _seq_no, _primary_term }) => [_id, { if_seq_no: _seq_no, if_primary_term: _primary_term }]),
    );
  const action = `write to ${index}`;
  const outcome: BulkOutcome = { results: new Map() };
  const pending = new Set(sources.keys());
  let setback: NumenError | undefined;
  const record = (items: Record<string, Item>[]): void => {
    for (const { _id, status, result, error } of items.map((item) => item[operation])) {
      if (!error || ((operation === 'create' || conditions) && status === 409))
        outcome.results.set(_id, result ?? 'noop');
      else if (isTransient(status) || /node_(closed|disconnected|not_connected)/.test(explain(error))) {
        setback = backendError(action, explain(error));
        continue;
      } else outcome.failure ??= backendError(action, explain(error));
      pending.delete(_id);
    }
  };
  for await (const _ of pending.size > 0 ? tries(signal) : []) {
    const bodies = bodiesOf(operation, [...pending], sources, conditions);
    // The senders share the generator, so a failure that ends one loop leaves the others nothing more to send.
    const send = async (): Promise<void> => {
      for (const body of bodies) record(await request(client, index, action, body));
    };
    const senders = await Promise.allSettled(Array.from({ length: REQUESTS_AT_ONCE }, send));
    const failures = senders.flatMap((sender) =>
      sender.status === 'rejected' ? [failureOf(action, sender.reason)] : [],
    );
    const lasting = failures.find((failure) => !mayPass(failure));
    setback = lasting ?? failures[0] ?? setback;
    if (lasting || pending.size === 0) break;
  }
  if (pending.size > 0) outcome.failure ??= setback ?? backendError(action, 'its reply left some items out');
  return outcome;
}
