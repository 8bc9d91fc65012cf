import { NumenError } from '../../errors.js';
import type { Settings } from '../../schema/settings.js';
import { passesEverything } from './vacuous-filter.js';
import { afterAltering, bothFilters, type Filter, parseWhere } from './where.js';

/** The filter of `index.scope`. It outlasts any `alter` that keeps its fields. */
export class Scope {
  private readonly filter: Filter;
  private latest: { readonly settings: Settings; readonly filter: Filter };

  /** A scope is a wall, so a filter that lets everything through by its form is taken for a mistake. */
  constructor(
    where: unknown,
    private readonly parsedFor: Settings,
    outer: Scope | undefined,
  ) {
    const own = parseWhere(where, parsedFor, 'scope');
    if (passesEverything(own))
      throw new NumenError(
        'INVALID_QUERY',
        'Every document would pass the filter of this scope, as it does when the filter or a list in it is empty',
      );
    this.filter = bothFilters(outer?.filterFor(parsedFor), own);
    this.latest = { settings: parsedFor, filter: this.filter };
  }

  filterFor(settings: Settings): Filter {
    if (settings !== this.latest.settings)
      this.latest = { settings, filter: afterAltering(this.filter, this.parsedFor, settings) };
    return this.latest.filter;
  }
}
