import { SEGMENT_CAPACITY } from '../engine/format.js';
import { joinRows, rowBytes, type VectorSpace } from '../engine/vectors.js';
import { NumenError } from '../errors.js';
import { masksFor } from '../query/filter.js';
import { scoredOf } from '../query/sort.js';
import { describe } from '../query/values.js';
import type { Id } from '../storage/settings.js';
import { checkInteger, checkOptions, checkSignal } from './checks.js';
import { checkVector, type Vector } from './embedding.js';
import { Holdings } from './holdings.js';
import type { Home } from './home.js';
import type { Where } from './options.js';

/** Queries that meet the vectors together. More would not fit the cache. */
const QUERIES_PER_SCAN = 192;
/** Comparing fewer bytes than this is done sooner than it could be handed to another thread. */
const INLINE_BYTES = 2 ** 20;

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
export class VectorIndex extends Holdings<VectorItem> {
  readonly #threads: number;

  /** @internal */
  constructor(home: Home, threads: number) {
    super(home);
    this.#threads = threads;
  }

  /** Finds the items nearest to a vector. */
  async search(vector: Vector, options?: VectorSearchOptions): Promise<VectorResult> {
    return (await this.searchMany([vector], options))[0];
  }

  /** The result of `search` for each vector, in order. Many queries share each pass over memory. */
  async searchMany(vectors: readonly Vector[], options?: VectorSearchOptions): Promise<VectorResult[]> {
    const given = checkOptions(options, ['limit', 'offset', 'where', 'signal'], 'a search by vector');
    const offset = checkInteger(given.offset ?? 0, 'offset', 0);
    const end = offset + checkInteger(given.limit ?? 10, 'limit', 0);
    const signal = checkSignal(given.signal);
    if (!Array.isArray(vectors))
      throw new NumenError('INVALID_QUERY', `searchMany takes an array of vectors, not ${describe(vectors)}`);
    return this.withSnapshotLater(async (snapshot) => {
      const space = snapshot.settings.vectors as VectorSpace;
      const masks = masksFor(given.where, snapshot);
      const queries = Array.from(vectors, (vector) =>
        checkVector(space, vector, (problem) => new NumenError('INVALID_QUERY', `A query ${problem}`)),
      );
      const results: VectorResult[] = [];
      signal?.throwIfAborted();
      for (let first = 0; first < queries.length; first += QUERIES_PER_SCAN) {
        const rows = joinRows(queries.slice(first, first + QUERIES_PER_SCAN));
        const scan = { space, rows, limit: Math.max(1, Math.min(end, snapshot.size)) };
        const isSmall = queries.length * rowBytes(space) * snapshot.size < INLINE_BYTES;
        const ranked = isSmall
          ? snapshot.searcher.nearestSync(scan, masks)
          : await snapshot.searcher.nearest(scan, masks, this.#threads);
        signal?.throwIfAborted();
        for (const page of ranked.map((all) => scoredOf(all).slice(offset, end))) {
          results.push({
            hits: page.map(({ address, score }) => ({
              id: snapshot.recordsAt(address).id(address % SEGMENT_CAPACITY),
              score,
            })),
          });
        }
      }
      return results;
    });
  }
}
