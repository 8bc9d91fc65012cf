import type { Bitmap } from '../../engine/engine.js';
import type { FilterType, Schema } from '../../schema/settings.js';
import { withoutField } from '../execute/filter.js';
import type { Matches } from '../execute/matches.js';
import type { Filter } from '../parse/where.js';
import type { SearchRequest, Summary } from '../request.js';
import type { Work } from '../work.js';

/** What the collectors of facets and of stats share: each sums up one field of the matches. */
export abstract class SummaryCollector<Kind extends Summary> {
  /** The filter to count under, if that is not the request's. */
  readonly ownScope: { readonly filter: Filter | undefined } | undefined;
  readonly distinct: number | undefined;
  protected readonly path: string;
  protected readonly type: FilterType;

  constructor(
    readonly summary: Kind,
    { filter, distinct }: SearchRequest,
    { settings }: Schema,
  ) {
    this.ownScope = summary.excludeOwnFilter && filter ? { filter: withoutField(filter, summary.field) } : undefined;
    this.distinct = distinct;
    [this.path, this.type] = settings.filterable[summary.field];
  }

  protected documentsOf(matches: Matches): Work<readonly Bitmap[]> {
    return this.ownScope ? matches.countedUnder(this.ownScope.filter) : matches.counted();
  }

  /** The summaries so far, and this one. A computed key, since an assignment to `__proto__` would set the prototype. */
  protected addedTo<Item>(earlier: Record<string, Item> | undefined, item: Item): Record<string, Item> {
    return { ...earlier, [this.path]: item };
  }
}
