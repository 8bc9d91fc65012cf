// What `--fill-down` and `--list` do to a row, before its cells are read as values.
import { readList } from '../input/cells.js';
import type { Row } from '../input/json.js';
import { setOwn } from '../schema/paths.js';
import { updatePath } from './cell-reader.js';

export interface ShapeFlags {
  readonly list?: readonly string[] | undefined;
  readonly fillDown?: string | undefined;
}

const isEmpty = (cell: unknown): boolean => cell === undefined || cell === null || cell === '';

/** Shopify's name for what each variant has of its own, such as `Variant Barcode`. */
const OF_ONE_VARIANT = /^variant\b/i;

export class RowShaper {
  /** By the value in the column of `--fill-down`. JSON is compact, and gives each later row a copy of its own. */
  private readonly firstRows = new Map<unknown, string>();

  constructor(
    private readonly flags: ShapeFlags,
    private readonly idField: string,
  ) {}

  /** Whether a row has a value of its own in some of the columns, besides that of `--fill-down`. */
  hasOwn(row: Row, columns: readonly string[]): boolean {
    return columns.some((name) => name !== this.flags.fillDown && !isEmpty(row[name]));
  }

  /** Tells whether the row repeated an earlier one. It never takes that one's id, which would make it replace it. */
  fillDown(row: Row): boolean {
    const key = this.flags.fillDown === undefined ? undefined : row[this.flags.fillDown];
    if (isEmpty(key)) return false;
    const first = this.firstRows.get(key);
    if (first === undefined) this.firstRows.set(key, JSON.stringify(row));
    for (const [name, cell] of Object.entries(JSON.parse(first ?? '{}')))
      if (name !== this.idField && !OF_ONE_VARIANT.test(name) && (!Object.hasOwn(row, name) || isEmpty(row[name])))
        setOwn(row, name, cell);
    return first !== undefined;
  }

  splitLists(row: Row): void {
    for (const name of this.flags.list ?? [])
      updatePath(row, name, (cell) => (typeof cell === 'string' ? readList(cell) : cell), false);
  }
}
