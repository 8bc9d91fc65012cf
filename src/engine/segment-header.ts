import { corrupt, NumenError } from '../errors.js';
import { Header, SECTION_COUNT, SEGMENT_MAGIC, SEGMENT_VERSION } from './format.js';
import { FORMAT_1_MAGIC, readFormat1Header } from './format-1/searchable-part.js';

/** Where a section lies in its segment, in bytes. */
export interface Extent {
  readonly offset: number;
  readonly length: number;
}

export interface SegmentHeader {
  readonly version: number;
  readonly documentCount: number;
  readonly wordCount: number;
  readonly totalLength: number;
  /** By tag. */
  readonly sections: readonly Extent[];
}

/** `integer` gives the 32-bit integer at a position, and throws past the end of the segment. */
export function readHeader(name: string, integer: (position: number) => number): SegmentHeader {
  const sections: Extent[] = new Array(SECTION_COUNT).fill({ offset: 0, length: 0 });
  if (integer(Header.magic) === FORMAT_1_MAGIC) return readFormat1Header(integer, sections);
  if (integer(Header.magic) !== SEGMENT_MAGIC) throw corrupt(name, 'it is not a segment');
  const version = integer(Header.version);
  if (version < 2 || version > SEGMENT_VERSION)
    throw new NumenError('FORMAT_UNSUPPORTED', `${name} has format ${version}, which this release cannot read`);
  for (let at = Header.sections, left = integer(Header.sectionCount); left > 0; at += 3, left--) {
    const tag = integer(at);
    if (tag < SECTION_COUNT) sections[tag] = { offset: integer(at + 1), length: integer(at + 2) };
  }
  return {
    version,
    documentCount: integer(Header.documentCount),
    wordCount: integer(Header.wordCount),
    totalLength: integer(Header.totalLength),
    sections,
  };
}
