// Places, as people write them in a table.
import type { Point } from '../schema/points.js';
import { EXPECTED, isRecord, toValue } from '../schema/values.js';

/** The names that a column of each coordinate goes by, in lower case. */
export const COORDINATE_NAMES = { lat: ['lat', 'latitude'], lon: ['lon', 'lng', 'long', 'longitude'] };

/** A name in lower case, with `lat` or `lon` for whichever of those names it ends in. */
export const withShortCoordinate = (name: string): string =>
  name.replace(/latitude$/, 'lat').replace(/(lng|long|longitude)$/, 'lon');

/** No coordinate has thousands, so a point and a comma can both only be the decimal mark. */
const DEGREES = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** The first of these that makes two parts. A bare comma is last, since it may be a decimal mark. */
const SEPARATORS = [/\s*;\s*/, /\s*,\s+/, /\s+/, /,/];

export function degreesOf(cell: unknown): unknown {
  if (typeof cell !== 'string') return cell;
  const text = cell.trim().replace('−', '-').replace(/°$/, '');
  return DEGREES.test(text) ? Number(text.replace(',', '.')) : cell;
}

function pairIn(text: string): { lat?: string; lon?: string } {
  const inner = text.trim().replace(/^\((.*)\)$/, '$1');
  const [lat, lon] = SEPARATORS.map((separator) => inner.split(separator)).find(({ length }) => length === 2) ?? [];
  return { lat, lon };
}

/** From `lat, lon` as text, or from an object with those keys. Any other keys of that stay. */
export function readPoint(cell: unknown): Point {
  const given = typeof cell === 'string' ? pairIn(cell) : cell;
  const point = isRecord(given) ? { ...given, lat: degreesOf(given.lat), lon: degreesOf(given.lon) } : given;
  if (toValue('point', point) === undefined) throw new Error(`is not "lat, lon", or ${EXPECTED.point}`);
  return point as Point;
}
