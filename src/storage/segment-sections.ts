// What a rewrite needs from a segment's searchable part, read from its bytes so that it serves both engines.
import { Section } from '../engine/format.js';
import { type Extent, readHeader } from '../engine/segment-header.js';
import type { Segment } from './segment.js';

function dataAt({ index }: Segment, offset: number, length: number): DataView {
  const bytes = index.read(offset, length);
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function extentOf(segment: Segment, section: number): Extent {
  return readHeader('A segment', (position) => dataAt(segment, 4 * position, 4).getUint32(0, true)).sections[section];
}

function dataOf(segment: Segment, section: number): DataView {
  const { offset, length } = extentOf(segment, section);
  return dataAt(segment, offset, length);
}

/** Gives a document's vector as it is stored, or undefined if the segment has none. */
export function vectorReader(segment: Segment): (document: number) => Uint8Array | undefined {
  const { offset, length } = extentOf(segment, Section.vectors);
  const rowBytes = length / segment.count;
  return (document) => (length === 0 ? undefined : segment.index.read(offset + document * rowBytes, rowBytes));
}

/** Gives the numbers of the fields in which a document has words. */
export function filledFieldsReader(segment: Segment): (document: number) => number[] {
  const [fields, scales] = [dataOf(segment, Section.fields), dataOf(segment, Section.scales)];
  const numbers = Array.from({ length: fields.byteLength / 4 }, (_, row) => fields.getUint32(4 * row, true));
  const rowBytes = scales.byteLength / numbers.length;
  return (document) => numbers.filter((_, row) => scales.getFloat32(row * rowBytes + 4 * document, true) !== 0);
}
