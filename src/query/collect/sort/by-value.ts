// Sorts as JavaScript compares, which is the order of a value column itself.
import { countBits } from '../../../engine/bitmap.js';
import type { Scored } from '../../../engine/query.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import { isBefore, SegmentKey } from './segment-key.js';
import { ascending, type Candidates, LOOKUPS_PER_STEP, lookUp, type SortOrder, type Splits } from './sort-order.js';

/** The first `limit` of the values so far and those of a segment, both in sort order. Only those that get in are decoded. */
function* mergeFirst(first: Value[], key: SegmentKey, descending: boolean, limit: number): Steps<Value[]> {
  const ordinals = yield* key.firstOrdinals(limit);
  const merged: Value[] = [];
  let [kept, taken] = [0, 0];
  const nextValue = (): Value | undefined =>
    taken < ordinals.length ? key.values.valueAt(ordinals[taken]) : undefined;
  let next = nextValue();
  yield* inSteps(0, Math.min(limit, first.length + ordinals.length), LOOKUPS_PER_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      if (isBefore(next, first[kept], descending)) {
        merged.push(next as Value);
        taken++;
        next = nextValue();
      } else merged.push(first[kept++]);
    }
  });
  return merged;
}

export class ByValue implements SortOrder {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly field: number,
    private readonly descending: boolean,
  ) {}

  *split(candidates: Candidates, limit: number): Steps<Splits> {
    const keys = yield* this.keysOf(candidates);
    return yield* this.splitKeys(keys, yield* this.lastValue(keys, limit), limit);
  }

  *splitAt(candidates: Candidates, value: Value | undefined): Steps<Splits> {
    return yield* this.splitKeys(yield* this.keysOf(candidates), value, Number.POSITIVE_INFINITY);
  }

  *firstValue(candidates: Candidates): Steps<Value | undefined> {
    return yield* this.lastValue(yield* this.keysOf(candidates), 1);
  }

  valuesOf(hits: readonly Scored[]): Steps<(Value | undefined)[]> {
    return lookUp(this.snapshot, this.field, hits, (values, document) =>
      values.valueAt(values.extremeOf(document, this.descending)),
    );
  }

  compare(a: Value, b: Value): number {
    return this.descending ? ascending(b, a) : ascending(a, b);
  }

  /** In a sound column, fewer than `limit` come before the value. */
  private *splitKeys(keys: Map<number, SegmentKey>, value: Value | undefined, limit: number): Steps<Splits> {
    const splits: Splits = [];
    let beforeCount = 0;
    for (const [position, key] of keys) {
      if (isBefore(value, key.best, this.descending)) continue;
      const split = yield* key.splitAt(value);
      beforeCount += countBits(split.before);
      if (beforeCount >= limit) throw key.values.damaged();
      splits[position] = split;
      yield;
    }
    return splits;
  }

  /** By position, for the segments that have candidates. */
  private *keysOf({ bitmaps, sizes }: Candidates): Steps<Map<number, SegmentKey>> {
    const keys = new Map<number, SegmentKey>();
    for (const [position, { segment }] of this.snapshot.views.entries()) {
      if (sizes[position] === 0) continue;
      const values = yield* segment.records.values(this.field);
      keys.set(position, new SegmentKey(values, this.descending, bitmaps[position], sizes[position]));
      yield;
    }
    return keys;
  }

  /** That of the last of the first `limit`. The most promising segments go first, so the rest are often skipped. */
  private *lastValue(keys: Map<number, SegmentKey>, limit: number): Steps<Value | undefined> {
    const { descending } = this;
    const byBest = (a: SegmentKey, b: SegmentKey): number =>
      Number(isBefore(b.best, a.best, descending)) - Number(isBefore(a.best, b.best, descending));
    let first: Value[] = [];
    for (const key of [...keys.values()].sort(byBest)) {
      if (!isBefore(key.best, first[limit - 1], descending)) break;
      first = yield* mergeFirst(first, key, descending, limit);
      yield;
    }
    return first[limit - 1];
  }
}
