// Maximal marginal relevance: each next hit is the one with the best balance of its score and its unlikeness to those before.
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Scored } from '../../engine/query.js';
import { decodeRow, sparseDot, sparseRowAt, type VectorSpace } from '../../engine/vectors.js';
import type { Steps } from '../../scheduling/pacing.js';
import { vectorReader } from '../../storage/segment-sections.js';
import type { Snapshot } from '../../storage/snapshot.js';

/** Hits are reordered within each run of this many, so pages of any size neither repeat a hit nor skip one. */
const POOL = 50;

/** How many of the best hits `diversified` needs, to give this many. */
export const poolFor = (count: number): number => Math.ceil(count / POOL) * POOL;

function denseDot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Of two vectors, by their positions in a list. */
type Cosine = (a: number, b: number) => number;

function cosinesAmong<Vector>(vectors: readonly Vector[], dot: (a: Vector, b: Vector) => number): Cosine {
  const lengths = vectors.map((vector) => Math.sqrt(dot(vector, vector)) || 1);
  return (a, b) => dot(vectors[a], vectors[b]) / (lengths[a] * lengths[b]);
}

export const denseCosines = (vectors: readonly Float32Array[]): Cosine => cosinesAmong(vectors, denseDot);

function cosinesOf({ views, settings }: Snapshot, hits: readonly Scored[]): Cosine {
  const space = settings.vectors as VectorSpace;
  const rows = hits.map(({ address }) => {
    const { segment } = views[Math.floor(address / SEGMENT_CAPACITY)];
    return vectorReader(segment)(address % SEGMENT_CAPACITY) as Uint8Array;
  });
  if (space.precision === 'sparse')
    return cosinesAmong(
      rows.map((row) => sparseRowAt(new Uint8Array(row))),
      sparseDot,
    );
  return denseCosines(rows.map((row) => decodeRow(space, row, new Float32Array(space.dimension))));
}

/** The positions of `count` items, in the order of their choice. The first item is the most relevant. */
export function* chooseDiverse(
  relevances: readonly number[],
  cosine: Cosine,
  diversity: number,
  count: number,
): Steps<number[]> {
  /** For each item that is left, its greatest cosine with a chosen one. */
  const likeness = new Map(relevances.map((_, at) => [at, Number.NEGATIVE_INFINITY]));
  const chosen: number[] = [];
  for (let next = 0; chosen.length < Math.min(count, relevances.length); ) {
    const latest = next;
    chosen.push(latest);
    likeness.delete(latest);
    let best = Number.NEGATIVE_INFINITY;
    for (const [at, known] of likeness) {
      const greatest = Math.max(known, cosine(at, latest));
      const balance = (1 - diversity) * relevances[at] - diversity * greatest;
      likeness.set(at, greatest);
      if (next === latest || balance > best) [next, best] = [at, balance];
    }
    yield;
  }
  return chosen;
}

/** The first `count` of some hits, best first, once they are reordered. Scores that are no cosines count as shares of the best. */
export function* diversified(
  snapshot: Snapshot,
  hits: readonly Scored[],
  { diversity, areCosines }: { diversity: number; areCosines: boolean },
  count: number,
): Steps<Scored[]> {
  const unit = areCosines ? 1 : Math.abs(hits[0]?.score) || 1;
  const reordered: Scored[] = [];
  for (let first = 0; first < Math.min(count, hits.length); first += POOL) {
    const pool = hits.slice(first, first + POOL);
    const relevances = pool.map(({ score }) => score / unit);
    for (const at of yield* chooseDiverse(relevances, cosinesOf(snapshot, pool), diversity, count - first))
      reordered.push(pool[at]);
  }
  return reordered;
}
