import type { Asker } from '../../engine/lookup.js';
import type { FieldWeight, Matching, TextQuery } from '../../engine/query.js';
import type { Collector } from '../../query/collect/collector.js';
import type { Executor } from '../../query/executor.js';
import { bothFilters, type Filter } from '../../query/parse/where.js';
import type { Plan, Requirements } from '../../query/plan/plan.js';
import type { Searched, SearchRequest } from '../../query/request.js';
import type { Work } from '../../query/work.js';
import { waitFor } from '../../query/work.js';
import type { Schema } from '../../schema/settings.js';
import { boosted, preferring } from './boost-query.js';
import type { Cluster, Json } from './cluster.js';
import type { Collecting, Reply } from './collecting/collecting.js';
import { collectingOf } from './collecting/collecting-of.js';
import { allOf, anyOf, filterQuery } from './filter-query.js';
import { nameOf } from './layout.js';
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
  constructor(
    private readonly cluster: Cluster,
    readonly vocabulary: ClusterVocabulary,
    private readonly request: SearchRequest,
  ) {}

  get schema(): Schema {
    return this.vocabulary.index;
  }

  lookUp(asker: Asker, searched: Searched): Work<void> {
    return waitFor(async () => {
      for (let questions = asker.questions(); questions; questions = asker.questions())
        asker.learn(await this.vocabulary.lookUp(this.cluster, questions, searched));
    });
  }

  *heldFields(fields: readonly number[]): Work<number[]> {
    const queries = fields.map((field) =>
      this.under({ exists: { field: `order.${nameOf(this.schema.fields[field])}` } }, undefined),
    );
    const isHeld = yield* waitFor(() => matchEach(this.cluster, this.vocabulary.index, queries));
    return fields.filter((_, at) => isHeld[at]);
  }

  firstMet(
    { query: { terms, conditions }, fields }: Matching<Requirements>,
    _cost: number,
    mustPassFilter: boolean,
  ): Work<number> {
    const texts = this.textsIn(fields);
    const filter = mustPassFilter ? this.request.filter : undefined;
    const queries = conditions.map((condition) =>
      fitted((detail) => this.under(texts.matching({ terms, conditions: [condition] }, detail), filter)),
    );
    return waitFor(async () =>
      [...(await matchEach(this.cluster, this.vocabulary.index, queries)), true].indexOf(true),
    );
  }

  execute(plan: Plan, _vector: undefined, collectors: readonly Collector[]): Work<unknown[]> {
    const parts = collectors.map((collector) => collectingOf(collector, this.schema.settings));
    // Every query is built before any is sent, since building one can fail.
    const ranking = this.withPinned(this.ranking(plan), this.request.filter);
    const ownQueries = parts.map(
      ({ ownScope }) => ownScope && this.withPinned(this.matching(plan, ownScope.filter), ownScope.filter),
    );
    return waitFor(() => {
      const shared = this.search(
        ranking,
        bodyOf(parts, ({ ownScope }) => !ownScope),
      );
      const collect = async (part: Collecting, at: number): Promise<unknown> => {
        const ownQuery = ownQueries[at];
        const search = (body: Json): Promise<Reply> => this.search(ownQuery ?? ranking, body);
        const [first, second] = await Promise.all([
          ownQuery ? search(bodyOf(parts, (other) => other === part)) : shared,
          part.secondBody && search(part.secondBody),
        ]);
        return part.read({ first, second, aggregated: first.aggregations?.[at], search });
      };
      return Promise.all(parts.map(collect));
    });
  }

  /** The matches, with no scores. */
  matching(plan: Plan, filter: Filter | undefined): Json {
    return fitted((detail) =>
      this.under(this.textsIn(plan.fields).matching(plan.matching() as Requirements, detail), filter),
    );
  }

  ranking(plan: Plan): Json {
    const { settings } = this.schema;
    const { boosts, preferred } = this.request;
    const texts = this.textsIn(plan.fields);
    const filter = bothFilters(this.vocabulary.scope, this.request.filter);
    const scoring = plan.scoring as TextQuery | undefined;
    const hasCondition = plan.narrows || plan.hasFilters || plan.mayLackScore;
    const query = fitted((detail) => {
      const filters = filter ? [filterQuery(filter, settings)] : [];
      if (hasCondition) filters.push(texts.matching(plan.matching() as Requirements, detail));
      return texts.ranking(scoring, filters, hasCondition, detail);
    });
    return preferring(boosted(query, boosts, settings, !scoring), preferred, settings, !scoring && boosts.length === 0);
  }

  private textsIn(fields: readonly FieldWeight[]): TextQueries {
    return new TextQueries(this.vocabulary, this.vocabulary.searched(fields));
  }

  /** Within the scope, too. */
  private under(query: Json, filter: Filter | undefined): Json {
    return allOf([query, filterQuery(bothFilters(this.vocabulary.scope, filter), this.schema.settings)]);
  }

  private withPinned(query: Json, filter: Filter | undefined): Json {
    const { pins } = this.request;
    if (pins.length === 0) return query;
    return anyOf([query, this.under(filterQuery({ kind: 'id', ids: pins }, this.schema.settings), filter)]);
  }

  private search(query: Json, body: Json): Promise<Reply> {
    return this.cluster.search(this.vocabulary.index.name, { query, size: 0, track_total_hits: false, ...body });
  }
}
