// Sorted keywords, in blocks that are decoded alone. A keyword leaves out the start that it shares with the one before.

import { byteStringReader, bytesOfByteString, utf16Bytes, utf16TextOfBytes } from '../../platform/bytes.js';
import { sharedStart } from '../../platform/shared-start.js';

export const BLOCK_KEYWORDS = 32;
/** Both lengths of a keyword take one byte. One with a longer rest ends its block, so that the text's end is its own. */
const LONGEST = 255;
const WIDE = /[\u0100-\uffff]/;

export interface EncodedBlock {
  readonly count: number;
  /** The bytes of a unit of the text, and then each keyword's shared length and the length of its rest. */
  readonly lengths: number[];
  /** Latin-1 or UTF-16, since UTF-8 has no place for a lone surrogate. */
  readonly text: Uint8Array;
}

/** Takes as many keywords from `first` as a block holds. */
export function encodeBlock(keywordAt: (ordinal: number) => string, first: number, end: number): EncodedBlock {
  const lengths = [1];
  let [text, previous, count] = ['', '', 0];
  for (let rest = 0; rest <= LONGEST && count < BLOCK_KEYWORDS && first + count < end; count++) {
    const keyword = keywordAt(first + count);
    const shared = Math.min(sharedStart(previous, keyword), LONGEST);
    rest = keyword.length - shared;
    lengths.push(shared, Math.min(rest, LONGEST));
    text += keyword.slice(shared);
    previous = keyword;
  }
  if (WIDE.test(text)) lengths[0] = 2;
  return { count, lengths, text: lengths[0] === 2 ? utf16Bytes(text) : bytesOfByteString(text) };
}

/** Undefined if the bytes are no block of that many keywords. */
export function decodeBlock(bytes: Uint8Array, count: number): string[] | undefined {
  const start = 1 + 2 * count;
  if (count < 1 || count > BLOCK_KEYWORDS || start > bytes.length) return undefined;
  const text = bytes[0] === 2 ? utf16TextOfBytes(bytes.subarray(start)) : byteStringReader(bytes)(start, bytes.length);
  const keywords: string[] = [];
  let keyword = '';
  for (let at = 1, from = 0; at < start; at += 2) {
    const to = at + 2 === start ? text.length : from + bytes[at + 1];
    if (bytes[at] > keyword.length || to > text.length) return undefined;
    keyword = keyword.slice(0, bytes[at]) + text.slice(from, to);
    keywords.push(keyword);
    from = to;
  }
  return keywords;
}
