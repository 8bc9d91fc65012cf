import type { Bitmap } from '../../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../../engine/format.js';
import type { Scored } from '../../../engine/query.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { Value } from '../../../schema/values.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import type { Work } from '../../work.js';

/** A lookup may read the file. */
export const LOOKUPS_PER_STEP = 256;

/** Some of the matches, and how many they are, by segment. */
export interface Candidates {
  readonly bitmaps: readonly Bitmap[];
  readonly sizes: readonly number[];
}

/** The candidates of one segment that sort before some value, and those that sort by it. */
export interface Split {
  readonly before: Bitmap;
  readonly tied: Bitmap;
}

/** By segment. One with no part in either may be left out. */
export type Splits = (Split | undefined)[];

/** One sort key, over one snapshot. A document with no value comes last, in either direction. */
export interface SortOrder {
  /** Splits the candidates at the value of the last of the first `limit`. */
  split(candidates: Candidates, limit: number): Work<Splits>;
  /** Splits them at a given value, or before those that have none. */
  splitAt(candidates: Candidates, value: Value | undefined): Work<Splits>;
  valuesOf(hits: readonly Scored[]): Steps<(Value | undefined)[]>;
  /** Negative if `a` comes first, and 0 if they tie. */
  compare(a: Value, b: Value): number;
}

export const ascending = (a: Value, b: Value): number => Number(a > b) - Number(a < b);

export function* lookUp<Found>(
  snapshot: Snapshot,
  field: number,
  hits: readonly Scored[],
  read: (values: DocValues, document: number) => Found,
): Steps<Found[]> {
  const columns: DocValues[] = [];
  const found: Found[] = [];
  for (const { address } of hits) {
    const position = Math.floor(address / SEGMENT_CAPACITY);
    columns[position] ??= yield* snapshot.recordsAt(address).values(field);
    if (found.push(read(columns[position], address % SEGMENT_CAPACITY)) % LOOKUPS_PER_STEP === 0) yield;
  }
  return found;
}
