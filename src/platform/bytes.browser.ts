// Text to bytes and back, with the standard encoders. See bytes.ts.
import { bytesOf } from './views.js';

export { bytesOf };

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
/** A call takes only so many arguments. */
const UNITS_PER_CALL = 8192;

/** A character for each item. No TextDecoder does that: it takes Latin-1 for Windows-1252, and mends lone surrogates. */
function textOfUnits(units: Uint8Array | Uint16Array): string {
  let text = '';
  for (let at = 0; at < units.length; at += UNITS_PER_CALL)
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + UNITS_PER_CALL));
  return text;
}

function unitsOfText<Units extends Uint8Array | Uint16Array>(text: string, units: Units): Units {
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return units;
}

export const utf8Bytes = (text: string): Uint8Array => encoder.encode(text);
export const utf8Text = (bytes: Uint8Array): string => decoder.decode(bytes);
export const writeUtf8 = (text: string, target: Uint8Array, at: number): number =>
  encoder.encodeInto(text, target.subarray(at)).written;
export const utf8Length = (text: string): number => utf8Bytes(text).length;

export const utf16Text = (units: Uint16Array, length: number): string => textOfUnits(units.subarray(0, length));
export const utf16Bytes = (text: string): Uint8Array => bytesOf(unitsOfText(text, new Uint16Array(text.length)));
export const utf16TextOfBytes = (bytes: Uint8Array): string =>
  textOfUnits(new Uint16Array(bytes.slice().buffer, 0, bytes.length >>> 1));

export const bytesOfByteString = (bytes: string): Uint8Array => unitsOfText(bytes, new Uint8Array(bytes.length));
export const base64Bytes = (text: string): Uint8Array => bytesOfByteString(atob(text));
export const base64Text = (bytes: Uint8Array): string => btoa(textOfUnits(bytes));

const ASCII = /^[\0-\x7f]*$/;

export const toByteString = (text: string): string => (ASCII.test(text) ? text : textOfUnits(utf8Bytes(text)));
export const fromByteString = (bytes: string): string =>
  ASCII.test(bytes) ? bytes : utf8Text(bytesOfByteString(bytes));

export function byteStringReader(bytes: Uint8Array): (start: number, end: number) => string {
  return (start, end) => textOfUnits(bytes.subarray(start, end));
}

export { joinViews as joinBytes } from './views.js';

export const uninitialisedBytes = (length: number): Uint8Array => new Uint8Array(length);
