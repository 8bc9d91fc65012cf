// Places on the Earth, which is taken for a sphere.

/** A place, in degrees. */
export interface Point {
  /** From -90 to 90. */
  readonly lat: number;
  /** From -180 to 180. */
  readonly lon: number;
}

/** A point in any of the forms that a document, a filter or a sort may give. */
export type GivenPoint =
  | { readonly lat: number | string; readonly lon: number | string }
  | { readonly lat: number | string; readonly lng: number | string }
  | { readonly type: 'Point'; readonly coordinates: readonly (number | string)[] };

/** All that lies within some distance of a place. */
export interface Circle extends Point {
  /** The radius, along the surface. */
  readonly meters: number;
}

/** With its edges. Where `west` is greater than `east`, it crosses the date line. */
export interface Box {
  /** The least latitude. */
  readonly south: number;
  /** The longitude at which it starts. */
  readonly west: number;
  /** The greatest latitude. */
  readonly north: number;
  /** The longitude at which it ends, going east. */
  readonly east: number;
}

/** In metres. */
export const EARTH_RADIUS = 6_371_000;
export const GREATEST_DISTANCE = Math.PI * EARTH_RADIUS;
const RADIANS = Math.PI / 180;
/** In degrees, about a metre. It keeps rounding from putting a point of a circle outside the box around that. */
const SLACK = 1e-5;

export const isLatitude = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= 90;
export const isLongitude = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= 180;

const DECIMAL = /^\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** Databases give their exact numbers as strings. */
export const asDegrees = (value: unknown): unknown =>
  typeof value === 'string' && value.length < 64 && DECIMAL.test(value) ? Number(value) : value;

/** Those of `{ lat, lon }` or `{ lat, lng }`, or of a GeoJSON point, which has the longitude first. They are not checked. */
export function coordinatesOf(given: Record<string, unknown>): { lat: unknown; lon: unknown } {
  const isGeoJson = given.type === 'Point' && Array.isArray(given.coordinates) && given.lat === undefined;
  const [lon, lat] = isGeoJson ? (given.coordinates as unknown[]) : [given.lon ?? given.lng, given.lat];
  return { lat: asDegrees(lat), lon: asDegrees(lon) };
}

/** Whether an entry of a point only says where it is, and so is no text to search. */
export const isCoordinatePart = (key: string, value: unknown): boolean =>
  ['lat', 'lon', 'lng', 'coordinates', 'crs'].includes(key) || (key === 'type' && value === 'Point');

/** A point as a doc value. The text of a number gives that very number back. */
export const pointValue = (lat: number, lon: number): string => `${lat},${lon}`;

export function pointOf(value: string): Point {
  const comma = value.indexOf(',');
  return { lat: Number(value.slice(0, comma)), lon: Number(value.slice(comma + 1)) };
}

/** Exactly 0 at a pole, so that all of its longitudes are one place. */
const cosineOf = (lat: number): number => (Math.abs(lat) === 90 ? 0 : Math.cos(lat * RADIANS));

/** In metres, by the haversine formula. Rounded to a millimetre, since the last digits of a sine differ between runtimes. */
export function distance(from: Point, lat: number, lon: number): number {
  const apart = Math.abs(lon - from.lon);
  const northward = Math.sin(((lat - from.lat) * RADIANS) / 2);
  const eastward = Math.sin((Math.min(apart, 360 - apart) * RADIANS) / 2);
  const haversine = northward ** 2 + cosineOf(from.lat) * cosineOf(lat) * eastward ** 2;
  const metres = 2 * EARTH_RADIUS * Math.asin(Math.sqrt(Math.min(1, haversine)));
  return Math.round(metres * 1000) / 1000;
}

/** For a point between the box's latitudes. 180 and -180 are one meridian, and a pole lies on them all. */
export function isBetweenMeridians({ west, east }: Box, lat: number, lon: number): boolean {
  if (west <= east ? lon >= west && lon <= east : lon >= west || lon <= east) return true;
  return Math.abs(lat) === 90 || (Math.abs(lon) === 180 && (west === -lon || east === -lon));
}

/** A box that holds all of a circle. */
export function boxAround({ lat, lon, meters }: Circle): Box {
  const reach = meters / EARTH_RADIUS / RADIANS + SLACK;
  const [south, north] = [lat - reach, lat + reach];
  if (south <= -90 || north >= 90) return { south, north, west: -180, east: 180 };
  const width = Math.asin(Math.min(1, Math.sin(reach * RADIANS) / cosineOf(lat))) / RADIANS + SLACK;
  const [west, east] = [lon - width, lon + width];
  return { south, north, west: west < -180 ? west + 360 : west, east: east > 180 ? east - 360 : east };
}
