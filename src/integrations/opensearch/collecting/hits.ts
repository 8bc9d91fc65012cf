import { NumenError } from '../../../errors.js';
import { type Page, pageOf } from '../../../query/collect/page.js';
import { ascending } from '../../../query/collect/sort/sort-order.js';
import type { SearchRequest, SortKey } from '../../../query/request.js';
import type { Hit } from '../../../query/results.js';
import { perform, type Work, workNow } from '../../../query/work.js';
import type { Settings } from '../../../schema/settings.js';
import type { Value } from '../../../schema/values.js';
import { type Json, unsupported } from '../cluster.js';
import { filterQuery, noneOf } from '../filter-query.js';
import { CLUSTER_METRES } from '../geo-query.js';
import { filterField, fromClusterValue, readSource } from '../layout.js';
import type { ClusterHit, Collecting } from './collecting.js';

/** The default of `index.max_result_window`. */
const MAX_WINDOW = 10_000;
/** The default of `index.max_inner_result_window`. */
const MAX_GROUP_HITS = 100;

const known = <Result>(result: Result): Work<Result> => perform({ now: () => result, soon: () => result });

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

const keysOf = (sort: readonly SortKey[], settings: Settings): ClusterKey[] => [
  ...sort.map((key) => clusterKeyOf(key, settings)),
  ...TIE_BREAKERS,
];

export const clusterSortOf = (sort: readonly SortKey[], settings: Settings): Json[] =>
  keysOf(sort, settings).map(({ json }) => json);

function requireInWindow(size: number): number {
  if (size <= MAX_WINDOW) return size;
  const message = `On OpenSearch, offset plus limit is at most ${MAX_WINDOW}. A cursor or documents() reads any number`;
  throw new NumenError('LIMIT_EXCEEDED', message);
}

/** A cluster would collapse all the documents with no value into one, so those come from a search of their own. */
function collectingGroups(
  { offset, limit, sort, groupLimit }: SearchRequest,
  distinct: number,
  settings: Settings,
): Collecting {
  if ((groupLimit ?? 0) > MAX_GROUP_HITS)
    throw new NumenError('LIMIT_EXCEEDED', `On OpenSearch, distinct.limit is at most ${MAX_GROUP_HITS}`);
  const [size, order] = [requireInWindow(offset + limit), clusterSortOf(sort, settings)];
  const hasNoValue = filterQuery({ kind: 'missing', field: distinct }, settings);
  const collapse = {
    field: filterField(settings, distinct),
    inner_hits: groupLimit === undefined ? undefined : { name: 'group', size: groupLimit, sort: order },
  };
  const withGroup = (found: ClusterHit): Hit<unknown> => {
    const { total = { value: 1 }, hits = [found] } = found.inner_hits?.group.hits ?? {};
    const group = groupLimit !== undefined && {
      group: { total: total.value, hits: hits.map((one) => hitOf(one, sort)) },
    };
    return { ...hitOf(found, sort), ...group };
  };
  return {
    body: { size, sort: order, post_filter: hasNoValue },
    secondBody: { size, sort: order, post_filter: noneOf([hasNoValue]), collapse },
    read({ first, second }): Page {
      const keys = keysOf(sort, settings);
      const all = [...first.hits.hits, ...(second?.hits.hits ?? [])];
      return {
        hits: all
          .sort((a, b) => compareHits(keys, a, b))
          .slice(offset, size)
          .map(withGroup),
      };
    },
  };
}

/** The pinned documents are among the matches of the query, and a second search finds them wherever they rank. */
function collectingPage(request: SearchRequest, settings: Settings): Collecting {
  const { offset, limit, sort, pins, paging } = request;
  const order = clusterSortOf(sort, settings);
  const last = paging?.after?.last;
  const size = requireInWindow(offset + limit + pins.length + Number(paging !== undefined));
  const rankOf = ({ _source }: ClusterHit): number => pins.indexOf(JSON.parse(_source.id));
  const pinning = { size: pins.length, sort: order, post_filter: filterQuery({ kind: 'id', ids: pins }, settings) };
  return {
    body: { size, sort: order, search_after: last && [...last.values, last.score, last.written] },
    secondBody: pins.length > 0 ? pinning : undefined,
    read({ first, second }): Page {
      const pinned = (second?.hits.hits ?? []).sort((a, b) => rankOf(a) - rankOf(b));
      const others = first.hits.hits.filter((hit) => rankOf(hit) < 0);
      const { hits, end } = workNow(
        pageOf<ClusterHit>(request, {
          pinRanks: pinned.map(rankOf),
          pinned: (from, to) => known(pinned.slice(from, to)),
          others: (from, to, looksAhead) => known(others.slice(from, to + Number(looksAhead))),
          placeOf: ({ sort: values }) =>
            known({ values: values.slice(0, -2), score: values.at(-2) as number, written: values.at(-1) as number }),
        }),
      );
      return { hits: hits.map((hit) => hitOf(hit, sort)), end };
    },
  };
}

export function collectingHits(request: SearchRequest, settings: Settings): Collecting {
  const { offset, limit, sort, distinct, pins, paging } = request;
  const isPlain = pins.length === 0 && !paging;
  if (distinct !== undefined && !isPlain) throw unsupported(`distinct together with ${paging ? 'a cursor' : 'pin'}`);
  if (distinct !== undefined && limit > 0) return collectingGroups(request, distinct, settings);
  if (!isPlain) return collectingPage(request, settings);
  requireInWindow(offset + limit);
  return {
    body: { from: offset, size: limit, sort: clusterSortOf(sort, settings) },
    read: ({ first }): Page => ({ hits: first.hits.hits.map((hit) => hitOf(hit, sort)) }),
  };
}
