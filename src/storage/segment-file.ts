// The one author of a segment file. The engine and the records supply its bytes, and this puts them in order.
import type { Engine, SegmentIndex } from '../engine/engine.js';
import { corrupt } from '../errors.js';
import type { Filterable } from '../schema/settings.js';
import type { SegmentEntry } from './commit/manifest.js';
import { chunksOf, type FileBytes, pagedFile } from './paged-file.js';
import type { MemoryRecords } from './records/records.js';
import { FileRecords } from './records/records-reader.js';
import { writeRecords } from './records/records-writer.js';
import { Section } from './records/sections.js';
import type { Segment, SegmentFile } from './segment.js';

/** The engine's index, and then the records. */
export function bytesOfSegment(engine: Engine, segment: Segment): FileBytes<SegmentEntry> {
  const { index, records, entry } = segment;
  let tableLength = entry ? entry.byteLength - entry.tableOffset : 0;

  async function* blocks(): AsyncGenerator<Uint8Array> {
    yield* chunksOf(segment, index.byteLength);
    // Where the segment already has a file, those chunks were all of it, records included.
    if (entry) return;
    for await (const block of writeRecords(records as MemoryRecords, engine.documentCodec, index.byteLength)) {
      tableLength = block.length;
      yield block;
    }
  }

  const file = pagedFile(engine, blocks());
  const entryNamed = (name: string): SegmentEntry => {
    const { byteLength, checksum } = file.entryNamed(name);
    return {
      name,
      ...(segment.format > 1 && { format: segment.format }),
      documents: segment.count,
      weight: segment.characters,
      ...(segment.storedBytes > 0 && { storedBytes: segment.storedBytes }),
      byteLength,
      tableOffset: byteLength - tableLength,
      checksum,
    };
  };
  return { chunks: file.chunks, entryNamed };
}

/** Takes over `index`, which has all the bytes of the file but its checksums. */
export function segmentFileOf(
  index: SegmentIndex,
  engine: Engine,
  entry: SegmentEntry,
  path: string,
  filterable: Filterable | undefined,
): SegmentFile {
  if (index.documentCount !== entry.documents) {
    index.release();
    throw corrupt(path, 'it is not the segment that the manifest describes');
  }
  const records = new FileRecords(
    new Section(index, path, 0, entry.byteLength),
    entry,
    engine.documentCodec,
    filterable,
  );
  const close = (): void => {
    index.release();
    records.release();
  };
  return { entry, index, records, close };
}
