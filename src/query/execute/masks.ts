// Sets of a snapshot's documents, as a bitmap for each segment.
import { clearBit, hasBit, intersect, setBit, subtract, unite } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';

type Documents = readonly Bitmap[];

const segmentOf = (documents: Documents, address: number): Bitmap => documents[Math.floor(address / SEGMENT_CAPACITY)];

export const hasAddress = (documents: Documents, address: number): boolean =>
  hasBit(segmentOf(documents, address), address % SEGMENT_CAPACITY);

export const copyOf = (documents: Documents): Bitmap[] => documents.map((bits) => bits.slice());
export const both = (a: Documents, b: Documents): Bitmap[] => a.map((bits, at) => intersect(bits.slice(), b[at]));
export const either = (a: Documents, b: Documents): Bitmap[] => a.map((bits, at) => unite(bits.slice(), b[at]));
export const butNot = (a: Documents, b: Documents): Bitmap[] => a.map((bits, at) => subtract(bits.slice(), b[at]));

/** These two change `documents`, and give them back. */
export function putIn(documents: Bitmap[], hits: readonly { readonly address: number }[]): Bitmap[] {
  for (const { address } of hits) setBit(segmentOf(documents, address), address % SEGMENT_CAPACITY);
  return documents;
}

export function takeOut(documents: Bitmap[], hits: readonly { readonly address: number }[]): Bitmap[] {
  for (const { address } of hits) clearBit(segmentOf(documents, address), address % SEGMENT_CAPACITY);
  return documents;
}
