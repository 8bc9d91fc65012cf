// A cluster collects on its shards. For each collector, this says what to ask of it, and how to read the reply.

import { invalidOption, NumenError } from '../../errors.js';
import type { Collector } from '../../query/collect/collector.js';
import { CountCollector } from '../../query/collect/count.js';
import { FacetCollector } from '../../query/collect/facet.js';
import type { ValueCount } from '../../query/collect/most-frequent.js';
import { SortedHitsCollector } from '../../query/collect/sorted-hits.js';
import { TopHitsCollector } from '../../query/collect/top-hits.js';
import type { SearchRequest } from '../../query/request.js';
import type { Settings } from '../../schema/settings.js';
import type { Value } from '../../schema/values.js';
import type { Json, SearchReply } from './cluster.js';
import type { Source } from './layout.js';
import { filterField, fromClusterValue, readSource } from './layout.js';

/** The default of `index.max_result_window`. */
const MAX_WINDOW = 10_000;
/** Counts are exact only if each shard reports all of its values. */
const MAX_FACET_VALUES = 100_000;
/** Under the default of `search.max_buckets`. */
const MAX_FACET_LIMIT = 65_535;

interface Buckets {
  doc_count_error_upper_bound: number;
  sum_other_doc_count: number;
  buckets: { key: Value; doc_count: number }[];
}

export type Reply = SearchReply<{ _source: Source; sort: number[] }, Record<string, Buckets>>;

export interface Collecting {
  /** Keys for the body of the search. */
  readonly body?: Json;
  readonly aggregations?: Json;
  /** If it is set, this needs a search of its own, under that filter. */
  readonly ownScope?: FacetCollector['ownScope'];
  /** Gives what the collector's own `collect` would. */
  read(reply: Reply): unknown;
}

function collectingHits({ offset, limit, sort }: SearchRequest, settings: Settings): Collecting {
  if (offset + limit > MAX_WINDOW) {
    const message = `On OpenSearch, offset plus limit is at most ${MAX_WINDOW}. documents() reads any number`;
    throw new NumenError('LIMIT_EXCEEDED', message);
  }
  const keys = sort.map(({ field, descending }) => ({
    [filterField(settings, field)]: { order: descending ? 'desc' : 'asc', missing: '_last' },
  }));
  return {
    body: { from: offset, size: limit, sort: [...keys, '_score', 'written'] },
    read: ({ hits }) => hits.hits.map((hit) => ({ ...readSource(hit._source), score: hit.sort[keys.length] })),
  };
}

function collectingFacet({ facet: { field, limit }, ownScope }: FacetCollector, settings: Settings): Collecting {
  const terms = {
    field: filterField(settings, field),
    size: Math.min(limit, MAX_FACET_LIMIT),
    shard_size: MAX_FACET_VALUES,
  };
  function read({ aggregations }: Reply): ValueCount[] {
    const counted = aggregations[field];
    if (counted.doc_count_error_upper_bound !== 0 || (limit > MAX_FACET_LIMIT && counted.sum_other_doc_count > 0)) {
      const message = `The matches have too many values of ${settings.filterable[field][0]} for OpenSearch to count exactly`;
      throw new NumenError('LIMIT_EXCEEDED', message);
    }
    return counted.buckets.map(({ key, doc_count }) => [fromClusterValue(key), doc_count]);
  }
  return { aggregations: { [field]: { terms } }, ownScope, read };
}

/** By exact class, since one that extends another collects something else. */
export function collectingOf(collector: Collector, settings: Settings): Collecting {
  switch (collector.constructor) {
    case TopHitsCollector:
    case SortedHitsCollector:
      return collectingHits((collector as TopHitsCollector).request, settings);
    case CountCollector:
      return { body: { track_total_hits: true }, read: ({ hits }) => hits.total?.value };
    case FacetCollector:
      return collectingFacet(collector as FacetCollector, settings);
    default:
      throw invalidOption('An option of this search is not supported on OpenSearch');
  }
}
