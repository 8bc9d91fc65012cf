// The one author of a segment file. The engine and the records supply its bytes, and this puts them in order.
import type { Engine, SegmentIndex } from '../engine/engine.js';
import { PAGE_BYTES } from '../engine/format.js';
import { corrupt } from '../errors.js';
import { uninitialisedBytes } from '../platform/bytes.js';
import type { Filterable } from '../schema/settings.js';
import { NEWEST_FORMAT, type SegmentEntry } from './commit/manifest.js';
import type { MemoryRecords } from './records/records.js';
import { FileRecords } from './records/records-reader.js';
import { writeRecords } from './records/records-writer.js';
import { Section } from './records/sections.js';
import type { Segment, SegmentFile } from './segment.js';

/**
 * Linux caches a write of 2 MiB as one huge page, which makes searches of a large index faster. `chunksOf` gives the same
 * size, so `inWholeChunks` keeps no part of a chunk whose memory is used again.
 */
const CHUNK_BYTES = 128 * PAGE_BYTES;

/** The first bytes of a segment, verified if it comes from a file. Two chunks are valid at a time. */
export function* chunksOf(segment: Segment, byteLength: number): Generator<Uint8Array> {
  // Fresh memory for each would cost more in page faults than the copy does.
  const spares = [0, 1].map(() => uninitialisedBytes(Math.min(CHUNK_BYTES, byteLength)));
  for (let offset = 0; offset < byteLength; offset += CHUNK_BYTES) {
    // A commit may move the segment to its file between two chunks. That file starts with the same bytes.
    yield segment.index.read(offset, Math.min(CHUNK_BYTES, byteLength - offset), spares[(offset / CHUNK_BYTES) % 2]);
  }
}

/** Regroups blocks into whole chunks, and a last one of what is left. Two chunks are valid at a time. */
async function* inWholeChunks(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const spares: Uint8Array[] = [];
  let joins = 0;
  let held: Uint8Array[] = [];
  let size = 0;
  const join = (): Uint8Array => {
    if (held.length === 1) return held[0];
    const turn = joins++ % 2;
    // Only the last chunk is shorter.
    spares[turn] ??= uninitialisedBytes(size);
    let at = 0;
    for (const part of held) {
      spares[turn].set(part, at);
      at += part.length;
    }
    return spares[turn].subarray(0, size);
  };
  for await (const block of blocks) {
    for (let at = 0; at < block.length; ) {
      const part = block.subarray(at, at + CHUNK_BYTES - size);
      held.push(part);
      size += part.length;
      at += part.length;
      if (size < CHUNK_BYTES) continue;
      yield join();
      held = [];
      size = 0;
    }
  }
  yield join();
}

/** The bytes of a segment's file: the engine's index, the records, and a checksum for each page of those. */
export interface SegmentBytes {
  /** Two are valid at a time. */
  readonly chunks: AsyncIterable<Uint8Array>;
  /** Call once the chunks have been read. */
  entryNamed(name: string): SegmentEntry;
}

export function bytesOfSegment(engine: Engine, segment: Segment): SegmentBytes {
  const { index, records, entry } = segment;
  const checksums: number[] = [];
  let byteLength = 0;
  let tableLength = entry ? entry.byteLength - entry.tableOffset : 0;
  const trailer = (): Uint8Array => new Uint8Array(new Uint32Array(checksums).buffer);

  async function* blocks(): AsyncGenerator<Uint8Array> {
    yield* chunksOf(segment, index.byteLength);
    // Where the segment already has a file, those chunks were all of it, records included.
    for await (const block of entry
      ? []
      : writeRecords(records as MemoryRecords, engine.documentCodec, index.byteLength)) {
      tableLength = block.length;
      yield block;
    }
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of inWholeChunks(blocks())) {
      for (let at = 0; at < chunk.length; at += PAGE_BYTES)
        checksums.push(engine.checksum(chunk.subarray(at, at + PAGE_BYTES)));
      byteLength += chunk.length;
      yield chunk;
    }
    yield trailer();
  }

  const entryNamed = (name: string): SegmentEntry => ({
    name,
    ...(!segment.isFormat1 && { format: NEWEST_FORMAT }),
    documents: segment.count,
    weight: segment.characters,
    ...(segment.storedBytes > 0 && { storedBytes: segment.storedBytes }),
    byteLength,
    tableOffset: byteLength - tableLength,
    checksum: engine.checksum(trailer()),
  });
  return { chunks: chunks(), entryNamed };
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
