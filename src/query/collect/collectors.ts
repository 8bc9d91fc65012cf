import type { Schema } from '../../schema/settings.js';
import type { SearchRequest } from '../request.js';
import type { Collector } from './collector.js';
import { CountCollector } from './count.js';
import { HistogramCollector } from './facets/histogram.js';
import { RangeFacetCollector } from './facets/range-facet.js';
import { ValueFacetCollector } from './facets/value-facet.js';
import { RerankedHitsCollector } from './reranked-hits.js';
import { StatsCollector } from './stats.js';
import { TopHitsCollector } from './top-hits.js';

/** What a request asks for, in the order of the result's keys. */
export function collectorsOf(request: SearchRequest, schema: Schema): Collector[] {
  const { rerank, count, distinct, facets = [], stats = [] } = request;
  const collectors: Collector[] = [
    rerank ? new RerankedHitsCollector(request, schema, rerank) : new TopHitsCollector(request, schema),
  ];
  if (count) collectors.push(new CountCollector(distinct));
  for (const facet of facets) {
    if ('ranges' in facet) collectors.push(new RangeFacetCollector(facet, request, schema));
    else if ('interval' in facet) collectors.push(new HistogramCollector(facet, request, schema));
    else collectors.push(new ValueFacetCollector(facet, request, schema));
  }
  for (const summary of stats) collectors.push(new StatsCollector(summary, request, schema));
  return collectors;
}
