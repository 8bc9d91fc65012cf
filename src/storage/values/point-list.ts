import { firstFailing } from '../../platform/bisection.js';
import type { Steps } from '../../scheduling/pacing.js';
import { orderOfNumbers } from '../../scheduling/radix-sort.js';
import { inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import { type Box, isBetweenMeridians, pointValue } from '../../schema/points.js';
import { type ColumnParts, type Facts, Kind, type Lists } from './column-layout.js';
import type { ColumnBytes, Items, StoredList } from './stored-list.js';

const POINTS_PER_STEP = 8192;

function* picked<List extends Float64Array | Uint32Array>(items: List, order: Uint32Array): Steps<List> {
  const copy = items.slice() as List;
  yield* inSteps(0, order.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) copy[at] = items[order[at]];
  });
  return copy;
}

/** Sorts points and drops their repeats. `ordinals` tell where each of those that were given has gone. */
export function* writePoints(
  lats: Float64Array,
  lons: Float64Array,
): Steps<{ dictionary: ColumnParts; ordinals: Uint32Array }> {
  const byLongitude = yield* orderOfNumbers(lons);
  const order = yield* picked(byLongitude, yield* orderOfNumbers(yield* picked(lats, byLongitude)));
  const values = new Float64Array(2 * order.length);
  const ordinals = new Uint32Array(order.length);
  let size = 0;
  yield* inSteps(0, order.length, LIGHT_STEP, (from, to) => {
    for (const entry of order.subarray(from, to)) {
      if (size === 0 || lats[entry] !== values[2 * size - 2] || lons[entry] !== values[2 * size - 1]) {
        values[2 * size] = lats[entry];
        values[2 * size++ + 1] = lons[entry];
      }
      ordinals[entry] = size - 1;
    }
  });
  const facts = { kind: Kind.points, distinct: size };
  return { dictionary: { facts, lists: { values: values.subarray(0, 2 * size) } }, ordinals };
}

/** It must read no list of a column, since that would overwrite the coordinates. */
export type PointVisitor = (ordinal: number, lat: number, lon: number) => void;

function visitBetweenMeridians(coordinates: Items, first: number, box: Box, visit: PointVisitor): void {
  for (let at = 0; at < coordinates.length; at += 2) {
    const [lat, lon] = [coordinates[at], coordinates[at + 1]];
    if (isBetweenMeridians(box, lat, lon)) visit(first + at / 2, lat, lon);
  }
}

/** The distinct points of a column, from south to north and then from west to east. A point's ordinal is its place here. */
export class PointList {
  readonly size: number;
  /** The latitude and the longitude of each. */
  private readonly coordinates: StoredList;

  constructor(bytes: ColumnBytes, facts: Facts, lists: Lists<StoredList>) {
    this.size = facts.distinct;
    this.coordinates = lists.values;
    if (this.coordinates.length !== 2 * this.size) throw bytes.unreadable();
  }

  at(ordinal: number): string {
    return pointValue(this.latitudeAt(ordinal), this.longitudeAt(ordinal));
  }

  latitudeAt(ordinal: number): number {
    return this.coordinates.at(2 * ordinal);
  }

  longitudeAt(ordinal: number): number {
    return this.coordinates.at(2 * ordinal + 1);
  }

  /** Reads the band between the box's latitudes, and no more. */
  forEachIn(box: Box, visit: PointVisitor): Steps<void> {
    const first = firstFailing(0, this.size, (ordinal) => this.latitudeAt(ordinal) < box.south);
    const end = firstFailing(first, this.size, (ordinal) => this.latitudeAt(ordinal) <= box.north);
    return inSteps(first, end, POINTS_PER_STEP, (from, to) =>
      visitBetweenMeridians(this.coordinates.range(2 * from, 2 * to), from, box, visit),
    );
  }
}
