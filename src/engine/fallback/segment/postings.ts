import { corrupt } from '../../../errors.js';
import { lowestBit } from '../../bitmap.js';
import { MOST_IN_HEAD, SEGMENT_CAPACITY } from '../../format.js';
import { groupBytes, isBitmap } from './group-form.js';
import { MAX_NUMBER_BYTES, NumberReader } from './numbers.js';
import type { Pages } from './pages.js';

/** The documents of the group that was last decoded. Shared, since no search pauses inside a group. */
export const decoded = new Uint16Array(SEGMENT_CAPACITY);

export interface WordStatistics {
  readonly documents: number;
  readonly occurrences: number;
}

/** How the posting lists of a segment are written. */
export interface PostingsForm {
  readonly documentCount: number;
  readonly leastPacked: number;
  /** Format 1 writes the statistics in full, and every group as though its first byte were 0, but without that byte. */
  readonly isTerse: boolean;
}

const integerAt = (bytes: Uint8Array, at: number): number =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

/** A cursor over the groups of one posting list. */
export class Postings extends NumberReader {
  field = 0;
  count = 0;
  size = 0;
  private start = 0;

  constructor(
    pages: Pages,
    position: number,
    end: number,
    private readonly form: PostingsForm,
  ) {
    super(pages, position, end);
  }

  /** They come first in a word's list. */
  readStatistics(): WordStatistics {
    this.needHead();
    const first = this.readNumber();
    if (!this.form.isTerse) return { documents: first, occurrences: this.readNumber() };
    const documents = first >>> 1;
    return { documents, occurrences: documents + (first & 1 ? this.readNumber() : 0) };
  }

  /** Moves to the next group, if there is one. */
  next(): boolean {
    if (this.position >= this.end) return false;
    this.needHead();
    const { bytes } = this.pages;
    const head = this.form.isTerse ? bytes[this.position++] : 0;
    this.count += head >>> 4;
    if (head >>> 4 === 0) {
      this.field = bytes[this.position++];
      this.count = this.readNumber();
    }
    this.size = head & MOST_IN_HEAD || this.readNumber();
    this.start = this.position;
    this.position += groupBytes(this.size, this.form.documentCount, this.form.leastPacked);
    if (this.position > this.end) throw corrupt(this.pages.name, 'a posting list is cut short');
    return true;
  }

  /** Fills `decoded` with the group's documents, or about the first `most`, and returns how many there are. */
  decode(most = SEGMENT_CAPACITY): number {
    const { start, position } = this;
    const { bytes } = this.pages;
    this.pages.need(start, position - start);
    let size = 0;
    if (this.isDense) {
      for (let at = start; at < position && size < most; at += 4) {
        for (let word = integerAt(bytes, at); word !== 0; word &= word - 1)
          decoded[size++] = (at - start) * 8 + lowestBit(word);
      }
    } else if (this.size >= this.form.leastPacked) {
      for (let at = start + this.size, firstBit = 0; at < position && size < most; at += 4, firstBit += 32) {
        for (let marks = integerAt(bytes, at); marks !== 0; marks &= marks - 1, size++)
          decoded[size] = ((firstBit + lowestBit(marks) - size) << 8) | bytes[start + size];
      }
    } else {
      for (let at = start; at < position && size < most; at += 2) decoded[size++] = bytes[at] | (bytes[at + 1] << 8);
    }
    return size;
  }

  get isDense(): boolean {
    return isBitmap(this.size, this.form.documentCount);
  }

  /** As `decode`, for those of some documents that a dense group has. */
  decodeAmong(documents: readonly number[]): number {
    const { bytes } = this.pages;
    this.pages.need(this.start, this.position - this.start);
    let size = 0;
    for (const document of documents)
      if (bytes[this.start + (document >>> 3)] & (1 << (document & 7))) decoded[size++] = document;
    return size;
  }

  private needHead(): void {
    this.pages.need(this.position, Math.min(2 + 2 * MAX_NUMBER_BYTES, this.end - this.position));
  }
}
