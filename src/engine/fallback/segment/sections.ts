import { NumenError } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import {
  Header,
  MAX_SEGMENT_BYTES,
  SECTION_ALIGNMENT,
  SECTION_COUNT,
  SEGMENT_MAGIC,
  SEGMENT_VERSION,
  Section,
} from '../../format.js';
import type { SegmentHeader } from '../../segment-header.js';

export type Sections = Partial<Record<keyof typeof Section, ArrayBufferView>>;

const HEADER_BYTES = (Header.sections + 3 * SECTION_COUNT) * 4;

const aligned = (offset: number): number => Math.ceil(offset / SECTION_ALIGNMENT) * SECTION_ALIGNMENT;

/** Scales come in whole blocks of 32 documents, so that SIMD code needs no tail. */
export function paddedCount(documentCount: number): number {
  return (documentCount + 31) & ~31;
}

export function* writeSections(
  counts: Omit<SegmentHeader, 'version' | 'sections'>,
  sections: Sections,
): Steps<Uint8Array> {
  const header = new Uint32Array(HEADER_BYTES / 4);
  header[Header.magic] = SEGMENT_MAGIC;
  header[Header.version] = SEGMENT_VERSION;
  header[Header.sectionCount] = SECTION_COUNT;
  header[Header.documentCount] = counts.documentCount;
  header[Header.wordCount] = counts.wordCount;
  header[Header.totalLength] = counts.totalLength;
  const contents = Object.keys(Section).map((name) => sections[name as keyof Sections] ?? new Uint8Array());
  let end = aligned(HEADER_BYTES);
  for (const [section, content] of contents.entries()) {
    header.set([section, end, content.byteLength], Header.sections + 3 * section);
    end = aligned(end + content.byteLength);
  }
  if (end > MAX_SEGMENT_BYTES) throw new NumenError('LIMIT_EXCEEDED', 'A segment would be larger than 2 GiB');
  const bytes = new Uint8Array(end);
  bytes.set(new Uint8Array(header.buffer));
  for (const [section, content] of contents.entries()) {
    bytes.set(
      new Uint8Array(content.buffer, content.byteOffset, content.byteLength),
      header[Header.sections + 3 * section + 1],
    );
    yield;
  }
  return bytes;
}
