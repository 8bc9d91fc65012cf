import { FIRST_WORD } from '../../../analysis/constants.js';
import type { TokenSource } from '../../../analysis/tokens.js';
import { corrupt } from '../../../errors.js';
import type { SegmentIndex } from '../../engine.js';
import { LEAST_PACKED, MAX_SEGMENT_BYTES, SEGMENT_CAPACITY, Section } from '../../format.js';
import { FORMAT_1_ONLY_EXTRA_BIT, format1Directory } from '../../format-1/searchable-part.js';
import { scaleOf } from '../../scoring.js';
import { type Extent, readHeader } from '../../segment-header.js';
import { onlyExtraBitFor } from './corpus.js';
import { NEVER_PACKED } from './group-form.js';
import { PackedTable } from './packed-table.js';
import type { Pages } from './pages.js';
import { Postings, type PostingsForm, type WordStatistics } from './postings.js';
import { paddedCount } from './sections.js';
import { SortedWords } from './sorted-words.js';
import { unpackStream } from './token-streams.js';

/** Reads a segment, or a word list, checking each offset against its section. */
export class SegmentReader implements SegmentIndex, TokenSource {
  readonly byteLength: number;
  readonly documentCount: number;
  readonly wordCount: number;
  readonly totalLength: number;
  readonly wordBytes: number;
  readonly words: SortedWords;
  /** That of format 2 tells too little of each name to be worth reading. */
  readonly hasNameList: boolean;
  private readonly isFormat1: boolean;
  private readonly sections: readonly Extent[];
  private readonly wordTokens: PackedTable;
  private readonly tokenWords: PackedTable;
  private readonly tokenOffsets: PackedTable;
  private readonly postingOffsets: PackedTable;
  private readonly onlyExtraBit: number;
  private readonly postingsForm: PostingsForm;
  readonly integers: Uint32Array;
  private readonly units: Uint16Array;
  /** By token. Format 1 has no `tokenWords`, so these are found at first use. */
  private ordinals: Uint32Array | undefined;
  private readonly greatestScales: number[] = [];

  constructor(readonly pages: Pages) {
    this.byteLength = pages.bytes.length;
    this.integers = new Uint32Array(pages.bytes.buffer, 0, this.byteLength >>> 2);
    this.units = new Uint16Array(pages.bytes.buffer, 0, this.byteLength >>> 1);
    const header = readHeader(pages.name, (position) => {
      pages.need(position * 4, 4);
      return this.integers[position];
    });
    this.documentCount = header.documentCount;
    this.wordCount = header.wordCount;
    this.totalLength = header.totalLength;
    this.sections = header.sections;
    this.isFormat1 = header.version === 1;
    this.hasNameList = header.version >= 3;
    const plausible =
      this.documentCount <= SEGMENT_CAPACITY &&
      this.wordCount < this.byteLength &&
      this.sections.every(({ offset, length }) => offset % 8 === 0 && offset + length <= this.byteLength);
    if (!plausible) throw corrupt(pages.name, 'it is not a segment');
    this.words = new SortedWords(this);
    this.wordTokens = this.tableOf(Section.wordTokens);
    this.tokenWords = this.tableOf(Section.tokenWords);
    this.tokenOffsets = this.tableOf(Section.tokenOffsets);
    this.postingOffsets = this.tableOf(Section.postingOffsets);
    const hasWordPostings = this.sizeOf(Section.features) === 0 && this.postingOffsets.size > this.wordCount;
    this.wordBytes = hasWordPostings ? this.sizeOf(Section.wordBytes) : 0;
    this.onlyExtraBit = this.isFormat1 ? FORMAT_1_ONLY_EXTRA_BIT : onlyExtraBitFor(this.wordCount);
    this.postingsForm = {
      documentCount: this.documentCount,
      leastPacked: this.isFormat1 || this.countOf(Section.features) > 0 ? NEVER_PACKED : LEAST_PACKED,
      isTerse: !this.isFormat1,
    };
    if (this.wordCount !== this.words.size) throw corrupt(pages.name, 'it is not a segment');
  }

  read(offset: number, length: number): Uint8Array {
    return this.pages.read(offset, length);
  }

  release(): void {
    this.pages.release();
  }

  sizeOf(section: number): number {
    return this.sections[section].length;
  }

  /** How many 32-bit integers a section holds. */
  countOf(section: number): number {
    return this.sections[section].length >>> 2;
  }

  integer(section: number, position: number): number {
    return this.integers[this.load(section, position * 4, position * 4 + 4) >>> 2];
  }

  integersOf(section: number, start: number, end: number): Uint32Array {
    const first = this.load(section, start * 4, end * 4) >>> 2;
    return this.integers.subarray(first, first + end - start);
  }

  unitsOf(section: number, start: number, end: number): Uint16Array {
    const first = this.load(section, start * 2, end * 2) >>> 1;
    return this.units.subarray(first, first + end - start);
  }

  floatsOf(section: number, start: number, end: number): Float32Array {
    return new Float32Array(this.pages.bytes.buffer, this.load(section, start * 4, end * 4), end - start);
  }

  bytesOf(section: number, start: number, end: number): Uint8Array {
    const first = this.load(section, start, end);
    return this.pages.bytes.subarray(first, first + end - start);
  }

  /** Nobody wrote such a word, so it is not suggested. */
  isOnlyExtra(ordinal: number): boolean {
    return (this.wordTokens.at(ordinal) & this.onlyExtraBit) !== 0;
  }

  tokenOf(ordinal: number): number {
    return this.wordTokens.at(ordinal) & ~this.onlyExtraBit;
  }

  ordinalOf(token: number): number {
    if (!this.isFormat1) return this.tokenWords.at(token - FIRST_WORD);
    if (!this.ordinals) {
      const ordinals = new Uint32Array(FIRST_WORD + this.wordCount);
      for (let ordinal = 0; ordinal < this.wordCount; ordinal++) ordinals[this.tokenOf(ordinal)] = ordinal;
      this.ordinals = ordinals;
    }
    return this.ordinals[token];
  }

  wordOfToken(token: number): string {
    return this.words.at(this.ordinalOf(token));
  }

  /** They last until the next call, for any segment. */
  tokensOf(document: number): Uint16Array {
    const start = this.tokenOffsets.at(document);
    const end = this.tokenOffsets.at(document + 1);
    if (this.isFormat1) return this.unitsOf(Section.tokens, start, end);
    const offset = this.load(Section.tokens, start, end);
    return unpackStream(this.pages, offset, offset + end - start);
  }

  get rowBytes(): number {
    return (this.countOf(Section.vectors) * 4) / this.documentCount;
  }

  /** Where a document's dense row lies in the bytes of `pages`, which it makes safe to read. */
  vectorOffset(document: number): number {
    return this.load(Section.vectors, document * this.rowBytes, (document + 1) * this.rowBytes);
  }

  vectorOf(document: number): Uint8Array | undefined {
    if (this.countOf(Section.vectorOffsets) > 0) {
      const [start, end] = this.integersOf(Section.vectorOffsets, document, document + 2);
      return this.bytesOf(Section.vectors, start, end);
    }
    if (this.rowBytes === 0) return undefined;
    return this.bytesOf(Section.vectors, document * this.rowBytes, (document + 1) * this.rowBytes);
  }

  /** Each document's scale in a field, or undefined if no document has the field. */
  scalesOf(field: number): Float32Array | undefined {
    const row = this.integersOf(Section.fields, 0, this.countOf(Section.fields)).indexOf(field);
    if (row < 0) return undefined;
    const stride = paddedCount(this.documentCount);
    return this.floatsOf(Section.scales, row * stride, (row + 1) * stride);
  }

  /** The greatest of those. Damaged ones are held in range. */
  greatestScaleOf(field: number, scales: Float32Array): number {
    let greatest = this.greatestScales[field] ?? 0;
    if (greatest > 0) return greatest;
    for (let document = 0; document < this.documentCount; document++)
      if (scales[document] > greatest) greatest = scales[document];
    this.greatestScales[field] = Math.min(Math.max(greatest, scaleOf(MAX_SEGMENT_BYTES)), 1);
    return this.greatestScales[field];
  }

  statisticsOf(ordinal: number): WordStatistics {
    return this.postings(ordinal).readStatistics();
  }

  /** A word's posting list, past its statistics. */
  wordPostings(ordinal: number): Postings {
    const postings = this.postings(ordinal);
    postings.readStatistics();
    return postings;
  }

  featurePostings(feature: number): Postings | undefined {
    const place = this.placeOf(Section.features, feature);
    return place < 0 ? undefined : this.postings(place);
  }

  /** Where a value stands in a section of ascending integers, or -1. */
  placeOf(section: number, value: number): number {
    const count = this.countOf(section);
    let low = 0;
    for (let high = count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.integer(section, middle) < value) low = middle + 1;
      else high = middle;
    }
    return low < count && this.integer(section, low) === value ? low : -1;
  }

  private postings(position: number): Postings {
    const start = this.postingOffsets.at(position);
    const end = this.postingOffsets.at(position + 1);
    const offset = this.locate(Section.postings, start, end);
    return new Postings(this.pages, offset, offset + end - start, this.postingsForm);
  }

  tableOf(section: number): PackedTable {
    if (!this.isFormat1) return PackedTable.open(this.pages, this.sections[section]);
    const count = this.countOf(section);
    return new PackedTable(this.pages, this.sections[section].offset, count, format1Directory(count));
  }

  private locate(section: number, start: number, end: number): number {
    const { offset, length } = this.sections[section];
    if (start > end || end > length) throw corrupt(this.pages.name, 'an offset is out of range');
    return offset + start;
  }

  /** Makes a range of a section safe to read, and gives its offset in the bytes of `pages`. */
  load(section: number, start: number, end: number): number {
    const offset = this.locate(section, start, end);
    this.pages.need(offset, end - start);
    return offset;
  }
}
