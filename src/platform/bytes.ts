// Text to bytes and back. Node's Buffer does these several times faster than the standard encoders.

const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const utf8Bytes = (text: string): Uint8Array => Buffer.from(text);
export const utf8Text = (bytes: Uint8Array): string => asBuffer(bytes).toString();
/** There must be room. Tells how many bytes it wrote. */
export const writeUtf8 = (text: string, target: Uint8Array, at: number): number => asBuffer(target).write(text, at);
export const utf8Length = (text: string): number => Buffer.byteLength(text);

export const utf16Text = (units: Uint16Array, length: number): string =>
  Buffer.from(units.buffer, units.byteOffset, length * 2).toString('utf16le');

export const utf16Bytes = (text: string): Uint8Array => Buffer.from(text, 'utf16le');
export const utf16TextOfBytes = (bytes: Uint8Array): string => asBuffer(bytes).toString('utf16le');

export const base64Bytes = (text: string): Uint8Array => Buffer.from(text, 'base64');
export const base64Text = (bytes: Uint8Array): string => asBuffer(bytes).toString('base64');

// A byte string is UTF-8, held one byte to a character. Slices of those cost far less than slices of an array.

const ASCII = /^[\0-\x7f]*$/;

export function toByteString(text: string): string {
  return ASCII.test(text) ? text : Buffer.from(text).toString('latin1');
}

export function fromByteString(bytes: string): string {
  return ASCII.test(bytes) ? bytes : Buffer.from(bytes, 'latin1').toString();
}

export const bytesOfByteString = (bytes: string): Uint8Array => Buffer.from(bytes, 'latin1');

/** Gives a function that reads any range of these bytes as a byte string. */
export function byteStringReader(bytes: Uint8Array): (start: number, end: number) => string {
  const buffer = asBuffer(bytes);
  return (start, end) => buffer.toString('latin1', start, end);
}

export const joinBytes = (parts: readonly Uint8Array[]): Uint8Array => Buffer.concat(parts);

/** For bytes that are about to be overwritten. */
export const uninitialisedBytes = (length: number): Uint8Array => Buffer.allocUnsafeSlow(length);

export { bytesOf } from './views.js';
