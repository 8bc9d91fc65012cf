import { MAX_SPELLING_LENGTH } from '../../../analysis/constants.js';
import { corrupt } from '../../../errors.js';
import { byteStringReader, bytesOfByteString, joinBytes } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import { Section, WORDS_PER_SAMPLE } from '../../format.js';
import { type PackedTable, packTable } from './packed-table.js';
import type { SegmentReader } from './reader.js';
import type { Sections } from './sections.js';

export const SIGNATURE_BLOCK = 1024;
export const SIGNATURE_LETTERS = 26;
/** Words are decoded in blocks of those that one sample stands for. */
const IN_BLOCK = WORDS_PER_SAMPLE - 1;
const BLOCK_BITS = Math.log2(WORDS_PER_SAMPLE);

/** Four bytes of a byte string, highest first, and zero past its end. */
export function halfOf(word: string, start: number): number {
  let half = 0;
  for (let at = start; at < start + 4; at++) half = (half << 8) | (at < word.length ? word.charCodeAt(at) : 0);
  return half >>> 0;
}

/** The first eight bytes of every so many words, each as one 64-bit integer that orders as the bytes do. */
function writeWordSamples(words: readonly string[]): Uint32Array {
  const samples = new Uint32Array(Math.ceil(words.length / WORDS_PER_SAMPLE) * 2);
  for (let at = 0; at * 2 < samples.length; at++) {
    samples[at * 2] = halfOf(words[at * WORDS_PER_SAMPLE], 4);
    samples[at * 2 + 1] = halfOf(words[at * WORDS_PER_SAMPLE], 0);
  }
  return samples;
}

/** The least and the greatest ordinal that the first word from `text` on can have. */
function narrowBySamples(samples: Uint32Array, text: string, wordCount: number): [low: number, high: number] {
  const upper = halfOf(text, 0);
  const lower = halfOf(text, 4);
  const compare = (at: number): number => samples[at * 2 + 1] - upper || samples[at * 2] - lower;
  const count = samples.length >>> 1;
  let before = 0;
  for (let left = count; left > 1; left -= left >>> 1) if (compare(before + (left >>> 1)) < 0) before += left >>> 1;
  let after = before;
  while (after < count && compare(after) <= 0) after++;
  return [before * WORDS_PER_SAMPLE, after < count ? after * WORDS_PER_SAMPLE : wordCount];
}

/** What `SortedWords` reads. The words are byte strings. */
export function* writeSortedWords(words: readonly string[]): Steps<Sections> {
  const offsets = new Uint32Array(words.length + 1);
  const parts: Uint8Array[] = [];
  yield* inSteps(0, words.length, HEAVY_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++) offsets[ordinal + 1] = offsets[ordinal] + words[ordinal].length;
    parts.push(bytesOfByteString(words.slice(from, to).join('')));
  });
  return { wordSamples: writeWordSamples(words), wordOffsets: packTable(offsets), wordBytes: joinBytes(parts) };
}

/**
 * A bit for each kind of letter in a word, by its last byte, and its length above those. An edit adds at most one bit,
 * takes at most one, and moves the length by at most one. A word that is never a correction has 0.
 */
export function signatureOf(bytes: string, start: number, end: number): number {
  let letters = 0;
  let length = 0;
  for (let at = start; at < end; at++) {
    if (at + 1 < end && (bytes.charCodeAt(at + 1) & 0xc0) === 0x80) continue;
    const byte = bytes.charCodeAt(at);
    if ((byte >= 0x30 && byte <= 0x39) || ++length > MAX_SPELLING_LENGTH) return 0;
    letters |= 1 << (byte % SIGNATURE_LETTERS);
  }
  return letters | (length << SIGNATURE_LETTERS);
}

/** Neighbouring words, decoded together. */
interface WordBlock {
  readonly text: string;
  /** Where each starts in the text, and where the last ends. */
  readonly offsets: Int32Array;
}

/** The words of a segment or of a word list, as byte strings, in order. A word's position is its ordinal. */
export class SortedWords {
  readonly size: number;
  private readonly offsets: PackedTable;
  private readonly byteStringAt: (start: number, end: number) => string;
  private samples: Uint32Array | undefined;
  private readonly blocks: (WordBlock | undefined)[];
  private readonly signatureBlocks: (Int32Array | undefined)[] = [];

  constructor(private readonly reader: SegmentReader) {
    this.offsets = reader.tableOf(Section.wordOffsets);
    this.size = this.offsets.size - 1;
    this.byteStringAt = byteStringReader(reader.pages.bytes);
    this.blocks = new Array(Math.ceil(Math.min(this.offsets.size, reader.byteLength) / WORDS_PER_SAMPLE));
  }

  at(ordinal: number): string {
    const { text, offsets } = this.blockOf(ordinal);
    return text.slice(offsets[ordinal & IN_BLOCK], offsets[(ordinal & IN_BLOCK) + 1]);
  }

  /** The ordinal of the first word that does not sort before this text. */
  firstFrom(text: string): number {
    const { reader } = this;
    this.samples ??= reader.integersOf(Section.wordSamples, 0, reader.countOf(Section.wordSamples));
    const range = narrowBySamples(this.samples, text, this.size);
    let low = range[0];
    let high = range[1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(middle, text) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Its ordinal, or -1. */
  find(word: string): number {
    const ordinal = this.firstFrom(word);
    return ordinal < this.size && this.compare(ordinal, word) === 0 ? ordinal : -1;
  }

  /** The first and the end of the ordinals of the words that start so. */
  starting(prefix: string): [first: number, end: number] {
    const first = this.firstFrom(prefix);
    // No word holds this byte, so it sorts after every ending.
    return [first, Math.max(first, this.firstFrom(`${prefix}\xff`))];
  }

  /** The same, but for the prefix itself. */
  longerThan(prefix: string): [first: number, end: number] {
    const [first, end] = this.starting(prefix);
    return [first < end && this.compare(first, prefix) === 0 ? first + 1 : first, end];
  }

  /** Those of `SIGNATURE_BLOCK` words. They are worked out at first use. */
  signatures(block: number): Int32Array {
    let signatures = this.signatureBlocks[block];
    if (signatures) return signatures;
    signatures = new Int32Array(SIGNATURE_BLOCK);
    for (let at = 0, ordinal = block * SIGNATURE_BLOCK; at < SIGNATURE_BLOCK && ordinal < this.size; at++, ordinal++) {
      const { text, offsets } = this.blockOf(ordinal);
      signatures[at] = signatureOf(text, offsets[ordinal & IN_BLOCK], offsets[(ordinal & IN_BLOCK) + 1]);
    }
    this.signatureBlocks[block] = signatures;
    return signatures;
  }

  private compare(ordinal: number, other: string): number {
    const { text, offsets } = this.blockOf(ordinal);
    const start = offsets[ordinal & IN_BLOCK];
    const length = offsets[(ordinal & IN_BLOCK) + 1] - start;
    for (let at = 0; at < length && at < other.length; at++)
      if (text.charCodeAt(start + at) !== other.charCodeAt(at))
        return text.charCodeAt(start + at) - other.charCodeAt(at);
    return length - other.length;
  }

  private blockOf(ordinal: number): WordBlock {
    if (!(ordinal >= 0 && ordinal < this.size)) throw corrupt(this.reader.pages.name, 'an offset is out of range');
    return this.blocks[ordinal >>> BLOCK_BITS] ?? this.decodeBlock(ordinal >>> BLOCK_BITS);
  }

  private decodeBlock(block: number): WordBlock {
    const first = block << BLOCK_BITS;
    const start = this.offsets.at(first);
    const offsets = new Int32Array(Math.min(WORDS_PER_SAMPLE, this.size - first) + 1);
    for (let at = 1; at < offsets.length; at++) offsets[at] = this.offsets.at(first + at) - start;
    const length = offsets[offsets.length - 1];
    const offset = this.reader.load(Section.wordBytes, start, start + length);
    const decoded = { text: this.byteStringAt(offset, offset + length), offsets };
    this.blocks[block] = decoded;
    return decoded;
  }
}
