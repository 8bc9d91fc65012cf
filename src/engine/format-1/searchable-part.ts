// Reads the searchable part of a format 1 segment, and gives each section the shape that it has in later formats.
import { TABLE_BLOCK } from '../format.js';
import type { Extent, SegmentHeader } from '../segment-header.js';

/** "NUMS", read as a little-endian integer. */
export const FORMAT_1_MAGIC = 0x534d554e;
export const FORMAT_1_ONLY_EXTRA_BIT = 2 ** 30;
const SECTIONS = 13;

/** Fills in those of the `sections` that the format has. */
export function readFormat1Header(integer: (position: number) => number, sections: Extent[]): SegmentHeader {
  for (let tag = 0; tag < SECTIONS; tag++)
    sections[tag] = { offset: integer(4 + 2 * tag), length: integer(5 + 2 * tag) };
  return { version: 1, documentCount: integer(1), wordCount: integer(2), totalLength: integer(3), sections };
}

/** A plain array of 32-bit integers is a packed table whose blocks are all 32 bits wide, and count from 0. */
export function format1Directory(count: number): Uint32Array {
  const directory = new Uint32Array(Math.ceil(count / TABLE_BLOCK) * 2 + 1);
  for (let block = 0; block * 2 < directory.length; block++) directory[block * 2] = block * 32;
  return directory;
}
