import { ROTATION_ROUNDS, VECTOR_STEP } from '../../format.js';
import { scrambled } from '../../scrambled.js';
import { decodeRow, type VectorSpace } from '../../vectors.js';

/** How many values a rotated vector has. */
export const widthOf = ({ dimension }: VectorSpace): number => Math.ceil(dimension / VECTOR_STEP) * VECTOR_STEP;

/** The butterflies of a Hadamard transform, between whole rows of a matrix with VECTOR_STEP rows. */
function mixRows(values: Float32Array, rowLength: number): void {
  for (let gap = rowLength; gap < values.length; gap *= 2) {
    for (let start = 0; start < values.length; start += 2 * gap) {
      for (let at = start; at < start + gap; at++) {
        const first = values[at];
        const second = values[at + gap];
        values[at] = first + second;
        values[at + gap] = first - second;
      }
    }
  }
}

/**
 * A fixed random rotation. It keeps every dot product, and spreads a vector evenly over its values, so that their signs
 * say as much as they can whatever the model. Each round flips some signs, deals the values out, and mixes each 64.
 */
export class Rotation {
  /** With the eighth that keeps a mix of 64 values at its length. */
  private readonly signs: Float32Array;
  private values: Float32Array;
  private mixed: Float32Array;

  constructor(private readonly space: VectorSpace) {
    const width = widthOf(space);
    this.signs = new Float32Array(ROTATION_ROUNDS * width).map((_, at) => (scrambled(at) & 1 ? -0.125 : 0.125));
    this.values = new Float32Array(width);
    this.mixed = new Float32Array(width);
  }

  /** The result lasts until the next call. */
  of(row: Uint8Array): Float32Array {
    decodeRow(this.space, row, this.values.fill(0, this.space.dimension));
    const rowLength = this.values.length / VECTOR_STEP;
    for (let round = 0; round < ROTATION_ROUNDS; round++) {
      const { values, mixed, signs } = this;
      for (let column = 0, at = 0, first = round * values.length; column < rowLength; column++) {
        for (let line = 0; line < VECTOR_STEP; line++, at++)
          mixed[line * rowLength + column] = values[at] * signs[first + at];
      }
      mixRows(mixed, rowLength);
      [this.values, this.mixed] = [mixed, values];
    }
    return this.values;
  }
}

/** Rounds values to bytes, the largest to ±127, and gives what one unit of those stands for. */
export function roundToBytes(values: Float32Array, bytes: Int8Array): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  if (!(largest > 0 && Number.isFinite(largest))) {
    bytes.fill(0, 0, values.length);
    return 0;
  }
  const factor = 127 / largest;
  for (let at = 0; at < values.length; at++) bytes[at] = Math.trunc(values[at] * factor + 128.5) - 128;
  return largest / 127;
}
