import type { TextCondition, TextQuery } from '../../engine/engine.js';
import type { Collector } from '../../query/collect/collector.js';
import type { Plan } from '../../query/expand/plan.js';
import type { Vocabulary } from '../../query/expand/vocabulary.js';
import type { SearchRequest } from '../../query/request.js';
import type { Executor } from '../../query/search.js';
import type { Work } from '../../query/work.js';
import { waitFor } from '../../query/work.js';
import type { Steps } from '../../scheduling/pacing.js';
import { runPaced } from '../../scheduling/pacing.js';
import type { Schema } from '../../schema/settings.js';
import type { Cluster, Json } from './cluster.js';
import type { Collecting, Reply } from './collecting.js';
import { collectingOf } from './collecting.js';
import { allOf, filterQuery } from './filter-query.js';
import { nameOf } from './layout.js';
import { TextQueries } from './text-query.js';
import type { ClusterVocabulary } from './vocabulary.js';

/** Runs queries on a cluster. */
export class ClusterExecutor implements Executor {
  private readonly texts: TextQueries;

  constructor(
    private readonly cluster: Cluster,
    private readonly vocabulary: ClusterVocabulary,
    private readonly request: SearchRequest,
  ) {
    const { fields } = vocabulary.index;
    this.texts = new TextQueries(
      vocabulary,
      request.fields.map(({ field, weight }) => ({ name: nameOf(fields[field]), weight })),
    );
  }

  get schema(): Schema {
    return this.vocabulary.index;
  }

  expand(plan: (vocabulary: Vocabulary) => Steps<Plan>): Work<Plan> {
    return waitFor(() => this.vocabulary.answer(this.cluster, (vocabulary) => runPaced(plan(vocabulary))));
  }

  execute(plan: Plan, _vector: undefined, collectors: readonly Collector[]): Work<unknown[]> {
    const { settings } = this.schema;
    const { filter } = this.request;
    const parts = collectors.map((collector) => collectingOf(collector, settings));
    const matching = this.texts.matching(plan.condition() as TextCondition);
    const filters = [...(filter ? [filterQuery(filter, settings)] : []), ...(plan.narrows ? [matching] : [])];
    const ranking = this.texts.ranking((plan.scoring as TextQuery | undefined)?.terms ?? [], filters, plan.narrows);
    return waitFor(() => {
      const shared = this.search(
        ranking,
        parts.filter(({ ownScope }) => !ownScope),
      );
      const replyTo = (part: Collecting): Promise<Reply> =>
        part.ownScope ? this.search(allOf([matching, filterQuery(part.ownScope.filter, settings)]), [part]) : shared;
      return Promise.all(parts.map((part) => replyTo(part).then(part.read)));
    });
  }

  private search(query: Json, parts: readonly Collecting[]): Promise<Reply> {
    const aggs = Object.assign({}, ...parts.map(({ aggregations }) => aggregations));
    const body = Object.assign({ query, size: 0, track_total_hits: false, aggs }, ...parts.map((part) => part.body));
    return this.cluster.search(this.vocabulary.index.name, body);
  }
}
