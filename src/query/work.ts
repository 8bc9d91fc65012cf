// A search is written once, as a generator that asks for engine work. These run it at once, or off the event loop.
import type { Bitmap, Masks, Matching, Ranked, Ranking, Searcher, VectorQueries } from '../engine/engine.js';
import { Pacer } from '../engine/pacing.js';
import { INLINE_COST, type RankQueue, type RankRequest } from './rank-queue.js';

type MatchRequest = { readonly matching: Matching; readonly masks: Masks | null; readonly cost: number };
type ScanRequest = { readonly scan: VectorQueries; readonly masks: Masks | null; readonly cost: number };
/** A promise is a caller's model at work, and undefined is a chance to pause. */
type Request = RankRequest | MatchRequest | ScanRequest | Promise<unknown> | undefined;

export type Work<Result> = Generator<Request, Result, unknown>;

export function* rank(ranking: Ranking, masks: Masks | null, cost: number): Work<Ranked> {
  return (yield { ranking, masks, cost }) as Ranked;
}

export function* match(matching: Matching, masks: Masks | null, cost: number): Work<Bitmap[]> {
  return (yield { matching, masks, cost }) as Bitmap[];
}

export function* nearest(scan: VectorQueries, masks: Masks | null, cost: number): Work<Ranked> {
  return ((yield { scan, masks, cost }) as Ranked[])[0];
}

export function* waitFor<Result>(promise: Promise<Result>): Work<Result> {
  // The search may pause, or be aborted, before it looks at the promise.
  promise.catch(() => undefined);
  return (yield promise) as Result;
}

function answerNow(request: Request, searcher: Searcher): unknown {
  if (!request || request instanceof Promise) return request;
  if ('ranking' in request) return searcher.rankSync([request.ranking], request.masks)[0];
  return 'scan' in request
    ? searcher.nearestSync(request.scan, request.masks)
    : searcher.matchSync(request.matching, request.masks);
}

function answerSoon(request: Request, searcher: Searcher, queue: RankQueue): unknown {
  if (!request || request instanceof Promise) return request;
  if ('ranking' in request) return queue.rank(request, searcher);
  if (request.cost < INLINE_COST) return answerNow(request, searcher);
  return 'scan' in request
    ? searcher.nearest(request.scan, request.masks, 1)
    : searcher.match(request.matching, request.masks);
}

export function workNow<Result>(work: Work<Result>, searcher: Searcher): Result {
  let step = work.next();
  while (!step.done) step = work.next(answerNow(step.value, searcher));
  return step.value;
}

/** Shared by all searches, so that a loop of quick ones cannot starve the event loop. */
const pacer = new Pacer();

export async function workLater<Result>(
  work: Work<Result>,
  searcher: Searcher,
  queue: RankQueue,
  signal: AbortSignal | undefined,
): Promise<Result> {
  let step = work.next();
  while (!step.done) {
    if (pacer.due) await pacer.pause();
    const pending = answerSoon(step.value, searcher, queue);
    const answer = pending instanceof Promise ? await pending : pending;
    signal?.throwIfAborted();
    step = work.next(answer);
  }
  return step.value;
}
