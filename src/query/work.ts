// A search is written once, as a generator that asks for engine work. These run it at once, or off the event loop.
import type { Bitmap, Masks, Matching, Ranked, Ranking, Searcher } from '../engine/engine.js';
import { Pacer } from '../engine/pacing.js';

/** Less work than this, in column entries, is done sooner than it could be handed to another thread. */
const INLINE_COST = 100_000;

type RankRequest = { readonly ranking: Ranking; readonly masks: Masks | null; readonly cost: number };
type MatchRequest = { readonly matching: Matching; readonly masks: Masks | null; readonly cost: number };
/** Undefined is a chance to pause. */
type Request = RankRequest | MatchRequest | undefined;

export type Work<Result> = Generator<Request, Result, unknown>;

export function* rank(ranking: Ranking, masks: Masks | null, cost: number): Work<Ranked> {
  return (yield { ranking, masks, cost }) as Ranked;
}

export function* match(matching: Matching, masks: Masks | null, cost: number): Work<Bitmap[]> {
  return (yield { matching, masks, cost }) as Bitmap[];
}

function answerNow(request: Request, searcher: Searcher): unknown {
  if (!request) return undefined;
  return 'ranking' in request
    ? searcher.rankSync([request.ranking], request.masks)[0]
    : searcher.matchSync(request.matching, request.masks);
}

async function answerLater(request: RankRequest | MatchRequest, searcher: Searcher): Promise<unknown> {
  return 'ranking' in request
    ? (await searcher.rank([request.ranking], request.masks, 1))[0]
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
  signal: AbortSignal | undefined,
): Promise<Result> {
  let step = work.next();
  while (!step.done) {
    const request = step.value;
    if (pacer.due) await pacer.pause();
    const answer =
      request && request.cost >= INLINE_COST ? await answerLater(request, searcher) : answerNow(request, searcher);
    signal?.throwIfAborted();
    step = work.next(answer);
  }
  return step.value;
}

/** Runs searches side by side, so that all the rankings under the same masks cross to the engine in one call. */
export async function workTogether<Result>(
  works: Work<Result>[],
  searcher: Searcher,
  threads: number,
): Promise<Result[]> {
  const steps: IteratorResult<Request, Result>[] = [];
  const advance = (i: number, answer?: unknown): void => {
    steps[i] = works[i].next(answer);
  };
  for (let i = 0; i < works.length; i++) {
    advance(i);
    if (pacer.due) await pacer.pause();
  }
  while (steps.some((step) => !step.done)) {
    const batches = new Map<Masks | null, number[]>();
    for (const [i, step] of steps.entries()) {
      if (step.done) continue;
      if (step.value && 'ranking' in step.value) {
        if (!batches.get(step.value.masks)?.push(i)) batches.set(step.value.masks, [i]);
      } else advance(i, step.value && (await answerLater(step.value, searcher)));
      if (pacer.due) await pacer.pause();
    }
    for (const [masks, batch] of batches) {
      const rankings = batch.map((i) => (steps[i].value as RankRequest).ranking);
      for (const [at, ranked] of (await searcher.rank(rankings, masks, threads)).entries()) {
        advance(batch[at], ranked);
        if (pacer.due) await pacer.pause();
      }
    }
  }
  return steps.map((step) => step.value as Result);
}
