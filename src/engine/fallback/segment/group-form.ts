// The three forms in which a group of a posting list holds its documents: a list, a packed list and a bitmap.

/** For groups that are never packed. Packing needs the documents in order, and those of a feature are not. */
export const NEVER_PACKED = 2 ** 30 - 1;

function bitmapBytes(documentCount: number): number {
  return ((documentCount + 31) >>> 5) * 4;
}

/** A group is a bitmap when that is smaller than its list. */
export function isBitmap(size: number, documentCount: number): boolean {
  return size * 2 > bitmapBytes(documentCount);
}

/**
 * A packed list is in Elias-Fano form: the low byte of each document, and then marks, in multiples of eight bytes. A
 * document sets the bit whose number is its high byte plus its position in the list.
 */
export function groupBytes(size: number, documentCount: number, leastPacked: number): number {
  if (isBitmap(size, documentCount)) return bitmapBytes(documentCount);
  return size >= leastPacked ? size + ((size + (documentCount >>> 8) + 63) >>> 6) * 8 : size * 2;
}
