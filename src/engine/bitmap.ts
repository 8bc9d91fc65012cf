import type { Bitmap } from './engine.js';

export function emptyBitmap(size: number): Bitmap {
  return new Uint32Array((size + 31) >>> 5);
}

export function fullBitmap(size: number): Bitmap {
  const bits = emptyBitmap(size).fill(0xffffffff);
  if (size % 32 !== 0) bits[bits.length - 1] = 2 ** (size % 32) - 1;
  return bits;
}

export function hasBit(bits: Bitmap, position: number): boolean {
  return (bits[position >>> 5] & (1 << position)) !== 0;
}

export function setBit(bits: Bitmap, position: number): void {
  bits[position >>> 5] |= 1 << position;
}

export function clearBit(bits: Bitmap, position: number): void {
  bits[position >>> 5] &= ~(1 << position);
}

export function intersect(target: Bitmap, other: Bitmap): Bitmap {
  for (let i = 0; i < target.length; i++) target[i] &= other[i];
  return target;
}

export function unite(target: Bitmap, other: Bitmap): Bitmap {
  for (let i = 0; i < target.length; i++) target[i] |= other[i];
  return target;
}

export function subtract(target: Bitmap, other: Bitmap): Bitmap {
  for (let i = 0; i < target.length; i++) target[i] &= ~other[i];
  return target;
}

export function isEmpty(bits: Bitmap): boolean {
  for (let i = 0; i < bits.length; i++) if (bits[i] !== 0) return false;
  return true;
}

export function countWordBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function countBits(bits: Bitmap): number {
  let count = 0;
  for (let i = 0; i < bits.length; i++) count += countWordBits(bits[i] | 0);
  return count;
}

export function countCommonBits(bits: Bitmap, other: Bitmap): number {
  let count = 0;
  for (let i = 0; i < bits.length; i++) count += countWordBits(bits[i] & other[i]);
  return count;
}

export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** The positions of the set bits, ascending. */
export function listBits(bits: Bitmap, size = countBits(bits)): Uint16Array {
  const positions = new Uint16Array(size);
  let count = 0;
  for (let i = 0; i < bits.length; i++) {
    for (let word = bits[i] | 0; word !== 0; word &= word - 1) positions[count++] = i * 32 + lowestBit(word);
  }
  return positions;
}
