import type { Bitmap } from '../../engine/engine.js';
import { fromValue } from '../../schema/values.js';
import type { Value } from '../../storage/records/doc-values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { FacetCount } from '../results.js';
import type { Work } from '../work.js';

export interface Facet {
  readonly field: number;
  readonly limit: number;
  readonly excludeOwnFilter: boolean;
}

/** The most frequent values among the matches. Equal counts go to the lesser value. */
export function* countFacet(
  snapshot: Snapshot,
  matches: readonly Bitmap[],
  { field, limit }: Facet,
): Work<FacetCount[]> {
  const totals = new Map<Value, number>();
  for (const [position, { segment }] of snapshot.views.entries()) {
    const docValues = segment.records.values(field);
    const counts = docValues.count(matches[position]);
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
    .slice(0, limit)
    .map(([value, count]) => ({ value: fromValue(snapshot.settings.filterable[field][1], value), count }));
}
