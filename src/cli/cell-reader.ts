import { messageOf } from '../errors.js';
import {
  AmbiguousCell,
  DateColumn,
  type DateOrder,
  type DecimalMark,
  isMissing,
  NumberColumn,
  readBoolean,
} from '../input/cells.js';
import type { Row } from '../input/json.js';
import { COORDINATE_NAMES, degreesOf, readPoint } from '../input/points.js';
import { badInput, placeOf } from '../input/text.js';
import { mentions } from '../schema/paths.js';
import type { FilterType } from '../schema/settings.js';
import { describe, describeAs, EXPECTED, isRecord, toValue } from '../schema/values.js';
import { looseName } from './loose-name.js';
import type { Warnings } from './warnings.js';

export interface CellFlags {
  readonly decimal?: DecimalMark | undefined;
  readonly dates?: DateOrder | undefined;
  readonly dropZeros?: boolean | undefined;
  readonly skipBadCells?: boolean | undefined;
  readonly update?: boolean | undefined;
  readonly point?: readonly PointColumns[] | undefined;
}

/** A point, and the columns of its latitude and its longitude. */
export type PointColumns = readonly [name: string, lat: string, lon: string];

/** Changes each value at a dotted path, through any arrays on the way. A value that becomes undefined is left out. */
export function updatePath(
  parent: unknown,
  path: string,
  change: (value: unknown) => unknown,
  changesItems = true,
): void {
  if (Array.isArray(parent)) for (const item of parent) updatePath(item, path, change, changesItems);
  if (!isRecord(parent)) return;
  if (Object.hasOwn(parent, path)) {
    const changeAll = (value: unknown): unknown =>
      Array.isArray(value) && changesItems ? value.map(changeAll).filter((item) => item !== undefined) : change(value);
    parent[path] = changeAll(parent[path]);
    if (parent[path] === undefined) delete parent[path];
  }
  for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
    const key = path.slice(0, dot);
    if (Object.hasOwn(parent, key)) updatePath(parent[key], path.slice(dot + 1), change, changesItems);
  }
}

const isPair = (coordinates: Row | undefined): boolean =>
  coordinates?.lat !== undefined && coordinates.lon !== undefined;

function isSamePoint(point: unknown, coordinates: Row | undefined): boolean {
  return isRecord(point) && ['lat', 'lon'].every((key) => point[key] === degreesOf(coordinates?.[key]));
}

/** Turns the cells of one filterable column, in one file, into values of its type. */
export class CellReader {
  private readonly numbers: NumberColumn;
  private readonly dates: DateColumn;

  constructor(
    readonly column: { readonly path: string; readonly name: string; readonly type: FilterType },
    private readonly flags: CellFlags,
    likelyMark: DecimalMark | undefined,
    private readonly warnings: Warnings,
  ) {
    this.numbers = new NumberColumn(flags.decimal, likelyMark, flags.dropZeros);
    this.dates = new DateColumn(flags.dates);
  }

  /** Makes a point that has no column of its own from two columns such as `lat` and `lng`. Tells whether it did. */
  joinCoordinates(document: Row): boolean {
    const point = this.lacksOwnPoint(document) ? this.coordinatesIn(document) : undefined;
    if (point) document[this.column.name] = point;
    return point !== undefined;
  }

  /** Has a patch that changes or clears either coordinate do the same to the point that was made of them. */
  movePoint(patch: Row, before: Row, line: number): void {
    const isCoordinate = (key: string): boolean =>
      this.pointColumns?.includes(looseName(key)) ?? /lat|lon|lng/i.test(key);
    if (!this.lacksOwnPoint(patch) || !Object.keys(patch).some(isCoordinate)) return;
    const { name } = this.column;
    const [old, moved] = [before, { ...before, ...patch }].map((row) => this.coordinatesIn(row));
    const given = this.coordinatesIn(patch);
    const isGivenWhole = moved?.lat === given?.lat && moved?.lon === given?.lon && isPair(given);
    const isMoved = JSON.stringify(old) !== JSON.stringify(moved);
    const hasOwn = mentions(before, name) && before[name] !== null && !isSamePoint(before[name], old);
    if (!isGivenWhole && (hasOwn || !isMoved)) return;
    patch[name] = moved ?? null;
    this.readInto(patch, line);
    patch[name] ??= null;
  }

  readInto(document: Row, line: number | undefined): void {
    const { path, name, type } = this.column;
    updatePath(document, name, (cell) => {
      const subject = (): string => `${describeAs(type, cell)} in the column ${describe(name)}`;
      try {
        return this.valueOf(cell, (number) =>
          this.warnings.add('roundedCells', `${placeOf(path, line)}: ${subject()} is rounded to ${number}`),
        );
      } catch (error) {
        const problem = `${subject()} ${messageOf(error)}`;
        if (error instanceof AmbiguousCell) throw badInput(path, line, problem);
        if (!this.flags.skipBadCells)
          throw badInput(path, line, `${problem}. To leave out such ${type} cells, set --skip-bad-cells`);
        this.warnings.add('skippedCells', `${placeOf(path, line)}: ${problem}`);
        return undefined;
      }
    });
  }

  /** The loose names of the two columns that `--point` gives this one. */
  private get pointColumns(): string[] | undefined {
    return this.flags.point
      ?.find(([name]) => name === this.column.name)
      ?.slice(1)
      .map(looseName);
  }

  private lacksOwnPoint(row: Row): boolean {
    const { name, type } = this.column;
    return type === 'point' && !Object.hasOwn(row, name) && !Object.hasOwn(row, name.split('.')[0]);
  }

  private coordinatesIn(row: Row): Row | undefined {
    const { name } = this.column;
    const keys = new Map(Object.keys(row).map((key) => [looseName(key), key]));
    const cellOf = (names: readonly string[], given: string | undefined): unknown => {
      const wanted = given
        ? [given]
        : [`${name}.`, name, ''].flatMap((prefix) => names.map((other) => looseName(prefix + other)));
      const key = wanted.map((loose) => keys.get(loose)).find(Boolean);
      const cell = key === undefined ? undefined : (row[key] ?? undefined);
      return typeof cell === 'string' && isMissing(cell) ? undefined : cell;
    };
    const [lat, lon] = this.pointColumns ?? [];
    const point = { lat: cellOf(COORDINATE_NAMES.lat, lat), lon: cellOf(COORDINATE_NAMES.lon, lon) };
    return point.lat === undefined && point.lon === undefined ? undefined : point;
  }

  private valueOf(cell: unknown, onRounded: (number: number) => void): unknown {
    const { type } = this.column;
    if (type === 'keyword') return typeof cell === 'number' || typeof cell === 'boolean' ? String(cell) : cell;
    if (type === 'boolean' && typeof cell === 'number') return readBoolean(String(cell));
    if (type === 'point' && isRecord(cell)) return readPoint(cell);
    if (typeof cell !== 'string') {
      if (cell !== null && toValue(type, cell) === undefined) throw new Error(`is not ${EXPECTED[type]}`);
      return cell;
    }
    if (isMissing(cell)) {
      // A spreadsheet writes #N/A where a lookup failed, and nobody meant that to remove anything.
      if (this.flags.update && !/^(null)?$/i.test(cell.trim()))
        throw new Error('would remove the stored value. Write null to remove it, or leave the cell empty to keep it');
      return null;
    }
    if (type === 'point') return readPoint(cell);
    if (type === 'number') return this.numbers.read(cell, onRounded);
    return type === 'date' ? this.dates.read(cell.trim()) : readBoolean(cell.trim());
  }
}
