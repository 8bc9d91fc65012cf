import type { Source } from '../learning/source.js';
import type { EngineCalls } from '../query/execute/engine-calls.js';
import { rerankerScores } from '../query/execute/reranker-scores.js';
import { SegmentExecutor } from '../query/execute/segment-executor.js';
import { Search } from '../query/search.js';
import { checkSearch } from './options/search-request.js';

/** An index as learning reads it, which is by plain searches. */
export function sourceOf(engine: EngineCalls, signal: AbortSignal | undefined): Source {
  const { snapshot } = engine;
  const request = checkSearch({ signal }, snapshot);
  const executor = new SegmentExecutor(engine, request);
  return {
    snapshot,
    fields: request.fields,
    *search(query, limit) {
      const matches = yield* executor.matchesOf(yield* new Search(executor, request).plan(query), undefined);
      return (yield* matches.best(limit)).map(({ address }) => address);
    },
    score: (reranker, query, addresses) => rerankerScores(engine, reranker, query, addresses, request),
  };
}
