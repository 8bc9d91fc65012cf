import { invalidOption } from '../../../errors.js';
import type { Collector } from '../../../query/collect/collector.js';
import { CountCollector } from '../../../query/collect/count.js';
import { HistogramCollector } from '../../../query/collect/facets/histogram.js';
import { RangeFacetCollector } from '../../../query/collect/facets/range-facet.js';
import { ValueFacetCollector } from '../../../query/collect/facets/value-facet.js';
import { StatsCollector } from '../../../query/collect/stats.js';
import { TopHitsCollector } from '../../../query/collect/top-hits.js';
import type { Settings } from '../../../schema/settings.js';
import type { Collecting } from './collecting.js';
import { collectingHits } from './hits.js';
import {
  collectingCount,
  collectingHistogram,
  collectingRanges,
  collectingStats,
  collectingValues,
} from './summaries.js';

/** By exact class, since one that extends another collects something else. */
export function collectingOf(collector: Collector, settings: Settings): Collecting {
  switch (collector.constructor) {
    case TopHitsCollector:
      return collectingHits((collector as TopHitsCollector).request, settings);
    case CountCollector:
      return collectingCount(collector as CountCollector, settings);
    case ValueFacetCollector:
      return collectingValues(collector as ValueFacetCollector, settings);
    case RangeFacetCollector:
      return collectingRanges(collector as RangeFacetCollector, settings);
    case HistogramCollector:
      return collectingHistogram(collector as HistogramCollector, settings);
    case StatsCollector:
      return collectingStats(collector as StatsCollector, settings);
    default:
      throw invalidOption('An option of this search is not supported on OpenSearch');
  }
}
