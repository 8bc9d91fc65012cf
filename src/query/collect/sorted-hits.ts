import { emptyBitmap, listBits, setBit } from '../../engine/bitmap.js';
import type { Bitmap, Ranked } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { DocValues, Value } from '../../storage/records/doc-values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Work } from '../work.js';

export interface SortKey {
  readonly field: number;
  readonly descending: boolean;
}

export interface Scored {
  readonly address: number;
  readonly score: number;
}

export function scoredOf(ranked: Ranked): Scored[] {
  const scored: Scored[] = [];
  for (let at = 0; at < ranked.length; at += 2) scored.push({ address: ranked[at], score: ranked[at + 1] });
  return scored;
}

/** The best `limit` of the documents under the masks, by score and then write order. */
export type Best = (masks: Bitmap[], limit: number) => Work<Scored[]>;

type Row = readonly (Value | undefined)[];

/** Missing values come last in either direction. */
function compareValues(a: Value | undefined, b: Value | undefined, descending: boolean): number {
  if (a === b) return 0;
  if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
  return a < b === descending ? 1 : -1;
}

/** Orders documents by their values. One with many sorts by its least when ascending, and its greatest otherwise. */
class Order {
  private readonly docValues: DocValues[][];

  constructor(
    snapshot: Snapshot,
    private readonly keys: readonly SortKey[],
  ) {
    this.docValues = snapshot.views.map(({ segment }) => keys.map(({ field }) => segment.records.values(field)));
  }

  rowOf(position: number, document: number): Row {
    return this.keys.map(({ descending }, key) => this.docValues[position][key].extremeOf(document, descending));
  }

  compareRows = (a: Row, b: Row): number => {
    let order = 0;
    for (let key = 0; order === 0 && key < a.length; key++)
      order = compareValues(a[key], b[key], this.keys[key].descending);
    return order;
  };

  compareTo(position: number, document: number, row: Row): number {
    let order = 0;
    for (let key = 0; order === 0 && key < row.length; key++) {
      const { descending } = this.keys[key];
      order = compareValues(this.docValues[position][key].extremeOf(document, descending), row[key], descending);
    }
    return order;
  }
}

/** The values of the last document of the first `limit`. */
function* lastRow(order: Order, matches: readonly Bitmap[], limit: number): Work<Row | undefined> {
  let rows: Row[] = [];
  let last: Row | undefined;
  const prune = (): void => {
    rows = rows.sort(order.compareRows).slice(0, limit);
    last = rows.at(-1);
  };
  for (const [position, bits] of matches.entries()) {
    for (const document of listBits(bits)) {
      if (last && order.compareTo(position, document, last) >= 0) continue;
      if (rows.push(order.rowOf(position, document)) > 2 * limit + 64) prune();
    }
    yield;
  }
  prune();
  return last;
}

/** The first `limit` matches by the keys. Ties go by score, so only the documents that can be on the page are scored. */
export function* sortMatches(
  snapshot: Snapshot,
  matches: readonly Bitmap[],
  keys: readonly SortKey[],
  limit: number,
  best: Best,
): Work<Scored[]> {
  const order = new Order(snapshot, keys);
  const last = yield* lastRow(order, matches, limit);
  if (!last) return [];
  const [before, tied] = [0, 1].map(() => snapshot.views.map(({ segment }) => emptyBitmap(segment.count)));
  for (const [position, bits] of matches.entries()) {
    for (const document of listBits(bits)) {
      const place = order.compareTo(position, document, last);
      if (place <= 0) setBit((place < 0 ? before : tied)[position], document);
    }
    yield;
  }
  const certain = (yield* best(before, limit))
    .map((hit) => ({
      hit,
      row: order.rowOf(Math.floor(hit.address / SEGMENT_CAPACITY), hit.address % SEGMENT_CAPACITY),
    }))
    .sort((a, b) => order.compareRows(a.row, b.row));
  return [...certain.map(({ hit }) => hit), ...(yield* best(tied, limit - certain.length))];
}
