import type { Steps } from '../../../scheduling/pacing.js';
import { countBits } from '../../bitmap.js';
import type { Masks, Ranked, VectorQueries } from '../../engine.js';
import { SEGMENT_CAPACITY, Section } from '../../format.js';
import { sparseRowAt, type VectorSpace } from '../../vectors.js';
import { TopHits } from '../search/top-hits.js';
import type { SegmentReader } from '../segment/reader.js';
import { CodeSearch } from './code-search.js';
import { ExactScan } from './exact-scan.js';
import type { VectorScope } from './scope.js';
import { scanSparse } from './sparse-lists.js';

/** A search of codes stops when its hits stop changing, which says little unless it watches this many. */
const LEAST_WATCHED = 10;
/** About how many codes can be read in the time of one row. Under a mask that passes fewer, the rows are read instead. */
const CODES_PER_ROW = 64;

function prefersCodes({ segment, mask }: VectorScope, { effort }: VectorQueries): boolean {
  if (effort === 0 || segment.countOf(Section.clusters) === 0) return false;
  return !mask || countBits(mask) * CODES_PER_ROW > segment.documentCount;
}

/** For each query, the documents with the highest dot products. */
export function* findNearest(
  space: VectorSpace,
  segments: readonly SegmentReader[],
  masks: Masks,
  queries: VectorQueries,
): Steps<Ranked[]> {
  const { rows, limit, least, effort } = queries;
  const scopes = segments.map((segment, at) => ({ segment, mask: masks[at], firstAddress: at * SEGMENT_CAPACITY }));
  const coded = scopes.filter((scope) => space.approximate && prefersCodes(scope, queries));
  const tops = rows.map(
    () => new TopHits(coded.length > 0 ? Math.max(limit, LEAST_WATCHED) : limit, Math.fround(least)),
  );
  if (space.precision === 'sparse') {
    for (const [at, row] of rows.entries())
      for (const scope of scopes) yield* scanSparse(scope, sparseRowAt(row), tops[at]);
  } else {
    const scan = new ExactScan(space, rows, tops);
    for (const scope of scopes) if (!coded.includes(scope)) yield* scan.offerAll(scope);
  }
  if (coded.length > 0) {
    const search = new CodeSearch(space, coded, effort);
    for (const [at, row] of rows.entries()) yield* search.run(row, tops[at]);
  }
  return tops.map((top) => top.ranked().subarray(0, 2 * limit));
}
