import type { CheckedSearch } from '../../api/options/search-request.js';
import type { TextCondition, TextQuery } from '../../engine/engine.js';
import { NumenError } from '../../errors.js';
import type { Facet } from '../../query/collect/facet.js';
import { withoutField } from '../../query/execute/filter.js';
import { EVERYTHING, type Plan } from '../../query/expand/plan.js';
import { planText } from '../../query/expand/text-plan.js';
import { Highlighter } from '../../query/present/highlight.js';
import type { FacetCount, Hit, SearchResult } from '../../query/results.js';
import { runAtOnce, runPaced, type Steps } from '../../scheduling/pacing.js';
import type { Id } from '../../schema/settings.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import { fromValue } from '../../schema/values.js';
import type { Value } from '../../storage/records/doc-values.js';
import type { Cluster, Json } from './cluster.js';
import { allOf, filterQuery } from './filter-query.js';
import { filterField, fromClusterValue, nameOf } from './layout.js';
import { TextQueries } from './text-query.js';
import type { ClusterVocabulary } from './vocabulary.js';

/** The default of `index.max_result_window`. */
const MAX_WINDOW = 10_000;
/** Counts are exact only if each shard reports all of its values. */
const MAX_FACET_VALUES = 100_000;
/** Under the default of `search.max_buckets`. */
const MAX_FACET_LIMIT = 65_535;

export interface Source {
  id: string;
  stored?: string;
}

interface Buckets {
  doc_count_error_upper_bound: number;
  sum_other_doc_count: number;
  buckets: { key: Value; doc_count: number }[];
}

export function readSource({ id, stored }: Source): { id: Id; document: object | undefined } {
  return { id: JSON.parse(id), document: stored === undefined ? undefined : fromStoredForm(stored) };
}

/** Runs any number of queries under one request. */
export class ClusterSearch {
  private readonly texts: TextQueries;

  constructor(
    private readonly cluster: Cluster,
    private readonly vocabulary: ClusterVocabulary,
    private readonly request: CheckedSearch,
  ) {
    if (request.offset + request.limit > MAX_WINDOW)
      throw new NumenError(
        'LIMIT_EXCEEDED',
        `On OpenSearch, offset plus limit is at most ${MAX_WINDOW}. documents() reads any number`,
      );
    const { fields } = vocabulary.index;
    this.texts = new TextQueries(
      vocabulary,
      request.fields.map(({ field, weight }) => ({ name: nameOf(fields[field]), weight })),
    );
  }

  async run(text: string): Promise<SearchResult<unknown>> {
    const { request } = this;
    const { name, settings } = this.vocabulary.index;
    const { plan, condition } = await this.vocabulary.answer(this.cluster, (vocabulary) => {
      const plan = text.trim() === '' ? EVERYTHING : runAtOnce(planText(vocabulary, text, request));
      return { plan, condition: plan.condition() as TextCondition };
    });
    const matching = this.texts.matching(condition);
    const filters = [
      ...(request.filter ? [filterQuery(request.filter, settings)] : []),
      ...(plan.narrows ? [matching] : []),
    ];
    const query = this.texts.ranking((plan.query as TextQuery | undefined)?.terms ?? [], filters, plan.narrows);
    const keys = request.sort.map(({ field, descending }) => ({
      [filterField(settings, field)]: { order: descending ? 'desc' : 'asc', missing: '_last' },
    }));
    const facets = request.facets ?? [];
    const apart = facets.filter((facet) => facet.excludeOwnFilter && request.filter);
    const [reply, ...others] = await Promise.all([
      this.cluster.search<{ _source: Source; sort: number[] }, Record<string, Buckets>>(name, {
        query,
        from: request.offset,
        size: request.limit,
        sort: [...keys, '_score', 'written'],
        track_total_hits: request.count,
        aggs: this.aggregationsOf(facets.filter((facet) => !apart.includes(facet))),
      }),
      ...apart.map((facet) =>
        this.cluster.search<never, Record<string, Buckets>>(name, {
          query: allOf([matching, filterQuery(request.filter && withoutField(request.filter, facet.field), settings)]),
          size: 0,
          track_total_hits: false,
          aggs: this.aggregationsOf([facet]),
        }),
      ),
    ]);
    const hits = reply.hits.hits.map(({ _source, sort }) => ({ ...readSource(_source), score: sort[keys.length] }));
    const result: SearchResult<unknown> = { hits: await runPaced(this.highlighted(hits, plan)) };
    if (request.count) result.total = reply.hits.total?.value;
    if (request.facets) {
      const counted = Object.assign({}, ...[reply, ...others].map(({ aggregations }) => aggregations));
      result.facets = Object.fromEntries(facets.map((facet) => this.countsOf(facet, counted[facet.field])));
    }
    return result;
  }

  private *highlighted(hits: Hit<object | undefined>[], plan: Plan): Steps<Hit<unknown>[]> {
    const { highlight } = this.request;
    if (!highlight) return hits;
    const highlighter = new Highlighter(plan.sources().flatMap(({ lookups }) => lookups));
    for (const hit of hits) hit.highlights = yield* highlighter.highlightsOf(hit.document as object, highlight);
    return hits;
  }

  private aggregationsOf(facets: readonly Facet[]): Json {
    const entries = facets.map(({ field, limit }) => {
      const terms = {
        field: filterField(this.vocabulary.index.settings, field),
        size: Math.min(limit, MAX_FACET_LIMIT),
        shard_size: MAX_FACET_VALUES,
      };
      return [field, { terms }];
    });
    return Object.fromEntries(entries);
  }

  private countsOf({ field, limit }: Facet, counted: Buckets): [string, FacetCount[]] {
    const [path, type] = this.vocabulary.index.settings.filterable[field];
    if (counted.doc_count_error_upper_bound !== 0 || (limit > MAX_FACET_LIMIT && counted.sum_other_doc_count > 0))
      throw new NumenError(
        'LIMIT_EXCEEDED',
        `The matches have too many values of ${path} for OpenSearch to count exactly`,
      );
    return [
      path,
      counted.buckets.map(({ key, doc_count }) => ({
        value: fromValue(type, fromClusterValue(key)),
        count: doc_count,
      })),
    ];
  }
}
