import { NumenError } from '../../errors.js';
import {
  asDegrees,
  type Box,
  type Circle,
  coordinatesOf,
  isLatitude,
  isLongitude,
  type Point,
} from '../../schema/points.js';
import { describe, isRecord } from '../../schema/values.js';

type Rule = readonly [passes: (value: unknown) => boolean, expected: string];

const LATITUDE: Rule = [isLatitude, 'a latitude from -90 to 90'];
const LONGITUDE: Rule = [isLongitude, 'a longitude from -180 to 180'];
const METRES: Rule = [(value) => Number.isFinite(value) && (value as number) >= 0, 'a finite number of at least 0'];

const POINT = { lat: LATITUDE, lon: LONGITUDE };
const CIRCLE = { ...POINT, meters: METRES };
const BOX = { south: LATITUDE, west: LONGITUDE, north: LATITUDE, east: LONGITUDE };

const invalid = (message: string): NumenError => new NumenError('INVALID_QUERY', message);

function parseNumbers<Key extends string>(given: unknown, rules: Record<Key, Rule>, at: string): Record<Key, number> {
  if (!isRecord(given)) throw invalid(`${at} must be { ${Object.keys(rules).join(', ')} }, not ${describe(given)}`);
  const entries = Object.entries<Rule>(rules).map(([key, [passes, expected]]) => {
    if (given[key] === undefined)
      throw invalid(
        `${at}.${key} is missing. It has only ${Object.keys(given).slice(0, 8).map(describe).join(', ') || 'no keys'}`,
      );
    const value = asDegrees(given[key]);
    if (!passes(value)) throw invalid(`${at}.${key} must be ${expected}, not ${describe(given[key])}`);
    return [key, value];
  });
  return Object.fromEntries(entries);
}

const withLatAndLon = (given: unknown): unknown =>
  isRecord(given) && (given.type === 'Point' || 'lng' in given) ? { ...given, ...coordinatesOf(given) } : given;

/** It may have other keys, as a document's own point may. */
export const parsePoint = (given: unknown, at: string): Point => parseNumbers(withLatAndLon(given), POINT, at);

export function parseArea(given: unknown, at: string): Circle | Box {
  const names = (rules: object): boolean => isRecord(given) && Object.keys(rules).some((key) => key in given);
  if (names(CIRCLE) === names(BOX))
    throw invalid(`${at} must be either { lat, lon, meters } or { south, west, north, east }`);
  if (names(CIRCLE)) return parseNumbers(withLatAndLon(given), CIRCLE, at);
  const box = parseNumbers(given, BOX, at);
  if (box.south > box.north) throw invalid(`${at}.south is ${box.south}, which is above its north, ${box.north}`);
  return box;
}
