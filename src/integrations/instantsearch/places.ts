// Algolia's geographic search, as a filter and a sort.
import type { Where } from '../../api/options/types.js';
import type { Box, Point } from '../../schema/points.js';
import { describe } from '../../schema/values.js';
import type { Filterable } from './filters.js';
import { badRequest, countIn, type Params } from './protocol.js';

export interface Places {
  readonly filters: Where[];
  readonly sort: Record<string, { near: Point }>[];
}

export const isGiven = (value: unknown): boolean => Boolean(value) && [value].flat().length > 0;

function pointField(filterable: Filterable): string {
  const points = [...filterable].flatMap(([field, type]) => (type === 'point' ? field : []));
  if (points.length === 1 || points.includes('_geoloc')) return points.length === 1 ? points[0] : '_geoloc';
  throw badRequest('A geographic search needs one point field to filter by, or one that is named _geoloc');
}

/** They come as text with commas, or as lists. */
function degreesIn(params: Params, name: string, isWhole: (count: number) => boolean): number[] {
  const given = params[name];
  const items = typeof given === 'string' ? given.replace(/[[\]]/g, '').split(',') : [given].flat(2);
  const degrees = items.map((item) => (typeof item === 'string' && item.trim() !== '' ? Number(item) : item));
  if (isWhole(degrees.length) && degrees.every(Number.isFinite)) return degrees as number[];
  throw badRequest(`${name} cannot be read as latitudes and longitudes: ${describe(given)}`);
}

/** A map that has been dragged round the world gives longitudes past 180. */
const wrapped = (lon: number): number => (Math.abs(lon) <= 180 ? lon : lon - 360 * Math.round(lon / 360));

/** Between any two opposite corners. */
function boxOf([lat, lon, otherLat, otherLon]: readonly number[]): Box {
  const isRound = Math.abs(lon - otherLon) >= 360;
  return {
    south: Math.max(-90, Math.min(lat, otherLat)),
    north: Math.min(90, Math.max(lat, otherLat)),
    west: isRound ? -180 : wrapped(Math.min(lon, otherLon)),
    east: isRound ? 180 : wrapped(Math.max(lon, otherLon)),
  };
}

/** As with Algolia, a box overrules a centre. */
export function placesOf(params: Params, filterable: Filterable): Places {
  if (isGiven(params.insideBoundingBox)) {
    const [field, degrees] = [
      pointField(filterable),
      degreesIn(params, 'insideBoundingBox', (count) => count % 4 === 0),
    ];
    const boxes = Array.from({ length: degrees.length / 4 }, (_, at) => boxOf(degrees.slice(4 * at, 4 * at + 4)));
    return { filters: [{ or: boxes.map((within) => ({ [field]: { within } })) }], sort: [] };
  }
  if (!isGiven(params.aroundLatLng)) return { filters: [], sort: [] };
  const [field, [lat, lon]] = [pointField(filterable), degreesIn(params, 'aroundLatLng', (count) => count === 2)];
  const near = { lat, lon: wrapped(lon) };
  const filter: Where =
    (params.aroundRadius ?? 'all') === 'all'
      ? { not: { [field]: null } }
      : { [field]: { within: { ...near, meters: countIn(params, 'aroundRadius', 0) } } };
  return { filters: [filter], sort: [{ [field]: { near } }] };
}
