import { logCount } from '../../../analysis/grams.js';
import { hasBit } from '../../bitmap.js';
import type { PaperQuery } from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import { decoded } from '../segment/postings.js';
import type { SegmentScope } from './scope.js';
import type { TopHits } from './top-hits.js';

/** Above the logarithm of any 32-bit count. */
const LARGEST_VALUE = 22.2;

const sums = new Int32Array(SEGMENT_CAPACITY);
const totals = new Float32Array(SEGMENT_CAPACITY);

/** Products are summed as integers, which no order of addition can change. This many make 1, with no overflow. */
function unitsFor({ weights }: PaperQuery): number {
  let largest = 0;
  for (const weight of weights) largest += weight * LARGEST_VALUE;
  return (2 ** 31 - 1 - weights.length) / largest;
}

function sumField({ segment }: SegmentScope, query: PaperQuery, field: number, units: number): void {
  sums.fill(0, 0, segment.documentCount);
  for (let i = 0; i < query.features.length; i++) {
    for (const postings = segment.featurePostings(query.features[i]); postings?.next(); ) {
      if (postings.field !== field) continue;
      const value = Math.max(1, Math.floor(query.weights[i] * logCount(postings.count) * units + 0.5)) | 0;
      for (let at = 0, size = postings.decode(); at < size; at++) sums[decoded[at]] += value;
    }
  }
}

/** The dot product of the query with every document of a segment. */
export function rankPaper(scope: SegmentScope, query: PaperQuery, top: TopHits): void {
  const { segment, mask } = scope;
  const { documentCount } = segment;
  const units = unitsFor(query);
  totals.fill(0, 0, documentCount);
  for (const { field, weight } of scope.fields) {
    const scales = segment.scalesOf(field);
    if (!scales) continue;
    sumField(scope, query, field, units);
    const factor = Math.fround(weight / units);
    for (let document = 0; document < documentCount; document++) {
      totals[document] += Math.fround(Math.fround(Math.fround(sums[document]) * scales[document]) * factor);
    }
  }
  if (scope.factors)
    for (let document = 0; document < documentCount; document++) totals[document] *= scope.factors[document];
  for (let document = 0, threshold = top.threshold; document < documentCount; document++) {
    if (totals[document] < threshold || (mask && !hasBit(mask, document))) continue;
    top.offer(scope.position * SEGMENT_CAPACITY + document, totals[document]);
    threshold = top.threshold;
  }
}
