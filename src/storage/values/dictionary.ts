import type { Value } from '../../schema/values.js';

/** The distinct values of a column, ascending as JavaScript compares them. A value's ordinal is its place here. */
export interface Dictionary {
  readonly size: number;
  /** These two are undefined if it is empty. */
  readonly least: Value | undefined;
  readonly greatest: Value | undefined;
  at(ordinal: number): Value;
  /** How many values lie below this one, or up to and including it. A search is short if the answer is just past `atLeast`. */
  countBelow(value: Value, including: boolean, atLeast?: number): number;
  /**
   * A fingerprint is a number that is the same for equal values in every segment, and seldom for others. This puts some
   * in `byOrdinal`, and puts them all if it is called for ranges that cover `size`.
   */
  readFingerprints(from: number, to: number, byOrdinal: Uint32Array): void;
}
