// A search is written once, as a generator that asks for engine work. These run it at once, or off the event loop.
import type { Bitmap, Masks, Matching, Ranked, Ranking, Searcher, VectorQueries } from '../engine/engine.js';
import { mustPause, pause } from '../scheduling/pacing.js';
import type { Records } from '../storage/records/records.js';
import { INLINE_COST, type RankRequest, type SearchQueue } from './execute/search-queue.js';

type MatchRequest = { readonly matching: Matching; readonly masks: Masks | null; readonly cost: number };
type ScanRequest = { readonly scan: VectorQueries; readonly masks: Masks | null; readonly cost: number };
type StoredRequest = { readonly records: Records; readonly document: number };
/** A promise is a caller's model at work, and a bare `yield` is a chance to pause. */
// biome-ignore lint/suspicious/noConfusingVoidType: `void` is what `Steps` yields, and a search delegates to those.
type Request = RankRequest | MatchRequest | ScanRequest | StoredRequest | Promise<unknown> | void;

// biome-ignore lint/suspicious/noExplicitAny: each request has its own type of answer, which the functions below give.
export type Work<Result> = Generator<Request, Result, any>;

export function* rank(ranking: Ranking, masks: Masks | null, cost: number): Work<Ranked> {
  return yield { ranking, masks, cost };
}

export function* match(matching: Matching, masks: Masks | null, cost: number): Work<Bitmap[]> {
  return yield { matching, masks, cost };
}

/** One list for each query. */
export function* nearest(scan: VectorQueries, masks: Masks | null, documentCount: number): Work<Ranked[]> {
  // Eight bytes of a vector cost about as much as one posting.
  return yield { scan, masks, cost: (documentCount * scan.rows.length) / 8 };
}

export function* readStored(records: Records, document: number): Work<string | undefined> {
  return yield { records, document };
}

export function* waitFor<Result>(promise: Promise<Result>): Work<Result> {
  // The search may pause, or be aborted, before it looks at the promise.
  promise.catch(() => undefined);
  return yield promise;
}

function answerNow(request: Request, searcher: Searcher): unknown {
  if (!request || request instanceof Promise) return request;
  if ('ranking' in request) return searcher.rankSync([request.ranking], request.masks)[0];
  if ('records' in request) return request.records.stored(request.document);
  return 'scan' in request
    ? searcher.nearestSync(request.scan, request.masks)
    : searcher.matchSync(request.matching, request.masks);
}

function answerSoon(
  request: Request,
  searcher: Searcher,
  queue: SearchQueue,
  signal: AbortSignal | undefined,
): unknown {
  if (!request || request instanceof Promise) return request;
  if ('ranking' in request) return queue.rank(request, searcher, signal);
  if ('records' in request) return request.records.storedSoon(request.document);
  if (request.cost < INLINE_COST) return answerNow(request, searcher);
  return 'scan' in request
    ? queue.run(() => searcher.nearest(request.scan, request.masks), signal)
    : queue.run(() => searcher.match(request.matching, request.masks), signal);
}

export function workNow<Result>(work: Work<Result>, searcher: Searcher): Result {
  let step = work.next();
  while (!step.done) step = work.next(answerNow(step.value, searcher));
  return step.value;
}

export async function workLater<Result>(
  work: Work<Result>,
  searcher: Searcher,
  queue: SearchQueue,
  signal: AbortSignal | undefined,
): Promise<Result> {
  for (let answer: unknown; ; ) {
    if (mustPause()) await pause();
    signal?.throwIfAborted();
    const step = work.next(answer);
    if (step.done) return step.value;
    answer = answerSoon(step.value, searcher, queue, signal);
    if (answer instanceof Promise) answer = await answer;
  }
}
