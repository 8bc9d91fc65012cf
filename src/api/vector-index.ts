import type { Masks } from '../engine/engine.js';
import { joinRows, type VectorSpace } from '../engine/vectors.js';
import { NumenError } from '../errors.js';
import { searchTrace } from '../platform/tracing.js';
import type { EngineCalls } from '../query/execute/engine-calls.js';
import { masksFor } from '../query/execute/filter.js';
import type { Work } from '../query/work.js';
import { workLater } from '../query/work.js';
import { abortable } from '../scheduling/abort.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { checkVector } from '../schema/vector-values.js';
import { BaseIndex } from './base-index.js';
import type { Vector } from './embedding.js';
import { checkInteger, checkOptions, checkSignal } from './options/checks.js';
import type { Where } from './options/types.js';

/** Queries that meet the vectors together. More would not fit the cache. */
const QUERIES_PER_SCAN = 192;

/** An item of a vector index. It may also have the index's filterable fields. */
export interface VectorItem {
  /** It replaces any other with this id. */
  id: Id;
  /** Of the index's `dimension`. */
  vector: Vector;
  /** The values of filterable fields. */
  [field: string]: unknown;
}

/** Options of a search by vector. */
export interface VectorSearchOptions {
  /** The size of the page, 10 by default. */
  limit?: number;
  /** How many hits to pass over. */
  offset?: number;
  /** Only vectors that pass this are hits. */
  where?: Where;
  /** Stops the search. */
  signal?: AbortSignal;
}

/** The nearest items, best first. */
export interface VectorResult {
  /** Best first. The score is the cosine or the inner product. */
  hits: { id: Id; score: number }[];
}

/** Vectors that are searched by an exact scan, from `createVectorIndex` or `openVectorIndex`. */
export class VectorIndex extends BaseIndex<VectorItem> {
  /** Finds the items nearest to a vector. */
  async search(vector: Vector, options?: VectorSearchOptions): Promise<VectorResult> {
    return searchTrace.later(this.traceOf(vector, options), async () => (await this.#scan([vector], options))[0]);
  }

  /** The result of `search` for each vector, in order. Many queries share each pass over memory. */
  async searchMany(vectors: readonly Vector[], options?: VectorSearchOptions): Promise<VectorResult[]> {
    return searchTrace.later(this.traceOf(vectors, options), () => this.#scan(vectors, options));
  }

  async #scan(vectors: readonly Vector[], options: unknown): Promise<VectorResult[]> {
    const given = checkOptions(options, ['limit', 'offset', 'where', 'signal'], 'a search by vector');
    const offset = checkInteger(given.offset ?? 0, 'offset', 0);
    const end = offset + checkInteger(given.limit ?? 10, 'limit', 0);
    const signal = checkSignal(given.signal);
    if (!Array.isArray(vectors))
      throw new NumenError('INVALID_QUERY', `searchMany takes an array of vectors, not ${describe(vectors)}`);
    return abortable(signal, () =>
      this.withSnapshotLater((snapshot) => {
        const space = snapshot.settings.vectors as VectorSpace;
        const filtering = masksFor(given.where, snapshot);
        const queries = Array.from(vectors, (vector) =>
          checkVector(space, vector, (problem) => new NumenError('INVALID_QUERY', `A query ${problem}`)),
        );
        return workLater(searchVectors(this.engineCalls(snapshot, signal), queries, filtering, offset, end), signal);
      }),
    );
  }
}

function* searchVectors(
  engine: EngineCalls,
  queries: readonly Uint8Array[],
  filtering: Steps<Masks | null>,
  offset: number,
  end: number,
): Work<VectorResult[]> {
  const { snapshot } = engine;
  const masks = yield* filtering;
  const results: VectorResult[] = [];
  for (let first = 0; first < queries.length; first += QUERIES_PER_SCAN) {
    const rows = joinRows(queries.slice(first, first + QUERIES_PER_SCAN));
    const limit = Math.max(1, Math.min(end, snapshot.size));
    for (const ranked of yield* engine.nearest(rows, limit, masks)) {
      const hits = ranked.slice(offset, end).map(({ address, score }) => ({ id: snapshot.idAt(address), score }));
      results.push({ hits });
      yield;
    }
  }
  return results;
}
