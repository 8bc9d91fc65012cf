// A vector is stored as a row: its values, padded with zeros to a whole step, and for int8 and binary a 32-bit scale.
import { countBits } from './bitmap.js';
import { type Precision, VECTOR_STEP } from './format.js';

/** How a vector's values are kept. */
export type PrecisionName = keyof typeof Precision;

export interface VectorSpace {
  readonly dimension: number;
  readonly precision: PrecisionName;
  readonly metric: 'cosine' | 'dot';
}

const BITS = { float32: 32, int8: 8, binary: 1 };

/** The bytes of a row before its scale. */
export function valueBytes({ dimension, precision }: VectorSpace): number {
  return Math.ceil((dimension * BITS[precision]) / 8 / VECTOR_STEP) * VECTOR_STEP;
}

export function rowBytes(space: VectorSpace): number {
  return valueBytes(space) + (space.precision === 'float32' ? 0 : 4);
}

function inverseLength(squares: number, { metric }: VectorSpace): number {
  return metric === 'dot' ? 1 : squares > 0 ? 1 / Math.sqrt(squares) : 0;
}

function sumOfSquares(values: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] * values[at];
  return sum;
}

/** `values` are finite numbers, one for each dimension, or for `binary` the bytes of the bits. */
export function toRow(space: VectorSpace, values: ArrayLike<number>): Uint8Array {
  const row = new Uint8Array(rowBytes(space));
  if (space.precision === 'float32') {
    const floats = new Float32Array(row.buffer);
    const factor = inverseLength(sumOfSquares(values), space);
    for (let at = 0; at < values.length; at++) floats[at] = values[at] * factor;
    return row;
  }
  const scale = new Float32Array(row.buffer, valueBytes(space));
  if (space.precision === 'binary') {
    row.set(values);
    scale[0] = inverseLength(countBits(new Uint32Array(row.buffer)), space);
    return row;
  }
  let largest = Number.MIN_VALUE;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  const bytes = new Int8Array(row.buffer, 0, values.length);
  for (let at = 0; at < values.length; at++) bytes[at] = Math.round((values[at] / largest) * 127);
  scale[0] = space.metric === 'dot' ? largest / 127 : inverseLength(sumOfSquares(bytes), space);
  return row;
}

/** In a buffer of its own, so that it can be viewed as floats. */
export function joinRows(rows: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(rows.length * (rows[0]?.length ?? 0));
  for (const [at, row] of rows.entries()) joined.set(row, at * row.length);
  return joined;
}
