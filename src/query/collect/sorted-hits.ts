import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { sortedInSteps } from '../../scheduling/steps.js';
import type { Value } from '../../schema/values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { DocValues } from '../../storage/values/doc-values.js';
import type { Scored } from '../execute/engine-calls.js';
import type { Matches } from '../execute/matches.js';
import type { SortKey } from '../request.js';
import type { Work } from '../work.js';
import { isBefore, LOOKUPS_PER_STEP } from './segment-key.js';
import { SortSelection, SPARE_DOCUMENTS } from './sort-selection.js';
import { TopHitsCollector } from './top-hits.js';

function* valuesOf(snapshot: Snapshot, hits: Scored[], { field, descending }: SortKey): Steps<(Value | undefined)[]> {
  const columns: DocValues[] = [];
  const values: (Value | undefined)[] = [];
  for (const { address } of hits) {
    const position = Math.floor(address / SEGMENT_CAPACITY);
    columns[position] ??= yield* snapshot.recordsAt(address).values(field);
    const ordinal = columns[position].extremeOf(address % SEGMENT_CAPACITY, descending);
    if (values.push(columns[position].valueAt(ordinal)) % LOOKUPS_PER_STEP === 0) yield;
  }
  return values;
}

/** Hits that tie keep their order. */
function* sortedByKeys(snapshot: Snapshot, hits: Scored[], keys: readonly SortKey[]): Steps<Scored[]> {
  const values: (Value | undefined)[][] = [];
  for (const key of keys) values.push(yield* valuesOf(snapshot, hits, key));
  return yield* sortedInSteps(hits, (a, b) => {
    let key = 0;
    while (key < keys.length - 1 && values[key][a] === values[key][b]) key++;
    return isBefore(values[key][a], values[key][b], keys[key].descending);
  });
}

/** The first `limit` matches by the keys. Ties go by score, so only the documents that can be on the page are scored. */
function* firstByKeys(matches: Matches, keys: readonly SortKey[], limit: number): Work<Scored[]> {
  const { snapshot } = matches;
  const selection = new SortSelection(snapshot, yield* matches.all(), limit);
  for (const key of keys) if (!selection.isNarrow) yield* selection.narrowBy(key);
  if (selection.isNarrow) {
    const hits = yield* matches.best(limit + SPARE_DOCUMENTS, selection.both());
    return (yield* sortedByKeys(snapshot, hits, keys)).slice(0, limit);
  }
  const certain = yield* sortedByKeys(snapshot, yield* matches.best(selection.certainCount, selection.certain), keys);
  return certain.concat(yield* matches.best(limit - certain.length, selection.tied));
}

/** A page of the matches in the order of the request's sort keys. */
export class SortedHitsCollector extends TopHitsCollector {
  protected override *page(matches: Matches): Work<Scored[]> {
    const { sort, offset, limit } = this.request;
    const end = Math.min(offset + limit, matches.snapshot.size);
    return (yield* firstByKeys(matches, sort, end)).slice(offset);
  }
}
