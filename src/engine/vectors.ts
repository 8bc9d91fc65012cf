// A vector is stored as a row: its values, padded with zeros to a whole step, and for int8 and binary a 32-bit scale.
// A sparse row is its number of values, their ascending indices, and the values, each in 32 bits.
import { countBits } from './bitmap.js';
import { type Precision, VECTOR_STEP } from './format.js';

/** How a vector's values are kept. */
export type PrecisionName = keyof typeof Precision;

export interface VectorSpace {
  readonly dimension: number;
  readonly precision: PrecisionName;
  readonly metric: 'cosine' | 'dot';
  /** Whether large segments have codes, by which a search need not read every row. */
  readonly approximate?: true;
}

/** The values of a vector that are not zero. */
export interface SparseVector {
  /** Ascending. */
  indices: Uint32Array;
  /** The value at each of the indices. */
  values: Float32Array;
}

const MAX_DIMENSION = 2 ** 24;
export const MAX_SPARSE_DIMENSION = 2 ** 32;
/** Past this, a query's tables would be too coarse. */
const MAX_APPROXIMATE_DIMENSION = 2 ** 15;

export function mostDimensions({ precision, approximate }: Pick<VectorSpace, 'precision' | 'approximate'>): number {
  if (precision === 'sparse') return MAX_SPARSE_DIMENSION;
  return approximate ? MAX_APPROXIMATE_DIMENSION : MAX_DIMENSION;
}

const BITS = { float32: 32, int8: 8, binary: 1, sparse: 0 };

/** The bytes of a dense row before its scale. */
export function valueBytes({ dimension, precision }: VectorSpace): number {
  return Math.ceil((dimension * BITS[precision]) / 8 / VECTOR_STEP) * VECTOR_STEP;
}

/** Of a sparse row, the least. A row of so many zeros is the zero vector. */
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

export function toSparseRow(space: VectorSpace, indices: ArrayLike<number>, values: ArrayLike<number>): Uint8Array {
  const integers = new Uint32Array(1 + 2 * values.length);
  integers[0] = values.length;
  integers.set(indices, 1);
  const floats = new Float32Array(integers.buffer, 4 + 4 * values.length);
  const factor = inverseLength(sumOfSquares(values), space);
  for (let at = 0; at < values.length; at++) floats[at] = values[at] * factor;
  return new Uint8Array(integers.buffer);
}

/** Views the sparse row that starts these bytes, at a multiple of four in their buffer. */
export function sparseRowAt({ buffer, byteOffset }: Uint8Array): SparseVector {
  const [length] = new Uint32Array(buffer, byteOffset, 1);
  return {
    indices: new Uint32Array(buffer, byteOffset + 4, length),
    values: new Float32Array(buffer, byteOffset + 4 + 4 * length, length),
  };
}

export function sparseDot(a: SparseVector, b: SparseVector): number {
  let sum = 0;
  for (let i = 0, j = 0; i < a.indices.length && j < b.indices.length; ) {
    if (a.indices[i] < b.indices[j]) i++;
    else if (a.indices[i] > b.indices[j]) j++;
    else sum += a.values[i++] * b.values[j++];
  }
  return sum;
}

/** Puts the values of a dense row, as its products take them, at the start of `values`. */
export function decodeRow(space: VectorSpace, row: Uint8Array, values: Float32Array): Float32Array {
  const { dimension, precision } = space;
  if (precision === 'float32') {
    new Uint8Array(values.buffer, values.byteOffset).set(row.subarray(0, 4 * dimension));
    return values;
  }
  const scale = new DataView(row.buffer, row.byteOffset).getFloat32(valueBytes(space), true);
  for (let at = 0; at < dimension; at++)
    values[at] = scale * (precision === 'binary' ? (row[at >>> 3] >>> (at & 7)) & 1 : (row[at] << 24) >> 24);
  return values;
}

/** A copy of the vector that a row holds, in the form in which one is given. */
export function fromRow(space: VectorSpace, row: Uint8Array): Float32Array | Uint8Array | SparseVector {
  if (space.precision === 'sparse') return sparseRowAt(new Uint8Array(row));
  if (space.precision === 'binary') return new Uint8Array(row.subarray(0, Math.ceil(space.dimension / 8)));
  return decodeRow(space, row, new Float32Array(space.dimension));
}
