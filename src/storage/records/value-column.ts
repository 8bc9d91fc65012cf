// A `values.N` section: one filterable field of one segment.
import { bytesOf, utf8Bytes, utf8Text } from '../../platform/bytes.js';
import { DocValues } from './doc-values.js';
import type { Chunks, Section } from './sections.js';

export function writeValueColumn({ dictionary, offsets, ordinals }: DocValues): Chunks {
  return [bytesOf(offsets), bytesOf(ordinals), utf8Bytes(JSON.stringify(dictionary))];
}

export function readValueColumn(section: Section, documents: number): DocValues {
  const offsets = section.readIntegers(0, documents + 1);
  const ordinals = section.readIntegers(offsets.byteLength, offsets[documents]);
  const dictionary = section.decode(() => JSON.parse(utf8Text(section.read(offsets.byteLength + ordinals.byteLength))));
  return new DocValues(dictionary, offsets, ordinals);
}
