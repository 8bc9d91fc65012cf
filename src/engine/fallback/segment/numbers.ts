// Numbers as unsigned LEB128: seven bits to a byte, lowest first.
import { corrupt } from '../../../errors.js';
import type { Pages } from './pages.js';

export const MAX_NUMBER_BYTES = 5;

/** Returns the position after the number. */
export function writeNumber(bytes: Uint8Array, position: number, value: number): number {
  let at = position;
  let rest = value;
  for (; rest >= 128; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at++] = rest;
  return at;
}

/** Turns sizes into the positions where they end. */
export function accumulate(sizes: Uint32Array): void {
  for (let at = 1; at < sizes.length; at++) sizes[at] += sizes[at - 1];
}

/** A cursor over some of a segment's bytes. Its user makes them safe to read. */
export class NumberReader {
  constructor(
    protected readonly pages: Pages,
    public position: number,
    public end: number,
  ) {}

  readNumber(): number {
    const { bytes } = this.pages;
    let value = 0;
    for (let shift = 0; shift < 7 * MAX_NUMBER_BYTES && this.position < this.end; shift += 7) {
      const byte = bytes[this.position++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
    throw corrupt(this.pages.name, 'a number is cut short');
  }
}
