import type { Asker } from '../../engine/lookup.js';
import type { TextConditions, TextQuery } from '../../engine/query.js';
import type { Collector } from '../../query/collect/collector.js';
import { bothFilters } from '../../query/parse/where.js';
import type { Plan } from '../../query/plan/plan.js';
import type { SearchRequest } from '../../query/request.js';
import type { Executor } from '../../query/search.js';
import type { Work } from '../../query/work.js';
import { waitFor } from '../../query/work.js';
import type { Schema } from '../../schema/settings.js';
import { boosted } from './boost-query.js';
import type { Cluster, Json } from './cluster.js';
import type { Collecting, Reply } from './collecting/collecting.js';
import { collectingOf } from './collecting/collecting-of.js';
import { allOf, filterQuery } from './filter-query.js';
import { matchEach } from './statistics.js';
import { fitted, TextQueries } from './text-query.js';
import type { ClusterVocabulary } from './vocabulary.js';

/** What some of the parts ask for. An aggregation is named by its part's position among them all. */
function bodyOf(parts: readonly Collecting[], isChosen: (part: Collecting) => boolean): Json {
  const aggs = Object.fromEntries(parts.map((part, at) => [at, isChosen(part) ? part.aggregation : undefined]));
  return Object.assign({ aggs }, ...parts.filter(isChosen).map(({ body }) => body));
}

/** Runs queries on a cluster. */
export class ClusterExecutor implements Executor {
  private readonly texts: TextQueries;

  constructor(
    private readonly cluster: Cluster,
    readonly vocabulary: ClusterVocabulary,
    private readonly request: SearchRequest,
  ) {
    this.texts = new TextQueries(vocabulary, vocabulary.searched(request.fields));
  }

  get schema(): Schema {
    return this.vocabulary.index;
  }

  lookUp(asker: Asker): Work<void> {
    return waitFor(async () => {
      for (let questions = asker.questions(); questions; questions = asker.questions())
        asker.learn(await this.vocabulary.lookUp(this.cluster, questions, this.request));
    });
  }

  firstMet({ terms, conditions }: TextConditions, _cost: number, mustPassFilter: boolean): Work<number> {
    const filter = mustPassFilter ? this.request.filter : undefined;
    const queries = conditions.map((condition) => this.matchingUnder({ terms, conditions: [condition] }, filter));
    return waitFor(async () =>
      [...(await matchEach(this.cluster, this.vocabulary.index, queries)), true].indexOf(true),
    );
  }

  execute(plan: Plan, _vector: undefined, collectors: readonly Collector[]): Work<unknown[]> {
    const parts = collectors.map((collector) => collectingOf(collector, this.schema.settings));
    // Every query is built before any is sent, since building one can fail.
    const ranking = this.ranking(plan);
    const ownQueries = parts.map(
      ({ ownScope }) => ownScope && this.matchingUnder(plan.matching() as TextConditions, ownScope.filter),
    );
    return waitFor(() => {
      const shared = this.search(
        ranking,
        bodyOf(parts, ({ ownScope }) => !ownScope),
      );
      const collect = async (part: Collecting, at: number): Promise<unknown> => {
        const ownQuery = ownQueries[at];
        const [first, second] = await Promise.all([
          ownQuery
            ? this.search(
                ownQuery,
                bodyOf(parts, (other) => other === part),
              )
            : shared,
          part.secondBody && this.search(ranking, part.secondBody),
        ]);
        return part.read({ first, second, aggregated: first.aggregations?.[at] });
      };
      return Promise.all(parts.map(collect));
    });
  }

  private matchingUnder(condition: TextConditions, filter: SearchRequest['filter']): Json {
    return fitted((detail) =>
      allOf([
        this.texts.matching(condition, detail),
        filterQuery(bothFilters(this.vocabulary.scope, filter), this.schema.settings),
      ]),
    );
  }

  private ranking(plan: Plan): Json {
    const { settings } = this.schema;
    const { boosts } = this.request;
    const filter = bothFilters(this.vocabulary.scope, this.request.filter);
    const scoring = plan.scoring as TextQuery | undefined;
    const query = fitted((detail) => {
      const filters = filter ? [filterQuery(filter, settings)] : [];
      if (plan.narrows) filters.push(this.texts.matching(plan.matching() as TextConditions, detail));
      return this.texts.ranking(scoring, filters, plan.narrows, detail);
    });
    return boosted(query, boosts, settings, !scoring);
  }

  private search(query: Json, body: Json): Promise<Reply> {
    return this.cluster.search(this.vocabulary.index.name, { query, size: 0, track_total_hits: false, ...body });
  }
}
