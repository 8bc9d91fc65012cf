// The filter `some`. The columns do not tell which values share an item, so they only choose the documents to read.
import { emptyBitmap, intersect, listBits, setBit, subtract } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import { RecentlyUsed } from '../../scheduling/recently-used.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import type { Segment } from '../../storage/segment.js';
import type { Filter, ItemFilter } from '../parse/where.js';
import { hasPassingItem } from './document-filter.js';

/** How many filters a segment keeps the answers of. */
const CACHED_FILTERS = 16;
const EVERYTHING: Filter = { kind: 'and', filters: [] };

/** A filter on the columns, which passes every document that has such an item. */
export function loosened({ members, filter: whole }: ItemFilter): Filter {
  const loosen = (filter: Filter): Filter => {
    if ('filters' in filter) return { kind: filter.kind, filters: filter.filters.map(loosen) };
    if (filter.kind === 'some') return loosened(filter);
    return 'field' in filter && filter.kind !== 'missing'
      ? { ...filter, field: members[filter.field].field }
      : EVERYTHING;
  };
  return loosen(whole);
}

/** Whether one value settles it, so that it cannot matter which item has that. */
export function isSettledByColumns(filter: Filter): boolean {
  if (filter.kind === 'or') return filter.filters.every(isSettledByColumns);
  return 'field' in filter && filter.kind !== 'missing';
}

const caches = new WeakMap<Segment, RecentlyUsed<{ read: Bitmap; passing: Bitmap }>>();

/** Those of the candidates that have such an item. It changes them. */
export function* withPassingItem(filter: ItemFilter, segment: Segment, candidates: Bitmap): Steps<Bitmap> {
  const cache = caches.get(segment) ?? new RecentlyUsed(CACHED_FILTERS);
  caches.set(segment, cache);
  const key = JSON.stringify(filter);
  const { read, passing } =
    cache.get(key) ?? cache.add(key, { read: emptyBitmap(segment.count), passing: emptyBitmap(segment.count) });
  for (const document of listBits(subtract(candidates.slice(), read))) {
    if (hasPassingItem(filter, fromStoredForm(segment.records.stored(document) as string))) setBit(passing, document);
    setBit(read, document);
    yield;
  }
  return intersect(candidates, passing);
}
