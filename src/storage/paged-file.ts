// The file of a segment, a word list or a model: its data, and then a checksum for each page of that.
import type { Engine, SegmentIndex } from '../engine/engine.js';
import { PAGE_BYTES } from '../engine/format.js';
import { corrupt } from '../errors.js';
import { uninitialisedBytes } from '../platform/bytes.js';
import { mustPause, pause, type Steps } from '../scheduling/pacing.js';
import type { FileEntry } from './commit/manifest.js';
import type { Chunks } from './records/sections.js';

/**
 * Linux caches a write of 2 MiB as one huge page, which makes searches of a large index faster. `chunksOf` gives the same
 * size, so `inWholeChunks` keeps no part of a chunk whose memory is used again.
 */
const CHUNK_BYTES = 128 * PAGE_BYTES;

/** The first bytes of a segment or a word list, verified if they come from a file. Two chunks are valid at a time. */
export function* chunksOf(holder: { readonly index: SegmentIndex }, byteLength: number): Generator<Uint8Array> {
  // Fresh memory for each would cost more in page faults than the copy does.
  const spares = [0, 1].map(() => uninitialisedBytes(Math.min(CHUNK_BYTES, byteLength)));
  for (let offset = 0; offset < byteLength; offset += CHUNK_BYTES) {
    // A commit may move it to its file between two chunks. That file starts with the same bytes.
    yield holder.index.read(offset, Math.min(CHUNK_BYTES, byteLength - offset), spares[(offset / CHUNK_BYTES) % 2]);
  }
}

/** Regroups blocks into whole chunks, and a last one of what is left. Two chunks are valid at a time. */
async function* inWholeChunks(blocks: Chunks): AsyncGenerator<Uint8Array> {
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

export interface FileBytes<Entry = FileEntry> {
  /** Two are valid at a time. */
  readonly chunks: AsyncIterable<Uint8Array>;
  /** Call once the chunks have been read. */
  entryNamed(name: string): Entry;
}

export function pagedFile(engine: Engine, data: Chunks): FileBytes {
  const checksums: number[] = [];
  let byteLength = 0;
  const trailer = (): Uint8Array => new Uint8Array(new Uint32Array(checksums).buffer);

  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of inWholeChunks(data)) {
      for (let at = 0; at < chunk.length; at += PAGE_BYTES)
        checksums.push(engine.checksum(chunk.subarray(at, at + PAGE_BYTES)));
      byteLength += chunk.length;
      yield chunk;
      if (mustPause()) await pause();
    }
    yield trailer();
  }

  return { chunks: chunks(), entryNamed: (name) => ({ name, byteLength, checksum: engine.checksum(trailer()) }) };
}

export const bytesOfWordList = (engine: Engine, list: { readonly index: SegmentIndex }): FileBytes =>
  pagedFile(engine, chunksOf(list, list.index.byteLength));

export const fileLengthOf = ({ byteLength }: FileEntry): number => byteLength + 4 * Math.ceil(byteLength / PAGE_BYTES);

/** The data of a whole file, once its checksums hold. `name` is for errors. */
export function* verified(engine: Engine, entry: FileEntry, file: Uint8Array, name: string): Steps<Uint8Array> {
  const [data, trailer] = [file.subarray(0, entry.byteLength), file.subarray(entry.byteLength)];
  if (file.length !== fileLengthOf(entry)) throw corrupt(name, 'its size is wrong');
  if (engine.checksum(trailer) !== entry.checksum) throw corrupt(name, 'its checksums are wrong');
  for (const [page, checksum] of new Uint32Array(new Uint8Array(trailer).buffer).entries()) {
    if (engine.checksum(data.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)) !== checksum)
      throw corrupt(name, `the checksum of page ${page} of ${entry.name} is wrong`);
    if (page % 16 === 0) yield;
  }
  return data;
}
