import type { Schema } from '../../schema/settings.js';
import type { Value } from '../../schema/values.js';
import { fromValue } from '../../schema/values.js';
import { withoutField } from '../execute/filter.js';
import type { Matches } from '../execute/matches.js';
import type { Filter } from '../parse/where.js';
import type { Facet } from '../request.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';

export type ValueCount = readonly [value: Value, count: number];

/** The most frequent values of one field among the matches. Equal counts go to the lesser value. */
export class FacetCollector implements Collector<ValueCount[]> {
  /** The filter to count under, if that is not the request's. */
  readonly ownScope: { readonly filter: Filter | undefined } | undefined;

  constructor(
    readonly facet: Facet,
    filter: Filter | undefined,
    private readonly schema: Schema,
  ) {
    this.ownScope = facet.excludeOwnFilter && filter ? { filter: withoutField(filter, facet.field) } : undefined;
  }

  *collect(matches: Matches): Work<ValueCount[]> {
    const { field, limit } = this.facet;
    const documents = yield* this.ownScope ? matches.allUnder(this.ownScope.filter) : matches.all();
    const totals = new Map<Value, number>();
    for (const [position, { segment }] of matches.snapshot.views.entries()) {
      const docValues = segment.records.values(field);
      const counts = docValues.count(documents[position]);
      for (let ordinal = 0; ordinal < counts.length; ordinal++) {
        const value = docValues.dictionary[ordinal];
        if (counts[ordinal] > 0) totals.set(value, (totals.get(value) ?? 0) + counts[ordinal]);
      }
      yield;
    }
    const least = new Uint32Array(totals.values()).sort().at(-limit) ?? 0;
    return [...totals]
      .filter(([, count]) => count >= least)
      .sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1))
      .slice(0, limit);
  }

  present(counts: ValueCount[], result: SearchResult<unknown>): undefined {
    const [path, type] = this.schema.settings.filterable[this.facet.field];
    // A computed key, since an assignment to `__proto__` would set the prototype.
    result.facets = {
      ...result.facets,
      [path]: counts.map(([value, count]) => ({ value: fromValue(type, value), count })),
    };
  }
}
