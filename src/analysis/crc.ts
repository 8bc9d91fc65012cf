import crc32 from 'crc-32';
import crc32c from 'crc-32/crc32c.js';
import type { HashName } from '../engine/engine.js';

/** Hashes a byte string: UTF-8, held one byte to a character. Slices of those cost far less than slices of a Buffer. */
export type Hasher = (bytes: string) => number;

export const HASHERS: Record<HashName, Hasher> = {
  crc32: (bytes) => crc32.bstr(bytes) >>> 0,
  crc32c: (bytes) => crc32c.bstr(bytes) >>> 0,
};

export function checksum(bytes: Uint8Array): number {
  return crc32c.buf(bytes) >>> 0;
}

export function toByteString(text: string): string {
  return /^[\0-\x7f]*$/.test(text) ? text : Buffer.from(text).toString('latin1');
}

export function fromByteString(bytes: string): string {
  return /^[\0-\x7f]*$/.test(bytes) ? bytes : Buffer.from(bytes, 'latin1').toString();
}

/** Where the code point after the one at `position` starts, in a byte string. */
export function nextPoint(bytes: string, position: number): number {
  let next = position + 1;
  while (next < bytes.length && (bytes.charCodeAt(next) & 0xc0) === 0x80) next++;
  return next;
}
