import type { Value } from '../../schema/values.js';
import type { DocValues } from '../../storage/records/doc-values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { SortKey } from '../request.js';

/** A document's value for each key. */
export type Row = readonly (Value | undefined)[];

/** Missing values come last in either direction. */
function compareValues(a: Value | undefined, b: Value | undefined, descending: boolean): number {
  if (a === b) return 0;
  if (a === undefined || b === undefined) return a === undefined ? 1 : -1;
  return a < b === descending ? 1 : -1;
}

/** Orders documents by their values. One with many sorts by its least when ascending, and its greatest otherwise. */
export class SortOrder {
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
