// Splits candidates by an order that is not a column's own, such as a language's or that of distances.
import { clearBit, hasBit, listBits, subtract } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../../engine/format.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { Value } from '../../../schema/values.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import type { Counts, DocValues } from '../../../storage/values/doc-values.js';
import { type Candidates, LOOKUPS_PER_STEP, type SortOrder, type Splits } from './sort-order.js';

/** The column of a segment that has candidates. */
export interface Column {
  readonly position: number;
  readonly values: DocValues;
  /** By ordinal, how many candidates have it. */
  readonly counts: Counts;
}

/** One ordinal of a column, and what it sorts as. */
export interface Stop {
  readonly column: Column;
  readonly ordinal: number;
  readonly value: Value;
}

/** The ordinals that the candidates have, in sort order. Where it yields nothing, the walk may pause. */
// biome-ignore lint/suspicious/noConfusingVoidType: `void` is what `Steps` yields, and a route delegates to those.
export type Route = Generator<Stop | void, void, void>;

function* columnsOf(snapshot: Snapshot, field: number, { bitmaps, sizes }: Candidates): Steps<Column[]> {
  const columns: Column[] = [];
  for (const [position, { segment }] of snapshot.views.entries()) {
    if (sizes[position] === 0) continue;
    const values = yield* segment.records.values(field);
    columns.push({ position, values, counts: yield* values.count(listBits(bitmaps[position], sizes[position])) });
    yield;
  }
  return columns;
}

/** A document counts where it is first met. Gives how many were new. */
function meet({ column: { position, values }, ordinal }: Stop, unmet: Bitmap[], addresses: number[]): number {
  const before = addresses.length;
  for (const document of values.documentsOf(ordinal)) {
    if (!hasBit(unmet[position], document)) continue;
    clearBit(unmet[position], document);
    addresses.push(position * SEGMENT_CAPACITY + document);
  }
  return addresses.length - before;
}

/** An order that finds its first documents by going from value to value. */
export abstract class Walk implements Pick<SortOrder, 'split' | 'splitAt' | 'compare'> {
  constructor(
    protected readonly snapshot: Snapshot,
    protected readonly field: number,
  ) {}

  abstract compare(a: Value, b: Value): number;
  protected abstract route(columns: readonly Column[]): Route;

  split(candidates: Candidates, limit: number): Steps<Splits> {
    return this.walk(candidates, limit, undefined);
  }

  splitAt(candidates: Candidates, value: Value | undefined): Steps<Splits> {
    return this.walk(candidates, Number.POSITIVE_INFINITY, value);
  }

  /** Until it has met `limit` documents, or passed the value `end`. */
  private *walk(candidates: Candidates, limit: number, end: Value | undefined): Steps<Splits> {
    const unmet = candidates.bitmaps.map((bits) => bits.slice());
    // Those that were met at the latest value.
    let tied: number[] = [];
    let latest: Value | undefined;
    let [met, work] = [0, 0];
    for (const stop of this.route(yield* columnsOf(this.snapshot, this.field, candidates))) {
      if (!stop || ++work >= LOOKUPS_PER_STEP) {
        work = 0;
        yield;
      }
      if (!stop) continue;
      if (end !== undefined && this.compare(stop.value, end) > 0) break;
      if (latest !== undefined && this.compare(latest, stop.value) !== 0) {
        if (met >= limit) break;
        tied = [];
      }
      latest = stop.value;
      const count = meet(stop, unmet, tied);
      met += count;
      work += count / LOOKUPS_PER_STEP;
    }
    if (end !== undefined && (latest === undefined || this.compare(latest, end) !== 0)) tied = [];
    // If the values run out first, the page ends among the documents that have none.
    const last = met >= limit || end !== undefined ? this.snapshot.masksOf(tied) : unmet;
    return candidates.bitmaps.map((bits, position) => ({
      before: subtract(subtract(bits.slice(), unmet[position]), last[position]),
      tied: last[position],
    }));
  }
}
