import { LONG_TOKEN } from './constants.js';
import type { Growing } from './growing.js';

/** Documents as token streams, over a word list of their own. Both new text and old segments take this form. */
export interface TokenSource {
  readonly documentCount: number;
  readonly wordCount: number;
  /** A byte string. */
  wordOfToken(token: number): string;
  /** They may last only until any source is next asked for tokens. */
  tokensOf(document: number): Uint16Array;
  /** Undefined where the index has no vectors. */
  vectorOf(document: number): Uint8Array | undefined;
}

export function pushToken(stream: Growing<Uint16Array>, token: number): void {
  if (token >= LONG_TOKEN) stream.push(LONG_TOKEN + (token >>> 16));
  stream.push(token & 0xffff);
}

export function longToken(high: number, low: number): number {
  return ((high - LONG_TOKEN) << 16) | low;
}
