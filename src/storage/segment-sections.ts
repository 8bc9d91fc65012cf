// What a rewrite needs from a segment's searchable part, read from its bytes so that it serves both engines.
import { listBits } from '../engine/bitmap.js';
import { Section } from '../engine/format.js';
import { type Extent, readHeader } from '../engine/segment-header.js';
import { corrupt } from '../errors.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Segment, SegmentView } from './segment.js';

function dataAt({ index }: Segment, offset: number, length: number): DataView {
  const bytes = index.read(offset, length);
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A segment's file starts with the bytes that it had in memory, so these hold when it moves. */
const extents = new WeakMap<Segment, readonly Extent[]>();

function extentOf(segment: Segment, section: number): Extent {
  const integerAt = (position: number): number => dataAt(segment, 4 * position, 4).getUint32(0, true);
  const sections = extents.get(segment) ?? readHeader('A segment', integerAt).sections;
  extents.set(segment, sections);
  return sections[section];
}

function dataOf(segment: Segment, section: number): DataView {
  const { offset, length } = extentOf(segment, section);
  return dataAt(segment, offset, length);
}

/** Gives a document's vector as it is stored, or undefined if the segment has none. */
export function vectorReader(segment: Segment): (document: number) => Uint8Array | undefined {
  const { offset, length } = extentOf(segment, Section.vectors);
  const offsets = extentOf(segment, Section.vectorOffsets);
  if (offsets.length > 0) {
    return (document) => {
      const start = dataAt(segment, offsets.offset + 4 * document, 4).getUint32(0, true);
      const size = 4 + 8 * dataAt(segment, offset + start, 4).getUint32(0, true);
      if (start + size > length) throw corrupt('A segment', 'a sparse vector is cut short');
      return segment.index.read(offset + start, size);
    };
  }
  const rowBytes = length / segment.count;
  return (document) => (length === 0 ? undefined : segment.index.read(offset + document * rowBytes, rowBytes));
}

function fieldsOf(segment: Segment): number[] {
  const fields = dataOf(segment, Section.fields);
  return Array.from({ length: fields.byteLength / 4 }, (_, row) => fields.getUint32(4 * row, true));
}

/** Tells whether a document, counted from `first`, has words in the field of a row: if not, its scale is 0. */
function filledTest(
  segment: Segment,
  row: number,
  rows: number,
  first = 0,
  count = segment.count,
): (at: number) => boolean {
  const { offset, length } = extentOf(segment, Section.scales);
  const scales = dataAt(segment, offset + (row * length) / rows + 4 * first, 4 * count);
  return (at) => scales.getFloat32(4 * at, true) !== 0;
}

/** Gives the numbers of the fields in which a document has words. */
export function filledFieldsReader(segment: Segment): (document: number) => number[] {
  const numbers = fieldsOf(segment);
  const tests = numbers.map((_, row) => filledTest(segment, row, numbers.length));
  return (document) => numbers.filter((_, row) => tests[row](document));
}

/** The same for one document and field, with little to read. */
export function isFilled(segment: Segment, document: number, field: number): boolean {
  const numbers = fieldsOf(segment);
  const row = numbers.indexOf(field);
  return row >= 0 && filledTest(segment, row, numbers.length, document, 1)(0);
}

/** The numbers of the fields in which any live document has words. */
export function* heldFields(views: readonly SegmentView[]): Steps<Set<number>> {
  const held = new Set<number>();
  for (const { segment, live } of views) {
    const numbers = fieldsOf(segment);
    const documents = live && listBits(live);
    for (const [row, field] of numbers.entries()) {
      if (held.has(field)) continue;
      if (!documents || documents.some(filledTest(segment, row, numbers.length))) held.add(field);
      yield;
    }
  }
  return held;
}
