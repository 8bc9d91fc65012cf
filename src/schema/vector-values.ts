import type { VectorSpace } from '../engine/vectors.js';
import { toRow } from '../engine/vectors.js';
import type { NumenError } from '../errors.js';
import { describe } from './values.js';

/** Single precision holds the dot product of any two vectors with values within this. */
const MAX_VALUE = 1e15;

/** Checks a vector, and gives its row. `refuse` makes the error from a phrase that says what is wrong. */
export function checkVector(space: VectorSpace, given: unknown, refuse: (problem: string) => NumenError): Uint8Array {
  const { dimension, precision } = space;
  const isBinary = precision === 'binary';
  const values = given as ArrayLike<number>;
  if (
    isBinary
      ? Object.prototype.toString.call(given) !== '[object Uint8Array]'
      : !Array.isArray(given) && !ArrayBuffer.isView(given)
  ) {
    throw refuse(`is ${describe(given)}, not ${isBinary ? 'a Uint8Array of bits' : 'an array of numbers'}`);
  }
  const length = isBinary ? Math.ceil(dimension / 8) : dimension;
  if (values.length !== length) throw refuse(`has ${values.length} ${isBinary ? 'bytes' : 'values'}, not ${length}`);
  if (isBinary && values[length - 1] >> (dimension % 8 || 8) !== 0)
    throw refuse(`has a bit set past its ${dimension} dimensions`);
  for (let at = 0; at < length; at++) {
    if (typeof values[at] !== 'number' || !(Math.abs(values[at]) <= MAX_VALUE)) {
      throw refuse(`has ${describe(values[at])} at position ${at}: a value is a finite number, within ±1e15`);
    }
  }
  return toRow(space, values);
}
