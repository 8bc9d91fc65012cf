import { FIRST_WORD } from '../../../analysis/constants.js';
import type { TokenSource } from '../../../analysis/tokens.js';
import { corrupt } from '../../../errors.js';
import { byteStringReader } from '../../../platform/bytes.js';
import type { SegmentIndex } from '../../engine.js';
import { Header, ONLY_EXTRA, SEGMENT_CAPACITY, SEGMENT_MAGIC, Section } from '../../format.js';
import type { Pages } from './pages.js';
import { Postings } from './postings.js';
import { HEADER_BYTES, paddedCount } from './sections.js';

/** Reads a segment, checking each offset against its section. */
export class SegmentReader implements SegmentIndex, TokenSource {
  readonly byteLength: number;
  readonly documentCount: number;
  readonly wordCount: number;
  private readonly integers: Uint32Array;
  private readonly units: Uint16Array;
  private readonly byteStringAt: (start: number, end: number) => string;
  /** By token. Only merges and explanations need them. */
  private ordinals: Uint32Array | undefined;

  constructor(readonly pages: Pages) {
    pages.need(0, HEADER_BYTES);
    this.byteLength = pages.bytes.length;
    this.integers = new Uint32Array(pages.bytes.buffer, 0, this.byteLength >>> 2);
    this.units = new Uint16Array(pages.bytes.buffer, 0, this.byteLength >>> 1);
    this.byteStringAt = byteStringReader(pages.bytes);
    this.documentCount = this.integers[Header.documentCount];
    this.wordCount = this.integers[Header.wordCount];
    const plausible =
      this.documentCount <= SEGMENT_CAPACITY && this.wordCount + 1 === this.countOf(Section.wordOffsets);
    if (this.integers[Header.magic] !== SEGMENT_MAGIC || !plausible) throw corrupt(pages.name, 'it is not a segment');
  }

  get totalLength(): number {
    return this.integers[Header.totalLength];
  }

  read(offset: number, length: number): Uint8Array {
    return this.pages.read(offset, length);
  }

  release(): void {
    this.pages.release();
  }

  /** How many 32-bit integers a section holds. */
  countOf(section: number): number {
    return this.integers[Header.sections + 2 * section + 1] >>> 2;
  }

  integer(section: number, position: number): number {
    return this.integers[this.load(section, position * 4, position * 4 + 4) >>> 2];
  }

  integersOf(section: number, start: number, end: number): Uint32Array {
    const first = this.load(section, start * 4, end * 4) >>> 2;
    return this.integers.subarray(first, first + end - start);
  }

  word(ordinal: number): string {
    const start = this.integer(Section.wordOffsets, ordinal);
    const end = this.integer(Section.wordOffsets, ordinal + 1);
    const offset = this.load(Section.wordBytes, start, end);
    const { bytes } = this.pages;
    if (end - start > 12) return this.byteStringAt(offset, offset + end - start);
    // For a short word, that call costs more than this loop.
    let word = '';
    for (let at = offset; at < offset + end - start; at++) word += String.fromCharCode(bytes[at]);
    return word;
  }

  tokenOf(ordinal: number): number {
    return this.integer(Section.wordTokens, ordinal) & ~ONLY_EXTRA;
  }

  wordOfToken(token: number): string {
    if (!this.ordinals) {
      const tokens = this.integersOf(Section.wordTokens, 0, this.wordCount);
      this.ordinals = new Uint32Array(FIRST_WORD + this.wordCount);
      for (let ordinal = 0; ordinal < tokens.length; ordinal++) this.ordinals[tokens[ordinal] & ~ONLY_EXTRA] = ordinal;
    }
    return this.word(this.ordinals[token]);
  }

  tokensOf(document: number): Uint16Array {
    const start = this.integer(Section.tokenOffsets, document);
    const end = this.integer(Section.tokenOffsets, document + 1);
    const first = this.load(Section.tokens, start * 2, end * 2) >>> 1;
    return this.units.subarray(first, first + end - start);
  }

  get rowBytes(): number {
    return (this.countOf(Section.vectors) * 4) / this.documentCount;
  }

  /** Where a document's row lies in the bytes of `pages`, which it makes safe to read. */
  vectorOffset(document: number): number {
    return this.load(Section.vectors, document * this.rowBytes, (document + 1) * this.rowBytes);
  }

  vectorOf(document: number): Uint8Array | undefined {
    if (this.rowBytes === 0) return undefined;
    const offset = this.vectorOffset(document);
    return this.pages.bytes.subarray(offset, offset + this.rowBytes);
  }

  /** Each document's scale in a field, or undefined if no document has the field. */
  scalesOf(field: number): Float32Array | undefined {
    const row = this.integersOf(Section.fields, 0, this.countOf(Section.fields)).indexOf(field);
    if (row < 0) return undefined;
    const stride = paddedCount(this.documentCount);
    const offset = this.load(Section.scales, row * stride * 4, (row + 1) * stride * 4);
    return new Float32Array(this.pages.bytes.buffer, offset, stride);
  }

  postings(position: number): Postings {
    const start = this.integer(Section.postingOffsets, position);
    const end = this.integer(Section.postingOffsets, position + 1);
    const offset = this.locate(Section.postings, start, end);
    return new Postings(this.pages, offset, offset + end - start, this.documentCount);
  }

  /** A word's posting list, past its statistics. */
  wordPostings(ordinal: number): Postings {
    const postings = this.postings(ordinal);
    postings.readNumber();
    postings.readNumber();
    return postings;
  }

  featurePostings(feature: number): Postings | undefined {
    const count = this.countOf(Section.features);
    let low = 0;
    for (let high = count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.integer(Section.features, middle) < feature) low = middle + 1;
      else high = middle;
    }
    return low < count && this.integer(Section.features, low) === feature ? this.postings(low) : undefined;
  }

  private locate(section: number, start: number, end: number): number {
    const entry = Header.sections + 2 * section;
    if (start > end || end > this.integers[entry + 1]) throw corrupt(this.pages.name, 'an offset is out of range');
    return this.integers[entry] + start;
  }

  private load(section: number, start: number, end: number): number {
    const offset = this.locate(section, start, end);
    this.pages.need(offset, end - start);
    return offset;
  }
}
