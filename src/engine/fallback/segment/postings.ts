import { corrupt } from '../../../errors.js';
import { lowestBit } from '../../bitmap.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import type { Pages } from './pages.js';
import { bitmapBytes, isBitmap } from './postings-writer.js';

/** The documents of the group that was last decoded. Shared, since no search pauses inside a group. */
export const decoded = new Uint16Array(SEGMENT_CAPACITY);

/** A cursor over the groups of one posting list. */
export class Postings {
  field = 0;
  count = 0;
  size = 0;
  private start = 0;

  constructor(
    private readonly pages: Pages,
    private position: number,
    private readonly end: number,
    private readonly documentCount: number,
  ) {}

  readNumber(): number {
    this.pages.need(this.position, Math.min(5, this.end - this.position));
    let value = 0;
    for (let shift = 0; shift < 35 && this.position < this.end; shift += 7) {
      const byte = this.pages.bytes[this.position++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
    throw corrupt(this.pages.name, 'a posting list is cut short');
  }

  /** Moves to the next group, if there is one. */
  next(): boolean {
    if (this.position >= this.end) return false;
    this.pages.need(this.position, 1);
    this.field = this.pages.bytes[this.position++];
    this.count = this.readNumber();
    this.size = this.readNumber();
    this.start = this.position;
    this.position += isBitmap(this.size, this.documentCount) ? bitmapBytes(this.documentCount) : this.size * 2;
    if (this.position > this.end) throw corrupt(this.pages.name, 'a posting list is cut short');
    return true;
  }

  /** Fills `decoded` with the group's documents, and returns how many there are. */
  decode(): number {
    const { start, position } = this;
    const { bytes } = this.pages;
    this.pages.need(start, position - start);
    let size = 0;
    if (isBitmap(this.size, this.documentCount)) {
      for (let at = start; at < position; at += 4) {
        let word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
        for (; word !== 0; word &= word - 1) decoded[size++] = (at - start) * 8 + lowestBit(word);
      }
    } else {
      for (let at = start; at < position; at += 2) decoded[size++] = bytes[at] | (bytes[at + 1] << 8);
    }
    return size;
  }
}
