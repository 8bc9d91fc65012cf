import fc from 'fast-check';
import { expect, it } from 'vitest';
import { client, contractRuns, indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

const filterable = { place: 'point', open: 'boolean' };
/** In metres. Nearer than this to an edge or to each other, rounding may decide. */
const BLUR = client ? 2 : 0.2;

const degrees = (most) =>
  fc.oneof(
    fc.constantFrom(-most, most, 0),
    fc.integer({ min: -most * 8, max: most * 8 }).map((eighths) => eighths / 8),
    fc.tuple(fc.constantFrom(-1, 1), fc.nat(32)).map(([side, steps]) => side * (most - steps / 16)),
  );
const point = fc.record({ lat: degrees(90), lon: degrees(180) });
const place = fc.oneof({ arbitrary: point, weight: 6 }, fc.constant(null), fc.array(point, { maxLength: 3 }));
const documents = fc
  .array(fc.record({ place, open: fc.boolean(), text: fc.constantFrom('cafe', 'bar') }), {
    maxLength: 120,
    size: 'max',
  })
  .map((items) => items.map((item, id) => ({ id, ...item })));

/** By the angle between two unit vectors, where the index uses haversines. */
function metresBetween(...ends) {
  const [a, b] = ends.map(({ lat, lon }) => {
    const [up, around] = [lat, lon].map((angle) => (angle * Math.PI) / 180);
    return [Math.cos(up) * Math.cos(around), Math.cos(up) * Math.sin(around), Math.sin(up)];
  });
  const length = (sign) => Math.hypot(...a.map((part, at) => part + sign * b[at]));
  return 6_371_000 * 2 * Math.atan2(length(-1), length(1));
}

const pointsOf = ({ place }) => [place ?? []].flat();
const nearest = (item, from) => Math.min(...pointsOf(item).map((other) => metresBetween(from, other)));

function isInBox({ lat, lon }, { south, west, north, east }) {
  const width = east >= west ? east - west : east - west + 360;
  return lat >= south && lat <= north && (Math.abs(lat) === 90 || (lon - west + 720) % 360 <= width);
}

/** In two segments or more, with some documents removed, and merged if `merges`. */
async function placesOf(items, merges) {
  const index = await indexOf(items.slice(0, 50), { filterable });
  await index.add(items.slice(50));
  await index.remove(items.filter(({ id }) => id % 7 === 3).map(({ id }) => id));
  await (merges && !client ? index.compact() : index.commit());
  return { index, live: items.filter(({ id }) => id % 7 !== 3) };
}

it('finds the points in a circle and in a box, across the date line and at the poles', async () => {
  const meters = fc.oneof(fc.nat(400_000), fc.nat(21_000_000));
  const areas = fc.array(fc.tuple(point, meters, point), { minLength: 5 });
  const property = fc.asyncProperty(documents, fc.boolean(), areas, async (items, merges, list) => {
    const { index, live } = await placesOf(items, merges);
    const passing = (within) => found(index, '', { where: { place: { within } }, limit: 200 });
    const idsWhere = (test) => live.filter(test).map(({ id }) => id);
    for (const [centre, meters, corner] of list) {
      const inCircle = await passing({ ...centre, meters });
      expect(inCircle).toEqual(expect.arrayContaining(idsWhere((item) => nearest(item, centre) < meters - BLUR)));
      expect(idsWhere((item) => nearest(item, centre) <= meters + BLUR)).toEqual(expect.arrayContaining(inCircle));
      const [south, north] = [centre.lat, corner.lat].sort((a, b) => a - b);
      const box = { south, north, west: centre.lon, east: corner.lon };
      expect(await passing(box)).toEqual(idsWhere((item) => pointsOf(item).some((other) => isInBox(other, box))));
      for (const within of client ? [] : [box, { ...centre, meters }]) {
        const seen = await Promise.all(live.map(({ id }) => index.scope({ place: { within } }).get(id)));
        expect(seen.flatMap((item) => item?.id ?? [])).toEqual(await passing(within));
      }
    }
  });
  await fc.assert(property, contractRuns(40));
});

it('puts the nearest first, with its distance, and those with no point last', async () => {
  const searches = fc.array(fc.tuple(point, fc.constantFrom('', 'cafe'), fc.nat(20), fc.nat(100)), { minLength: 5 });
  const property = fc.asyncProperty(documents, fc.boolean(), searches, async (items, merges, list) => {
    const { index, live } = await placesOf(items, merges);
    for (const [near, query, offset, limit] of list) {
      const { hits } = await index.search(query, { where: { open: true }, sort: { place: { near } }, offset, limit });
      const matching = live.filter(({ open, text }) => open && text.includes(query));
      const distances = matching.map((item) => nearest(item, near)).sort((a, b) => a - b || 0);
      const expected = distances.slice(offset, offset + limit);
      expect(new Set(hits.map(({ id }) => id)).size).toBe(expected.length);
      for (const [at, { id, distance }] of hits.entries()) {
        expect(matching).toContainEqual(items[id]);
        if (expected[at] === Infinity) expect([distance, pointsOf(items[id])]).toEqual([undefined, []]);
        // Haversines lose precision toward the far side of the Earth.
        else
          for (const metres of [expected[at], nearest(items[id], near)])
            expect(Math.abs(distance - metres)).toBeLessThan(BLUR);
      }
    }
  });
  await fc.assert(property, contractRuns(40));
});

it('finds a point by a circle of no size, and a missing one by null', async () => {
  const paris = { lat: 48.8566, lon: 2.3522 };
  const index = await indexOf([{ id: 1, place: paris }, { id: 2 }], { filterable });
  expect(await found(index, '', { where: { place: { within: { ...paris, meters: 0 } } } })).toEqual([1]);
  expect(await found(index, '', { where: { place: null } })).toEqual([2]);
});

it('names a wrong coordinate, and changes nothing', async () => {
  const index = await indexOf([], { filterable });
  const adding = () => index.add([{ id: 1 }, { id: 2, place: { lat: 91, lon: 0 } }]);
  await expectFailure(adding, 'INVALID_DOCUMENT', /id 2.*lat: 91, lon: 0.*"place"/);
  await index.commit();
  expect(await found(index, '')).toEqual([]);
  for (const [options, message] of [
    [{ where: { place: { within: { lat: 91, lon: 0, meters: 5 } } } }, /within\.lat.*91/],
    [{ where: { place: { within: { lat: 0, lon: 0, meters: -1 } } } }, /within\.meters.*-1/],
    [{ where: { place: { within: { south: 5, north: 4, west: 0, east: 1 } } } }, /south/],
    [{ where: { place: { gt: 5 } } }, /unknown operator "gt"/],
    [{ sort: { place: { near: { lat: 0, lon: 181 } } } }, /near\.lon.*181/],
    [{ sort: { place: 'asc' } }, /needs \{ near/],
    [{ facets: ['place'] }, /facets names "place", which is filterable as a point/],
  ])
    await expectFailure(() => index.search('', options), 'INVALID_QUERY', message);
});
