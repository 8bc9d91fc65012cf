import type { Masks } from '../engine/engine.js';
import { fromRow, type VectorSpace } from '../engine/vectors.js';
import { NumenError } from '../errors.js';
import { searchTrace } from '../platform/tracing.js';
import { diversified, poolFor } from '../query/collect/diversity.js';
import type { EngineCalls } from '../query/execute/engine-calls.js';
import { masksFor } from '../query/execute/filter.js';
import type { Nearness } from '../query/request.js';
import type { Work } from '../query/work.js';
import { workLater } from '../query/work.js';
import { abortable } from '../scheduling/abort.js';
import { runPaced, type Steps } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import { asGiven, describe } from '../schema/values.js';
import { checkVector } from '../schema/vector-values.js';
import { BaseIndex } from './base-index.js';
import type { Vector } from './embedding.js';
import { checkInteger, checkOptions, checkSignal } from './options/checks.js';
import { checkDiversity, checkNearness, NEARNESS_OPTIONS } from './options/nearness.js';
import type { NearnessOptions, Where } from './options/types.js';
import { checkId } from './options/write-arguments.js';
import { asScope, type IndexScope } from './scopes.js';

const SEARCH_OPTIONS = ['limit', 'offset', 'where', 'signal', 'diversity', ...NEARNESS_OPTIONS];
/** Queries that meet the vectors together. More would not fit the cache. */
const QUERIES_PER_SCAN = 192;

/** An item of a vector index. It may also have the index's filterable fields, and nothing else. */
export interface VectorItem<Kind = Vector> {
  /** It replaces any other with this id. */
  id: Id;
  /** Of the index's `dimension`. */
  vector: Kind;
  /** The values of filterable fields. */
  [field: string]: unknown;
}

/** Options of a search by vector. */
export interface VectorSearchOptions extends NearnessOptions {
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
  /** Best first. The score is the cosine or the inner product, and under `minSimilarity` so is `similarity`. */
  hits: { id: Id; score: number; similarity?: number }[];
}

interface Request {
  readonly offset: number;
  readonly end: number;
  readonly nearness: Nearness;
  readonly diversity: number;
}

/** Vectors that are searched by their dot products, from `createVectorIndex` or `openVectorIndex`. */
export class VectorIndex<Kind = Vector> extends BaseIndex<VectorItem<Kind>> {
  /** A view in which only the items that pass exist, for reads and writes alike. It is cheap to make. */
  scope(where: Where): IndexScope<VectorIndex<Kind>> {
    return asScope(new VectorIndex<Kind>(this.open, this.narrowerScope(where)));
  }

  /** The item with this id, if there is one. Its vector is as the index keeps it: under `'cosine'`, of unit length. */
  async get(id: Id): Promise<VectorItem<Kind> | undefined> {
    return this.readWithin(checkId(id), async (state) => {
      const { vectors, filterable } = state.settings;
      const row = state.vectorOf(id);
      if (!row) return undefined;
      const vector = fromRow(vectors as VectorSpace, row) as Kind;
      const values = await runPaced(state.valuesOf(id, [...filterable.keys()]));
      const fields = filterable.flatMap(([path, type], at) =>
        values[at] === undefined ? [] : [[path, asGiven(type, values[at])]],
      );
      return { id, vector, ...Object.fromEntries(fields) };
    });
  }

  /** Finds the items nearest to a vector. */
  async search(vector: Kind, options?: VectorSearchOptions): Promise<VectorResult> {
    return searchTrace.later(this.traceOf(vector, options), async () => (await this.#scan([vector], options))[0]);
  }

  /** The result of `search` for each vector, in order. Many queries share each pass over memory. */
  async searchMany(vectors: readonly Kind[], options?: VectorSearchOptions): Promise<VectorResult[]> {
    return searchTrace.later(this.traceOf(vectors, options), () => this.#scan(vectors, options));
  }

  async #scan(vectors: readonly Kind[], options: unknown): Promise<VectorResult[]> {
    const given = checkOptions(options, SEARCH_OPTIONS, 'a search by vector');
    const offset = checkInteger(given.offset ?? 0, 'offset', 0);
    const end = offset + checkInteger(given.limit ?? 10, 'limit', 0);
    const signal = checkSignal(given.signal);
    if (!Array.isArray(vectors))
      throw new NumenError('INVALID_QUERY', `searchMany takes an array of vectors, not ${describe(vectors)}`);
    return abortable(signal, () =>
      this.withSnapshotLater((snapshot) => {
        const space = snapshot.settings.vectors as VectorSpace;
        const request = { offset, end, nearness: checkNearness(given, space.metric), diversity: checkDiversity(given) };
        const filtering = masksFor(given.where, snapshot);
        const queries = Array.from(vectors, (vector) =>
          checkVector(space, vector, (problem) => new NumenError('INVALID_QUERY', `A query ${problem}`)),
        );
        return workLater(searchVectors(this.engineCalls(snapshot, signal), queries, filtering, request), signal);
      }),
    );
  }
}

function* searchVectors(
  engine: EngineCalls,
  queries: readonly Uint8Array[],
  filtering: Steps<Masks | null>,
  { offset, end, nearness, diversity }: Request,
): Work<VectorResult[]> {
  const { snapshot } = engine;
  const masks = yield* filtering;
  const limit = Math.max(1, Math.min(diversity > 0 ? poolFor(end) : end, snapshot.size));
  const areCosines = snapshot.settings.vectors?.metric === 'cosine';
  const results: VectorResult[] = [];
  for (let first = 0; first < queries.length; first += QUERIES_PER_SCAN) {
    const rows = queries.slice(first, first + QUERIES_PER_SCAN);
    for (const best of yield* engine.nearest({ rows, limit, least: nearness.least, effort: nearness.effort }, masks)) {
      const ranked = diversity > 0 ? yield* diversified(snapshot, best, { diversity, areCosines }, end) : best;
      const hits: VectorResult['hits'] = ranked
        .slice(offset, end)
        .map(({ address, score }) => ({ id: snapshot.idAt(address), score }));
      if (nearness.least > Number.NEGATIVE_INFINITY) for (const hit of hits) hit.similarity = hit.score;
      results.push({ hits });
      yield;
    }
  }
  return results;
}
