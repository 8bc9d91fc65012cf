// Totals, facets and stats, as aggregations.
import { NumenError } from '../../../errors.js';
import type { CountCollector } from '../../../query/collect/count.js';
import type { Histogram, HistogramCollector } from '../../../query/collect/facets/histogram.js';
import type { ValueCount } from '../../../query/collect/facets/most-frequent.js';
import type { RangeFacetCollector } from '../../../query/collect/facets/range-facet.js';
import type { ValueFacetCollector } from '../../../query/collect/facets/value-facet.js';
import { WordStart } from '../../../query/collect/facets/word-start.js';
import { ascending } from '../../../query/collect/sort/sort-order.js';
import type { Extremes, StatsCollector } from '../../../query/collect/stats.js';
import { runPaced } from '../../../scheduling/pacing.js';
import type { Settings } from '../../../schema/settings.js';
import type { Value } from '../../../schema/values.js';
import type { Json } from '../cluster.js';
import { filterQuery } from '../filter-query.js';
import { filterField, fromClusterValue } from '../layout.js';
import type { Collecting } from './collecting.js';
import { countingGroups, groupCountsIn, groupTotalIn } from './group-counts.js';

/** Counts are exact only if each shard reports all of its values. */
const MAX_FACET_VALUES = 100_000;
/** Under the default of `search.max_buckets`. */
const MAX_FACET_LIMIT = 65_535;

interface Terms {
  doc_count_error_upper_bound: number;
  sum_other_doc_count: number;
  buckets: { key: Value; doc_count: number }[];
}

export function collectingCount({ distinct }: CountCollector, settings: Settings): Collecting {
  if (distinct === undefined) return { body: { track_total_hits: true }, read: ({ first }) => first.hits.total?.value };
  const aggregation = countingGroups(filterField(settings, distinct));
  return { aggregation, read: ({ aggregated }) => groupTotalIn(aggregated) };
}

function exactCountsIn(terms: Terms, wanted: number, path: string): ValueCount[] {
  if (terms.doc_count_error_upper_bound === 0 && (wanted <= MAX_FACET_LIMIT || terms.sum_other_doc_count === 0))
    return terms.buckets.map(({ key, doc_count }) => [key, doc_count]);
  throw new NumenError('LIMIT_EXCEEDED', `The matches have too many values of ${path} for OpenSearch to count exactly`);
}

export function collectingValues(collector: ValueFacetCollector, settings: Settings): Collecting {
  const { summary, ownScope, distinct } = collector;
  const field = filterField(settings, summary.field);
  // A cluster does not fold keywords, so `startsWith` chooses among all the values here.
  const start = summary.startsWith === undefined ? undefined : new WordStart(summary.startsWith);
  const wanted = start ? Number.POSITIVE_INFINITY : summary.limit;
  const terms = { field, size: Math.min(wanted, MAX_FACET_LIMIT), shard_size: MAX_FACET_VALUES };
  return {
    aggregation: distinct === undefined ? { terms } : countingGroups(filterField(settings, distinct), field),
    ownScope,
    read({ aggregated }): ValueCount[] {
      const counts =
        distinct === undefined
          ? exactCountsIn(aggregated as Terms, wanted, settings.filterable[summary.field][0])
          : groupCountsIn(aggregated);
      return counts
        .map(([value, count]): ValueCount => [fromClusterValue(value), count])
        .filter(([value]) => start?.isIn(value as string) ?? true)
        .sort((a, b) => b[1] - a[1] || ascending(a[0], b[0]))
        .slice(0, summary.limit);
    },
  };
}

/** For each bucket of a reply, its documents or their groups. */
function countsIn(aggregated: unknown): number[] {
  const { buckets } = aggregated as { buckets: { doc_count: number; groups?: unknown }[] };
  return buckets.map(({ doc_count, groups }) => (groups && doc_count > 0 ? groupTotalIn(groups) : doc_count));
}

const byGroups = (distinct: number | undefined, settings: Settings): Json =>
  distinct === undefined ? {} : { groups: countingGroups(filterField(settings, distinct)) };

export function collectingRanges({ summary, ownScope, distinct }: RangeFacetCollector, settings: Settings): Collecting {
  const filters = summary.ranges.map(({ bounds }) =>
    filterQuery({ kind: 'range', field: summary.field, bounds }, settings),
  );
  return {
    aggregation: { filters: { filters }, aggs: byGroups(distinct, settings) },
    ownScope,
    read: ({ aggregated }) => countsIn(aggregated),
  };
}

function extremesIn(aggregated: unknown): Extremes {
  const { min, max } = aggregated as Record<'min' | 'max', number | null>;
  return [min ?? undefined, max ?? undefined];
}

/** The buckets are worked out here, between the extremes, so that they are those of an embedded index. */
export function collectingHistogram(collector: HistogramCollector, settings: Settings): Collecting {
  const field = filterField(settings, collector.summary.field);
  return {
    aggregation: { stats: { field } },
    ownScope: collector.ownScope,
    async read({ aggregated, search }): Promise<Histogram> {
      const edges = await runPaced(collector.edgesAround(extremesIn(aggregated)));
      if (edges.length === 0) return { edges, counts: [] };
      const ranges = edges.slice(1).map((to, at) => ({ from: edges[at], to: Number.isFinite(to) ? to : undefined }));
      const buckets = { range: { field, ranges }, aggs: byGroups(collector.distinct, settings) };
      return { edges, counts: countsIn((await search({ aggs: { buckets } })).aggregations.buckets) };
    },
  };
}

export function collectingStats({ summary, ownScope }: StatsCollector, settings: Settings): Collecting {
  return {
    aggregation: { stats: { field: filterField(settings, summary.field) } },
    ownScope,
    read: ({ aggregated }) => extremesIn(aggregated),
  };
}
