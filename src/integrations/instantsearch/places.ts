// Algolia's geographic search, as a filter and a sort.
import type { Where } from '../../api/options/types.js';
import { valuesIn } from '../../query/execute/document-filter.js';
import { type Box, type Point, pointOf } from '../../schema/points.js';
import { describe } from '../../schema/values.js';
import type { Filterable } from './filters.js';
import { badRequest, isGiven, type Params } from './protocol.js';

export interface Places {
  readonly filters: Where[];
  readonly sort: Record<string, { near: Point }>[];
}

const MOST_BOXES = 8;

export function pointFieldOf(filterable: Filterable): string | undefined {
  const points = [...filterable.keys()].filter((field) => filterable.get(field) === 'point');
  return points.length === 1 ? points[0] : points.find((field) => field === '_geoloc');
}

function pointField(filterable: Filterable): string {
  const field = pointFieldOf(filterable);
  if (field !== undefined) return field;
  throw badRequest('A geographic search needs one point field to filter by, or one that is named _geoloc');
}

/** A map draws only the hits that have `_geoloc: { lat, lng }`. A point that the hit lacks stays hidden. */
export function addGeoloc(hit: Record<string, unknown>, path: string): void {
  const places = valuesIn(hit, { path, type: 'point' }).map((value) => pointOf(value as string));
  const all = places.map(({ lat, lon }) => ({ lat, lng: lon }));
  if (all.length > 0) hit._geoloc = all.length === 1 ? all[0] : all;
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

/** Between any two opposite corners. A map that spans the date line gives its north-east one first, far to the west. */
function boxOf([lat, lon, otherLat, otherLon]: readonly number[]): Box {
  if (lat > otherLat && otherLon - lon > 180 && lon >= -180 && otherLon <= 180 && otherLon - lon < 360)
    return boxOf([lat, lon + 360, otherLat, otherLon]);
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
    if (degrees.length > 4 * MOST_BOXES) throw badRequest(`insideBoundingBox may have ${MOST_BOXES} boxes`);
    const boxes = Array.from({ length: degrees.length / 4 }, (_, at) => boxOf(degrees.slice(4 * at, 4 * at + 4)));
    return { filters: [{ or: boxes.map((within) => ({ [field]: { within } })) }], sort: [] };
  }
  if (!isGiven(params.aroundLatLng)) return { filters: [], sort: [] };
  const [field, [lat, lon]] = [pointField(filterable), degreesIn(params, 'aroundLatLng', (count) => count === 2)];
  const near = { lat, lon: wrapped(lon) };
  const filter: Where =
    (params.aroundRadius ?? 'all') === 'all'
      ? { not: { [field]: null } }
      : { [field]: { within: { ...near, meters: params.aroundRadius as number } } };
  return { filters: [filter], sort: [{ [field]: { near } }] };
}
