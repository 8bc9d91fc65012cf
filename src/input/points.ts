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

/** A GeoJSON point, or one in well-known text, as a database exports them. Both have the longitude first. */
function geometryIn(text: string): unknown {
  const [, lon, lat] = /^(?:SRID=4326;)?POINT ?\((\S+) (\S+)\)$/i.exec(text.trim()) ?? [];
  if (lat) return { lat, lon };
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** From `lat, lon` as text, from a geometry, or from an object with those keys. Any other keys of that stay. */
export function readPoint(cell: unknown): Point {
  const given = typeof cell === 'string' ? (geometryIn(cell) ?? pairIn(cell)) : cell;
  const hasDegrees = isRecord(given) && !('coordinates' in given);
  const point = hasDegrees ? { ...given, lat: degreesOf(given.lat), lon: degreesOf(given.lon) } : given;
  if (toValue('point', point) === undefined) throw new Error(`is not "lat, lon", or ${EXPECTED.point}`);
  return point as Point;
}
