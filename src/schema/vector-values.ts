import { toRow, toSparseRow, type VectorSpace } from '../engine/vectors.js';
import type { NumenError } from '../errors.js';
import { describe } from './values.js';

/** Single precision holds the dot product of any two vectors with values within this. */
const MAX_VALUE = 1e15;
const MAX_SPARSE_VALUES = 2 ** 24;

/** Makes the error from a phrase that says what is wrong. */
type Refuse = (problem: string) => NumenError;

const isList = (given: unknown): given is ArrayLike<number> => Array.isArray(given) || ArrayBuffer.isView(given);

function checkValues(values: ArrayLike<number>, refuse: Refuse): void {
  for (let at = 0; at < values.length; at++) {
    if (typeof values[at] !== 'number' || !(Math.abs(values[at]) <= MAX_VALUE)) {
      throw refuse(`has ${describe(values[at])} at position ${at}: a value is a finite number, within ±1e15`);
    }
  }
}

function checkSparse(space: VectorSpace, given: unknown, refuse: Refuse): Uint8Array {
  const { indices, values } = Object(given) as Record<string, unknown>;
  if (!isList(indices) || !isList(values))
    throw refuse(`is ${describe(given)}, not { indices, values } with two lists`);
  if (indices.length !== values.length) throw refuse(`has ${indices.length} indices and ${values.length} values`);
  if (values.length > MAX_SPARSE_VALUES)
    throw refuse(`has ${values.length} values, and the limit is ${MAX_SPARSE_VALUES}`);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (!Number.isInteger(index) || index < 0 || index >= space.dimension)
      throw refuse(
        `has the index ${describe(index)} at position ${at}: an index is an integer from 0 to ${space.dimension - 1}`,
      );
    if (at > 0 && index <= indices[at - 1])
      throw refuse(
        `has the index ${index} at position ${at}, after ${indices[at - 1]}: indices ascend, and none repeats`,
      );
  }
  checkValues(values, refuse);
  return toSparseRow(space, indices, values);
}

/** Checks a vector, and gives its row. */
export function checkVector(space: VectorSpace, given: unknown, refuse: Refuse): Uint8Array {
  if (space.precision === 'sparse') return checkSparse(space, given, refuse);
  const { dimension, precision } = space;
  const isBinary = precision === 'binary';
  const values = given as ArrayLike<number>;
  if (isBinary ? Object.prototype.toString.call(given) !== '[object Uint8Array]' : !isList(given)) {
    throw refuse(`is ${describe(given)}, not ${isBinary ? 'a Uint8Array of bits' : 'an array of numbers'}`);
  }
  const length = isBinary ? Math.ceil(dimension / 8) : dimension;
  if (values.length !== length) throw refuse(`has ${values.length} ${isBinary ? 'bytes' : 'values'}, not ${length}`);
  if (isBinary && values[length - 1] >> (dimension % 8 || 8) !== 0)
    throw refuse(`has a bit set past its ${dimension} dimensions`);
  checkValues(values, refuse);
  return toRow(space, values);
}
