import crc32 from 'crc-32';
import crc32c from 'crc-32/crc32c.js';
import type { HashName } from './profile.js';

/** Hashes a byte string; see platform/bytes.ts. */
export type Hasher = (bytes: string) => number;

export const HASHERS: Record<HashName, Hasher> = {
  crc32: (bytes) => crc32.bstr(bytes) >>> 0,
  crc32c: (bytes) => crc32c.bstr(bytes) >>> 0,
};

export function checksum(bytes: Uint8Array): number {
  return crc32c.buf(bytes) >>> 0;
}

/** Where the code point after the one at `position` starts, in a byte string. */
export function nextPoint(bytes: string, position: number): number {
  let next = position + 1;
  while (next < bytes.length && (bytes.charCodeAt(next) & 0xc0) === 0x80) next++;
  return next;
}
