import { emptyBitmap, fullBitmap, intersect, subtract, unite } from '../../engine/bitmap.js';
import type { Bitmap, Masks } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Segment, SegmentView } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { type Filter, parseWhere } from '../parse/where.js';

/** The result may be shared with the cache of the doc values, and must not be changed. */
function evaluate(filter: Filter, segment: Segment): Bitmap {
  switch (filter.kind) {
    case 'and':
      return filter.filters.reduce((bits, item) => intersect(bits, evaluate(item, segment)), fullBitmap(segment.count));
    case 'or':
      return filter.filters.reduce((bits, item) => unite(bits, evaluate(item, segment)), emptyBitmap(segment.count));
    case 'not':
      return subtract(fullBitmap(segment.count), evaluate(filter.filter, segment));
    case 'missing':
      return subtract(fullBitmap(segment.count), evaluate({ kind: 'range', field: filter.field, bounds: [] }, segment));
    case 'in': {
      const docValues = segment.records.values(filter.field);
      const ranges = filter.values.map((value) => [
        docValues.countBelow(value, false),
        docValues.countBelow(value, true),
      ]);
      if (ranges.length === 1) return docValues.range(ranges[0][0], ranges[0][1]);
      const bits = emptyBitmap(segment.count);
      for (const [low, high] of ranges) {
        if (ranges.length <= 8) unite(bits, docValues.range(low, high));
        else docValues.markRange(low, high, bits);
      }
      return bits;
    }
    case 'range': {
      const docValues = segment.records.values(filter.field);
      let low = 0;
      let high = docValues.dictionary.length;
      for (const { operator, value } of filter.bounds) {
        const place = docValues.countBelow(value, operator === 'gt' || operator === 'lte');
        if (operator === 'gt' || operator === 'gte') low = Math.max(low, place);
        else high = Math.min(high, place);
      }
      return docValues.range(low, Math.max(low, high));
    }
  }
}

/** The live documents of a view that pass. The result must not be changed. */
export function passing(filter: Filter | undefined, { segment, live }: SegmentView): Bitmap {
  if (!filter) return live ?? fullBitmap(segment.count);
  return live ? intersect(live.slice(), evaluate(filter, segment)) : evaluate(filter, segment);
}

function isOnlyAbout(filter: Filter, field: number): boolean {
  if (filter.kind === 'not') return isOnlyAbout(filter.filter, field);
  if ('field' in filter) return filter.field === field;
  return filter.filters.length > 0 && filter.filters.every((item) => isOnlyAbout(item, field));
}

/** The filter without those of its required conditions that speak of this field alone. */
export function withoutField(filter: Filter, field: number): Filter | undefined {
  if (isOnlyAbout(filter, field)) return undefined;
  if (filter.kind !== 'and') return filter;
  return { kind: 'and', filters: filter.filters.flatMap((item) => withoutField(item, field) ?? []) };
}

/** The live documents that pass a caller's `where`, or null if there is none. */
export function masksFor(where: unknown, snapshot: Snapshot): Steps<Masks | null> {
  return masksOf(where === undefined ? undefined : parseWhere(where, snapshot.settings), snapshot);
}

export function* masksOf(filter: Filter | undefined, { views }: Snapshot): Steps<Masks | null> {
  if (!filter) return null;
  const masks: Bitmap[] = [];
  for (const view of views) {
    masks.push(passing(filter, view));
    yield;
  }
  return masks;
}
