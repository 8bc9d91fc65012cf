import type { Bitmap } from '../../../engine/engine.js';
import { NumenError } from '../../../errors.js';
import { firstFailingNear } from '../../../platform/bisection.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { describe, fromValue } from '../../../schema/values.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import type { Matches } from '../../execute/matches.js';
import type { Bound } from '../../parse/where.js';
import type { HistogramFacet } from '../../request.js';
import type { SearchResult } from '../../results.js';
import type { Work } from '../../work.js';
import type { Collector } from '../collector.js';
import { type Extremes, extremesOf } from '../stats.js';
import { SummaryCollector } from '../summary.js';
import { Calendar, LENGTH_OF, withinDates } from './calendar.js';
import { countInRanges } from './range-counts.js';
import { type Tally, tallyOf } from './tally.js';

export const MAX_BUCKETS = 65_536;
const BUCKETS_PER_STEP = 64;

export interface Histogram {
  /** Where each bucket starts, and then where the last ends. */
  readonly edges: readonly number[];
  readonly counts: readonly number[];
}

export const rangesBetween = (edges: readonly number[]): Bound[][] =>
  edges.slice(1).map((end, at) => [
    { operator: 'gte', value: edges[at] },
    { operator: 'lt', value: end },
  ]);

/** Three times 0.1 must be 0.3, or that price would fall into the bucket before. */
const multipleOf = (width: number, count: number): number =>
  (Number.isInteger(width) ? count * width : Number((count * width).toPrecision(15))) + 0;

/** Each document has one value here, so the tally's ordinals ascend through the buckets. */
function* addTally({ dictionary }: DocValues, tally: Tally, edges: readonly number[], counts: number[]): Steps<void> {
  for (let at = 0, bucket = 0, filled = 1; at < tally.ordinals.length; filled++) {
    const value = dictionary.at(tally.ordinals[at]) as number;
    bucket = firstFailingNear(bucket, counts.length - 1, (one) => edges[one + 1] <= value);
    const end = dictionary.countBelow(edges[bucket + 1], false, tally.ordinals[at]);
    do counts[bucket] += tally.counts[at++];
    while (at < tally.ordinals.length && tally.ordinals[at] < end);
    if (filled % BUCKETS_PER_STEP === 0) yield;
  }
}

/** How many matches, or groups of them, have a value in each bucket from the first that has any to the last. */
export class HistogramCollector extends SummaryCollector<HistogramFacet> implements Collector<Histogram> {
  *collect(matches: Matches): Work<Histogram> {
    const documents = yield* this.documentsOf(matches);
    const edges = yield* this.edgesAround(yield* extremesOf(matches, documents, this.summary.field));
    return { edges, counts: edges.length > 0 ? yield* this.count(matches, documents, edges) : [] };
  }

  present({ edges, counts }: Histogram, result: SearchResult<unknown>): undefined {
    const valueAt = (at: number): number => (this.type === 'date' ? withinDates(edges[at]) : edges[at]);
    result.facets = this.addedTo(
      result.facets,
      counts.map((count, at) => ({ value: fromValue(this.type, valueAt(at)), count })),
    );
  }

  *edgesAround(extremes: Extremes): Steps<number[]> {
    const [least, greatest] = extremes as [number | undefined, number];
    if (least === undefined) return [];
    const { interval, timeZone } = this.summary;
    const isWidth = typeof interval === 'number';
    if ((greatest - least) / (isWidth ? interval : LENGTH_OF[interval]) > MAX_BUCKETS + 2) throw this.tooManyBuckets();
    const calendar = isWidth ? undefined : new Calendar(interval, timeZone);
    const width = interval as number;
    let count = Math.floor(least / width) + 1;
    for (let tries = 0; isWidth && tries < 2 && multipleOf(width, count) > least; tries++) count--;
    const edges = [calendar ? calendar.startOf(least) : multipleOf(width, count)];
    for (let last = edges[0]; last <= greatest; last = edges[edges.length - 1]) {
      const next = calendar ? calendar.nextStart(last) : multipleOf(width, ++count);
      if (!(next > last) || edges[0] > least)
        throw new NumenError(
          'INVALID_QUERY',
          `facets.${this.path}.interval is too small for values as great as ${last}`,
        );
      if (edges.push(next) > MAX_BUCKETS + 1) throw this.tooManyBuckets();
      if (edges.length % BUCKETS_PER_STEP === 0) yield;
    }
    return edges;
  }

  private tooManyBuckets(): NumenError {
    const interval = describe(this.summary.interval);
    const problem = `the interval ${interval} gives more than ${MAX_BUCKETS} buckets. Use a longer one, or narrow the range with where`;
    return new NumenError('LIMIT_EXCEEDED', `In facets.${this.path}, ${problem}`);
  }

  private *count(matches: Matches, documents: readonly Bitmap[], edges: readonly number[]): Steps<number[]> {
    const { snapshot } = matches;
    const { field } = this.summary;
    const sizes = matches.sizesOf(documents);
    const columns: DocValues[] = [];
    for (const [position, { records }] of snapshot.segments.entries())
      if (sizes[position] > 0) columns[position] = yield* records.values(field);
    if (this.distinct !== undefined || !columns.every(({ isSingleValued }) => isSingleValued))
      return yield* countInRanges(snapshot, field, documents, rangesBetween(edges), this.distinct);
    const counts = edges.slice(1).fill(0);
    for (const [position, values] of columns.entries()) {
      if (!values) continue;
      yield* addTally(
        values,
        yield* tallyOf(values, matches.listOf(documents, position, sizes[position])),
        edges,
        counts,
      );
      yield;
    }
    return counts;
  }
}
