import { logCount } from '../../../analysis/grams.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps } from '../../../scheduling/steps.js';
import { hasBit } from '../../bitmap.js';
import { factorOf } from '../../factors.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import type { PaperQuery } from '../../query.js';
import { decoded } from '../segment/postings.js';
import type { SegmentScope } from './scope.js';
import type { Scratch } from './scratch.js';
import type { TopHits } from './top-hits.js';

/** Above the logarithm of any 32-bit count. */
const LARGEST_VALUE = 22.2;
const FEATURES_PER_STEP = 64;

/** Products are summed as integers, which no order of addition can change. This many make 1, with no overflow. */
function unitsFor({ weights }: PaperQuery): number {
  let largest = 0;
  for (const weight of weights) largest += weight * LARGEST_VALUE;
  return (2 ** 31 - 1 - weights.length) / largest;
}

function sumField(
  { segment }: SegmentScope,
  query: PaperQuery,
  field: number,
  units: number,
  sums: Int32Array,
): Steps<void> {
  sums.fill(0, 0, segment.documentCount);
  return inSteps(0, query.features.length, FEATURES_PER_STEP, (from, to) => {
    for (let i = from; i < to; i++) {
      for (const postings = segment.featurePostings(query.features[i]); postings?.next(); ) {
        if (postings.field !== field) continue;
        const value = Math.max(1, Math.floor(query.weights[i] * logCount(postings.count) * units + 0.5)) | 0;
        for (let at = 0, size = postings.decode(); at < size; at++) sums[decoded[at]] += value;
      }
    }
  });
}

function addField(totals: Float32Array, sums: Int32Array, scales: Float32Array, factor: number, count: number): void {
  for (let document = 0; document < count; document++)
    totals[document] += Math.fround(Math.fround(Math.fround(sums[document]) * scales[document]) * factor);
}

/** The dot product of the query with every document of a segment. */
export function* rankPaper(scope: SegmentScope, query: PaperQuery, top: TopHits, scratch: Scratch): Steps<void> {
  const { segment } = scope;
  const units = unitsFor(query);
  const totals = scratch.values.fill(0, 0, segment.documentCount);
  scratch.nextTag = 0;
  for (const { field, weight } of scope.fields.list) {
    const scales = segment.scalesOf(field);
    if (!scales) continue;
    yield* sumField(scope, query, field, units, scratch.cells);
    addField(totals, scratch.cells, scales, Math.fround(weight / units), segment.documentCount);
  }
  offerAll(scope, totals, top);
}

function offerAll(scope: SegmentScope, totals: Float32Array, top: TopHits): void {
  const { mask } = scope;
  const { documentCount } = scope.segment;
  if (scope.factors)
    for (let document = 0; document < documentCount; document++)
      totals[document] *= factorOf(scope.factors, scope.position, document);
  for (let document = 0, threshold = top.threshold; document < documentCount; document++) {
    if (totals[document] < threshold || (mask && !hasBit(mask, document))) continue;
    top.offer(scope.position * SEGMENT_CAPACITY + document, totals[document]);
    threshold = top.threshold;
  }
}
