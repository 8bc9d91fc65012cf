// A run of stored documents: its tables, its dictionary and its blocks. See docs/format.md.
import { uninitialisedBytes, utf8Text } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { PackedRun } from '../../document-codec.js';
import {
  DICTIONARY_BYTES,
  HAS_SHORT_BLOCKS,
  LONG_BLOCK_BYTES,
  RUN_HEADER_BYTES,
  STORED_BLOCK_BYTES,
} from '../../store-format.js';
import { BlockCompressor, decoded, decompressBlock, MOST_PACKED_BLOCK_BYTES } from './block-codec.js';

const BLOCKS_PER_STEP = 32;
/** For a text that is read within one step. */
const shortText = new Uint8Array(LONG_BLOCK_BYTES);

/** Where the parts of a run start. */
class RunLayout {
  readonly blockCount: number;
  readonly blockEnds: number;
  readonly dictionary: number;
  readonly blocks: number;

  constructor(
    documentCount: number,
    textLength: number,
    readonly blockBytes: number,
  ) {
    const dictionaryLength = Math.min(textLength, DICTIONARY_BYTES);
    this.blockCount = Math.ceil((textLength - dictionaryLength) / blockBytes);
    this.blockEnds = RUN_HEADER_BYTES + 4 * documentCount;
    this.dictionary = this.blockEnds + 4 * this.blockCount;
    this.blocks = this.dictionary + dictionaryLength;
  }
}

/** `ends` are the positions in the text after each document's separator. */
export function* packRun(text: Uint8Array, ends: readonly number[]): Steps<Uint8Array> {
  const layout = new RunLayout(ends.length, text.length, STORED_BLOCK_BYTES);
  const run = uninitialisedBytes(layout.blocks + layout.blockCount * MOST_PACKED_BLOCK_BYTES);
  const integers = new Uint32Array(run.buffer, run.byteOffset, layout.dictionary / 4);
  integers.set([ends.length + HAS_SHORT_BLOCKS, text.length]);
  integers.set(ends, RUN_HEADER_BYTES / 4);
  const dictionary = text.subarray(0, DICTIONARY_BYTES);
  run.set(dictionary, layout.dictionary);
  if (layout.blockCount === 0) return run;
  const compressor = new BlockCompressor(dictionary);
  let end = layout.blocks;
  for (let block = 0; block < layout.blockCount; block++) {
    const start = DICTIONARY_BYTES + block * STORED_BLOCK_BYTES;
    end = compressor.compress(text.subarray(start, start + STORED_BLOCK_BYTES), run, end);
    integers[layout.blockEnds / 4 + block] = end - layout.blocks;
    if (block % BLOCKS_PER_STEP === 0) yield;
  }
  return new Uint8Array(run.subarray(0, end));
}

function requireSound(isSound: boolean): void {
  if (!isSound) throw new Error('A run of stored documents is damaged');
}

function bytesAt(run: PackedRun, offset: number, length: number): Uint8Array {
  requireSound(length >= 0 && offset + length <= run.byteLength);
  return 'index' in run ? run.read(offset, length) : run.subarray(offset, offset + length);
}

const integerAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** Some documents of a run. It checks every offset that it reads. */
export class RunExtent {
  private readonly layout: RunLayout;
  /** The tables and the dictionary. */
  private readonly head: Uint8Array;
  private readonly start: number;
  private readonly end: number;

  constructor(
    private readonly run: PackedRun,
    first: number,
    count: number,
  ) {
    const header = bytesAt(run, 0, RUN_HEADER_BYTES);
    const documentCount = integerAt(header, 0) % HAS_SHORT_BLOCKS;
    const textLength = integerAt(header, 4);
    const blockBytes = integerAt(header, 0) & HAS_SHORT_BLOCKS ? STORED_BLOCK_BYTES : LONG_BLOCK_BYTES;
    this.layout = new RunLayout(documentCount, textLength, blockBytes);
    this.head = bytesAt(run, 0, this.layout.blocks);
    requireSound(first + count <= documentCount);
    this.start = this.endBefore(RUN_HEADER_BYTES, first);
    // Without the last separator.
    this.end = this.endBefore(RUN_HEADER_BYTES, first + count) - 1;
    requireSound(this.start <= this.end && this.end < textLength);
  }

  get byteLength(): number {
    return this.end - this.start;
  }

  /** Reads from the file at once, and leaves the decoding to the steps. */
  text(): Steps<string> {
    const { blocks, blockEnds, blockBytes } = this.layout;
    const blocksUpTo = (position: number): number => Math.max(0, position - DICTIONARY_BYTES) / blockBytes;
    const start = this.endBefore(blockEnds, Math.floor(blocksUpTo(this.start)));
    const end = this.endBefore(blockEnds, Math.ceil(blocksUpTo(this.end)));
    return this.decode(bytesAt(this.run, blocks + start, end - start), start);
  }

  private *decode(packed: Uint8Array, packedStart: number): Steps<string> {
    const { layout, start, end, byteLength } = this;
    const dictionary = this.head.subarray(layout.dictionary, layout.blocks);
    const text = byteLength <= shortText.length ? shortText.subarray(0, byteLength) : uninitialisedBytes(byteLength);
    if (start < dictionary.length) text.set(dictionary.subarray(start, end));
    for (let at = Math.max(start, dictionary.length), done = 1; at < end; done++) {
      const block = Math.floor((at - DICTIONARY_BYTES) / layout.blockBytes);
      const skipped = (at - DICTIONARY_BYTES) % layout.blockBytes;
      const wanted = Math.min(layout.blockBytes, skipped + end - at);
      const from = this.endBefore(layout.blockEnds, block) - packedStart;
      const to = this.endBefore(layout.blockEnds, block + 1) - packedStart;
      requireSound(from >= 0 && from <= to && to <= packed.length);
      requireSound(decompressBlock(packed.subarray(from, to), dictionary, wanted));
      text.set(decoded.subarray(skipped, wanted), at - start);
      at += wanted - skipped;
      if (done % BLOCKS_PER_STEP === 0) yield;
    }
    return utf8Text(text);
  }

  /** Item `at` of a table of ends, where the one before the first is 0. */
  private endBefore(table: number, at: number): number {
    return at === 0 ? 0 : integerAt(this.head, table + 4 * (at - 1));
  }
}
