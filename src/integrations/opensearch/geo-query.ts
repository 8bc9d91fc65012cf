import { type Box, type Circle, EARTH_RADIUS } from '../../schema/points.js';
import type { Json } from './cluster.js';

/** The cluster's metres to one of ours, since its Earth has a slightly greater radius. */
export const CLUSTER_METRES = 6_371_008.7714 / EARTH_RADIUS;
/** A cluster keeps a point to about a centimetre. Areas grow by that, so that a point on an edge stays inside. */
const [SLACK_DEGREES, SLACK_METRES] = [1e-7, 0.015];

/** The box, and what else of the sphere it touches: a pole lies on every meridian, and 180 is -180. */
function piecesOf(box: Box): Box[] {
  const pieces = [box];
  for (const lat of [-90, 90])
    if (box.south === lat || box.north === lat) pieces.push({ south: lat, north: lat, west: -180, east: 180 });
  for (const lon of [-180, 180])
    if (box.west === lon || box.east === lon) pieces.push({ ...box, west: -lon, east: -lon });
  return pieces;
}

function boxQuery(field: string, { south, west, north, east }: Box): Json {
  const edges = {
    bottom: Math.max(south - SLACK_DEGREES, -90),
    left: Math.max(west - SLACK_DEGREES, -180),
    top: Math.min(north + SLACK_DEGREES, 90),
    right: Math.min(east + SLACK_DEGREES, 180),
  };
  return { geo_bounding_box: { [field]: edges } };
}

/** A point is within the area if it passes any of these. */
export function geoQueries(field: string, area: Circle | Box): Json[] {
  if (!('meters' in area)) return piecesOf(area).map((box) => boxQuery(field, box));
  const { lat, lon, meters } = area;
  return [{ geo_distance: { distance: meters * CLUSTER_METRES + SLACK_METRES, [field]: { lat, lon } } }];
}
