import { countBits } from '../../engine/bitmap.js';
import type { Schema } from '../../schema/settings.js';
import { fromValue } from '../../schema/values.js';
import { withoutField } from '../execute/filter.js';
import type { Matches } from '../execute/matches.js';
import type { Filter } from '../parse/where.js';
import type { Facet } from '../request.js';
import type { SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';
import type { Tally } from './facet-bounds.js';
import { mostFrequent, type ValueCount } from './most-frequent.js';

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
    const tallies: Tally[] = [];
    for (const [position, { segment }] of matches.snapshot.views.entries()) {
      const size = countBits(documents[position]);
      if (size === 0) continue;
      const values = yield* segment.records.values(field);
      const counts = yield* values.count(documents[position], size);
      tallies.push({
        dictionary: values.dictionary,
        counts,
        bounds: counts,
        mostValues: values.isSingleValued ? Math.min(size, counts.length) : counts.length,
      });
      yield;
    }
    return yield* mostFrequent(tallies, limit);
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
