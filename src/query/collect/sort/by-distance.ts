import type { Scored } from '../../../engine/query.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { orderOfNumbers } from '../../../scheduling/radix-sort.js';
import { boxAround, distance, GREATEST_DISTANCE, type Point } from '../../../schema/points.js';
import type { Value } from '../../../schema/values.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import { ascending, lookUp, type SortOrder } from './sort-order.js';
import { type Column, type Route, Walk } from './walk.js';

/** In metres. Each later ring reaches twice as far. */
const FIRST_RADIUS = 1000;

/** Sorts by the distance to each document's nearest point. */
export class ByDistance extends Walk implements SortOrder {
  constructor(
    snapshot: Snapshot,
    field: number,
    private readonly from: Point,
  ) {
    super(snapshot, field);
  }

  compare(a: Value, b: Value): number {
    return ascending(a, b);
  }

  valuesOf(hits: readonly Scored[]): Steps<(number | undefined)[]> {
    return lookUp(this.snapshot, this.field, hits, (values, document) => {
      const ordinals = Array.from(values.ordinalsOf(document));
      if (ordinals[0] === values.missing) return undefined;
      const { points } = values;
      let nearest = Number.POSITIVE_INFINITY;
      for (const ordinal of ordinals)
        nearest = Math.min(nearest, distance(this.from, points.latitudeAt(ordinal), points.longitudeAt(ordinal)));
      return nearest;
    });
  }

  protected *route(columns: readonly Column[]): Route {
    for (let inner = -1, outer = FIRST_RADIUS; inner < GREATEST_DISTANCE; inner = outer, outer *= 2)
      yield* this.ring(columns, inner, outer);
  }

  /** The points that are further than `inner`, and no further than `outer`. */
  private *ring(columns: readonly Column[], inner: number, outer: number): Route {
    const { from } = this;
    const box = boxAround({ ...from, meters: outer });
    const [holders, ordinals, distances]: [Column[], number[], number[]] = [[], [], []];
    for (const column of columns) {
      yield* column.values.points.forEachIn(box, (ordinal, lat, lon) => {
        const meters = column.counts[ordinal] > 0 ? distance(from, lat, lon) : inner;
        if (!(meters > inner && meters <= outer)) return;
        holders.push(column);
        ordinals.push(ordinal);
        distances.push(meters);
      });
      yield;
    }
    for (const at of yield* orderOfNumbers(new Float64Array(distances)))
      yield { column: holders[at], ordinal: ordinals[at], value: distances[at] };
  }
}
