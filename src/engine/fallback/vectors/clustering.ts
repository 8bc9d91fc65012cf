// Groups vectors by direction, with k-means on a sample. It works in whole bytes, so both engines find the same groups.
import type { Steps } from '../../../scheduling/pacing.js';
import { SAMPLES_PER_CLUSTER, SEGMENT_CAPACITY, TRAINING_ROUNDS, VECTORS_PER_CLUSTER } from '../../format.js';
import { scrambled } from '../../scrambled.js';
import { roundToBytes } from './rotation.js';

/** An int8 row for each cluster, whose scale gives it unit length. */
export class Centres {
  readonly count: number;
  private readonly bytes: Int8Array;
  private readonly floats: Float32Array;

  /** `rows` start at a multiple of four in their buffer. */
  constructor(
    readonly rows: Uint8Array,
    private readonly width: number,
  ) {
    this.count = rows.length / (width + 4);
    this.bytes = new Int8Array(rows.buffer, rows.byteOffset, rows.length);
    this.floats = new Float32Array(rows.buffer, rows.byteOffset, rows.length / 4);
  }

  valuesOf(cluster: number): Int8Array {
    return this.bytes.subarray(cluster * (this.width + 4), cluster * (this.width + 4) + this.width);
  }

  scaleOf(cluster: number): number {
    return this.floats[this.scaleAt(cluster)];
  }

  set(cluster: number, direction: Float32Array): void {
    const values = this.valuesOf(cluster);
    roundToBytes(direction, values);
    const squares = values.reduce((sum, value) => sum + value * value, 0);
    this.floats[this.scaleAt(cluster)] = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  }

  /** The product of a centre with the point that starts at `first`. */
  productWith(cluster: number, points: Int8Array, first: number): number {
    const { bytes, width } = this;
    let sum = 0;
    for (let i = cluster * (width + 4), j = first, end = first + width; j < end; i += 4, j += 4) {
      const two = Math.imul(bytes[i], points[j]) + Math.imul(bytes[i + 1], points[j + 1]);
      sum = (sum + two + Math.imul(bytes[i + 2], points[j + 2]) + Math.imul(bytes[i + 3], points[j + 3])) | 0;
    }
    return Math.fround(Math.fround(sum) * this.scaleOf(cluster));
  }

  /** For each point, the first of the centres that are nearest by angle. */
  *nearestTo(points: Int8Array): Steps<Uint32Array> {
    const nearest = new Uint32Array(points.length / this.width);
    for (let point = 0; point < nearest.length; point++) {
      nearest[point] = this.nearestToOne(points, point * this.width);
      yield;
    }
    return nearest;
  }

  private nearestToOne(points: Int8Array, first: number): number {
    let [best, most] = [0, Number.NEGATIVE_INFINITY];
    for (let cluster = 0; cluster < this.count; cluster++) {
      const product = this.productWith(cluster, points, first);
      if (product > most) [best, most] = [cluster, product];
    }
    return best;
  }

  private scaleAt(cluster: number): number {
    return (((cluster + 1) * (this.width + 4)) >>> 2) - 1;
  }
}

/** One point from each of `wanted` equal stretches of them. It starts at a random place, and moves on with each round. */
function* sampleOf(points: Int8Array, width: number, wanted: number, round: number): Steps<Int8Array> {
  const count = points.length / width;
  const sample = new Int8Array(wanted * width);
  for (let at = 0; at < wanted; at++) {
    const point =
      Math.floor((at * count) / wanted) + (((scrambled(at) % SEGMENT_CAPACITY) + round) % Math.floor(count / wanted));
    sample.set(points.subarray(point * width, (point + 1) * width), at * width);
    yield;
  }
  return sample;
}

/**
 * `points` has `width` bytes for each. A centre is the sum of the points that chose it, with earlier rounds fading. Each
 * round has a fresh sample, since a point that has helped to place a centre would only choose it again.
 */
export function* findCentres(points: Int8Array, width: number): Steps<Centres> {
  const count = Math.floor(points.length / width / VECTORS_PER_CLUSTER);
  const centres = new Centres(new Uint8Array(count * (width + 4)), width);
  const sums = new Float32Array(yield* sampleOf(points, width, count, 0));
  function* moveCentres(): Steps<void> {
    for (let cluster = 0; cluster < count; cluster++) {
      centres.set(cluster, sums.subarray(cluster * width, (cluster + 1) * width));
      yield;
    }
  }
  yield* moveCentres();
  for (let round = 0; round < TRAINING_ROUNDS; round++) {
    const sample = yield* sampleOf(points, width, count * SAMPLES_PER_CLUSTER, round);
    const nearest = yield* centres.nearestTo(sample);
    for (let at = 0; at < sums.length; at++) sums[at] /= 2;
    for (const [point, cluster] of nearest.entries()) {
      for (let at = 0; at < width; at++) sums[cluster * width + at] += sample[point * width + at];
      yield;
    }
    yield* moveCentres();
  }
  return centres;
}
