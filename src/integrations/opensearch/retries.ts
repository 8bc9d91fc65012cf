import { setTimeout } from 'node:timers/promises';
import { NumenError } from '../../errors.js';
import { gatewayText, replyOf } from './cluster.js';

/** In milliseconds, before each retry. Together they outlast the election of a new cluster manager. */
const DELAYS = [100, 200, 500, 1000, 2000, 4000, 8000, 15_000];
const UNREACHABLE = ['ConnectionError', 'TimeoutError', 'NoLivingConnectionsError'];

/** The cluster is busy, or is moving a shard. */
export const isTransient = (status: number): boolean => [429, 502, 503, 504].includes(status);

/** Amazon's service may say that it is busy with a 403, which only its text tells from a denial. */
export function isThrottled(error: unknown): boolean {
  return replyOf(error).statusCode === 403 && /request throttled/i.test(gatewayText(error) ?? '');
}

export function mayPass(error: unknown): boolean {
  const name = error instanceof NumenError ? (error.cause as Error | undefined)?.name : undefined;
  return isTransient(replyOf(error).statusCode ?? 0) || isThrottled(error) || UNREACHABLE.includes(name ?? '');
}

/** Yields once for each try, after its delay. */
export async function* tries(signal?: AbortSignal): AsyncGenerator<void> {
  signal?.throwIfAborted();
  yield;
  for (const delay of DELAYS) {
    await setTimeout(delay, undefined, { signal }).catch(() => signal?.throwIfAborted());
    yield;
  }
}

export async function retrying<Result>(request: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  let failure: unknown;
  for await (const _ of tries(signal)) {
    try {
      return await request();
    } catch (error) {
      failure = error;
      if (!mayPass(error)) break;
    }
  }
  throw failure;
}
