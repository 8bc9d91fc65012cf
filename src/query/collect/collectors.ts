import type { Schema } from '../../schema/settings.js';
import type { SearchRequest } from '../request.js';
import type { Collector } from './collector.js';
import { CountCollector } from './count.js';
import { FacetCollector } from './facet.js';
import { RerankedHitsCollector } from './reranked-hits.js';
import { SortedHitsCollector } from './sorted-hits.js';
import { TopHitsCollector } from './top-hits.js';

function hitsCollectorOf(request: SearchRequest, schema: Schema): Collector {
  if (request.rerank) return new RerankedHitsCollector(request, schema, request.rerank);
  return request.sort.length > 0 ? new SortedHitsCollector(request, schema) : new TopHitsCollector(request, schema);
}

/** What a request asks for, in the order of the result's keys. */
export function collectorsOf(request: SearchRequest, schema: Schema): Collector[] {
  const collectors = [hitsCollectorOf(request, schema)];
  if (request.count) collectors.push(new CountCollector());
  for (const facet of request.facets ?? []) collectors.push(new FacetCollector(facet, request.filter, schema));
  return collectors;
}
