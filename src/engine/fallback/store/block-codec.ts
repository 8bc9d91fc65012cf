// Blocks of literals and matches, coded as in LZ4. A match may reach back into a dictionary that precedes the block.
import {
  DICTIONARY_BYTES,
  LONG_BLOCK_BYTES,
  LONG_LENGTH,
  MATCH_HASH_BITS,
  MATCH_MARGIN,
  MIN_MATCH,
  SKIP_SHIFT,
  STORED_BLOCK_BYTES,
} from '../../store-format.js';

/** The room that one compressed block needs. */
export const MOST_PACKED_BLOCK_BYTES = STORED_BLOCK_BYTES + Math.floor(STORED_BLOCK_BYTES / 255) + 2;

const COPY_SLACK = 8;

/** Of five bytes. Four would find more matches, but short ones that save little and take time. */
function hashOfFive(words: DataView, at: number): number {
  const mixed = Math.imul(words.getInt32(at, true), 0x9e3779b1) + Math.imul(words.getInt32(at + 1, true), 0x85ebca6b);
  return mixed >>> (32 - MATCH_HASH_BITS);
}

function writeLongLength(length: number, out: Uint8Array, start: number): number {
  let at = start;
  let rest = length - LONG_LENGTH;
  for (; rest >= 255; rest -= 255) out[at++] = 255;
  out[at] = rest;
  return at + 1;
}

export class BlockCompressor {
  /** The dictionary and then the block. */
  private readonly window = new Uint8Array(DICTIONARY_BYTES + STORED_BLOCK_BYTES);
  private readonly words = new DataView(this.window.buffer);
  /** By hash, the last position in the window that had it. */
  private readonly table = new Uint16Array(2 ** MATCH_HASH_BITS);
  /** Each slot that a block changes, above what it held, so that the next block sees the dictionary alone. */
  private readonly changes = new Int32Array(STORED_BLOCK_BYTES);

  constructor(dictionary: Uint8Array) {
    this.window.set(dictionary);
    for (let at = 0; at + MATCH_MARGIN <= DICTIONARY_BYTES; at++) this.table[hashOfFive(this.words, at)] = at;
  }

  /** Writes from `start`, and returns where it ended. */
  compress(block: Uint8Array, out: Uint8Array, start: number): number {
    const { window, words, table, changes } = this;
    window.set(block, DICTIONARY_BYTES);
    let changed = 0;
    const end = DICTIONARY_BYTES + block.length;
    let written = DICTIONARY_BYTES;
    let to = start;
    for (let at = written; at + MATCH_MARGIN <= end; ) {
      const slot = hashOfFive(words, at);
      const distance = at - table[slot];
      changes[changed++] = (slot << 16) | table[slot];
      table[slot] = at;
      if (words.getInt32(at - distance, true) !== words.getInt32(at, true)) {
        at += 1 + ((at - written) >> SKIP_SHIFT);
        continue;
      }
      let matchEnd = at + MIN_MATCH;
      while (matchEnd < end && window[matchEnd] === window[matchEnd - distance]) matchEnd++;
      while (at > written && at > distance && window[at - 1] === window[at - 1 - distance]) at--;
      const matchCode = matchEnd - at - MIN_MATCH;
      to = this.writeLiterals(written, at, matchCode, out, to);
      out[to++] = distance;
      out[to++] = distance >> 8;
      if (matchCode >= LONG_LENGTH) to = writeLongLength(matchCode, out, to);
      written = matchEnd;
      at = matchEnd;
    }
    while (changed-- > 0) table[changes[changed] >>> 16] = changes[changed];
    return written < end ? this.writeLiterals(written, end, 0, out, to) : to;
  }

  /** The start of a sequence, which also holds the start of its match's length. */
  private writeLiterals(from: number, end: number, matchCode: number, out: Uint8Array, start: number): number {
    const { window } = this;
    const count = end - from;
    out[start] = (Math.min(count, LONG_LENGTH) << 4) | Math.min(matchCode, LONG_LENGTH);
    let to = count < LONG_LENGTH ? start + 1 : writeLongLength(count, out, start + 1);
    for (let at = from; at < end; at++) out[to++] = window[at];
    return to;
  }
}

/** Copies eight bytes at a time, and so may read and write up to seven more. */
function copyRoughly(source: DataView, from: number, target: DataView, to: number, length: number): void {
  for (let at = 0; at < length; at += 8) {
    target.setInt32(to + at, source.getInt32(from + at, true), true);
    target.setInt32(to + at + 4, source.getInt32(from + at + 4, true), true);
  }
}

const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** What `decompressBlock` last gave. */
export const decoded = new Uint8Array(LONG_BLOCK_BYTES + COPY_SLACK);
const decodedView = viewOf(decoded);

/** Decodes a block until it has `wanted` bytes, and tells whether it was sound so far. */
export function decompressBlock(block: Uint8Array, dictionary: Uint8Array, wanted: number): boolean {
  const end = block.length;
  const blockView = viewOf(block);
  const dictionaryView = viewOf(dictionary);
  for (let from = 0, at = 0; at < wanted; ) {
    if (from === end) return false;
    let literals = block[from] >> 4;
    let length = block[from++] & 15;
    for (let more = literals === LONG_LENGTH ? 255 : 0; more === 255; literals += more) {
      if (from === end) return false;
      more = block[from++];
    }
    if (literals > end - from || literals > LONG_BLOCK_BYTES - at) return false;
    if (literals + COPY_SLACK <= end - from) copyRoughly(blockView, from, decodedView, at, literals);
    else decoded.set(block.subarray(from, from + literals), at);
    from += literals;
    at += literals;
    if (at >= wanted) break;

    if (end - from < 2) return false;
    const distance = block[from++] | (block[from++] << 8);
    for (let more = length === LONG_LENGTH ? 255 : 0; more === 255; length += more) {
      if (from === end) return false;
      more = block[from++];
    }
    length += MIN_MATCH;
    if (distance === 0 || distance > at + dictionary.length || length > LONG_BLOCK_BYTES - at) return false;
    if (distance - at >= length + COPY_SLACK)
      copyRoughly(dictionaryView, dictionary.length + at - distance, decodedView, at, length);
    else if (distance <= at && distance >= COPY_SLACK) copyRoughly(decodedView, at - distance, decodedView, at, length);
    else
      for (let to = at; to < at + length; to++)
        decoded[to] = to < distance ? dictionary[dictionary.length + to - distance] : decoded[to - distance];
    at += length;
  }
  return true;
}
