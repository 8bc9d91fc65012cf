import { NumenError } from '../../../errors.js';
import { ascending } from '../../../query/collect/sort/sort-order.js';
import type { SearchRequest, SortKey } from '../../../query/request.js';
import type { Hit } from '../../../query/results.js';
import type { Settings } from '../../../schema/settings.js';
import type { Value } from '../../../schema/values.js';
import { type Json, unsupported } from '../cluster.js';
import { filterQuery, noneOf } from '../filter-query.js';
import { CLUSTER_METRES } from '../geo-query.js';
import { filterField, fromClusterValue, readSource } from '../layout.js';
import type { ClusterHit, Collecting } from './collecting.js';

/** The default of `index.max_result_window`. */
const MAX_WINDOW = 10_000;

/** A sort key as the cluster takes it, and as its hits show it. */
interface ClusterKey {
  readonly json: Json;
  readonly descending: boolean;
  readonly isText?: boolean;
}

const keyBy = (field: string, descending: boolean, options?: Json): ClusterKey => ({
  json: { [field]: { order: descending ? 'desc' : 'asc', ...options } },
  descending,
});

const TIE_BREAKERS = [keyBy('_score', true), keyBy('written', false)];

function clusterKeyOf(key: SortKey, settings: Settings): ClusterKey {
  if (key.kind === 'locale') throw unsupported('Sorting by a locale');
  if (key.kind === 'score') return keyBy('_score', key.descending);
  const field = filterField(settings, key.field);
  if (key.kind === 'distance') return keyBy('_geo_distance', false, { [field]: key.from, unit: 'm', mode: 'min' });
  const isText = settings.filterable[key.field][1] === 'keyword';
  return { ...keyBy(field, key.descending, { missing: '_last' }), isText };
}

/** The cluster's own order, for joining the hits of two searches. */
function compareHits(keys: readonly ClusterKey[], a: ClusterHit, b: ClusterHit): number {
  for (const [at, { descending, isText }] of keys.entries()) {
    const [x, y] = [a.sort[at], b.sort[at]];
    if (x === y) continue;
    if (x === null || y === null) return x === null ? 1 : -1;
    const plain = (value: Value): Value => (isText ? fromClusterValue(value) : Number(value));
    return ascending(plain(x), plain(y)) * (descending ? -1 : 1);
  }
  return 0;
}

function hitOf({ _source, sort: values }: ClusterHit, sort: readonly SortKey[]): Hit<unknown> {
  const { id, document } = readSource(_source);
  const distance = Number(values[sort.findIndex(({ kind }) => kind === 'distance')]) / CLUSTER_METRES;
  return { id, score: values[sort.length] as number, document, ...(Number.isFinite(distance) && { distance }) };
}

export function collectingHits({ offset, limit, sort, distinct }: SearchRequest, settings: Settings): Collecting {
  const end = offset + limit;
  if (end > MAX_WINDOW) {
    const message = `On OpenSearch, offset plus limit is at most ${MAX_WINDOW}. documents() reads any number`;
    throw new NumenError('LIMIT_EXCEEDED', message);
  }
  const keys = [...sort.map((key) => clusterKeyOf(key, settings)), ...TIE_BREAKERS];
  const order = keys.map(({ json }) => json);
  const hitsOf = (hits: ClusterHit[]): Hit<unknown>[] => hits.map((hit) => hitOf(hit, sort));
  if (distinct === undefined || limit === 0)
    return { body: { from: offset, size: limit, sort: order }, read: ({ first }) => hitsOf(first.hits.hits) };

  // A cluster would collapse all the documents with no value into one, so those come from a search of their own.
  const hasNoValue = filterQuery({ kind: 'missing', field: distinct }, settings);
  const collapse = { field: filterField(settings, distinct) };
  return {
    body: { size: end, sort: order, post_filter: hasNoValue },
    secondBody: { size: end, sort: order, post_filter: noneOf([hasNoValue]), collapse },
    read({ first, second }) {
      const all = [...first.hits.hits, ...(second?.hits.hits ?? [])];
      return hitsOf(all.sort((a, b) => compareHits(keys, a, b)).slice(offset, end));
    },
  };
}
