// The `documents` section holds compressed runs, and `documentRuns` the number of documents and the length of each.
import type { DocumentCodec, PackedRun, RunInFile } from '../../engine/document-codec.js';
import type { SegmentIndex } from '../../engine/engine.js';
import { PAGE_BYTES } from '../../engine/format.js';
import { bytesOf, uninitialisedBytes } from '../../platform/bytes.js';
import type { Cache } from '../../scheduling/cache.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { PackedDocuments } from './packed-documents.js';
import type { Chunks, Section } from './sections.js';

/** A longer range is not worth its room in the cache. */
const MOST_CACHED_BYTES = 2 ** 19;
/** What an array takes besides its bytes. */
const ARRAY_BYTES = 200;
const COPIED_AT_ONCE = 2 ** 20;

class FileRun implements RunInFile {
  readonly index: SegmentIndex;
  readonly start: number;
  readonly byteLength: number;

  constructor(
    private readonly section: Section,
    private readonly cache: Cache<number>,
  ) {
    ({ index: this.index, start: this.start, byteLength: this.byteLength } = section);
  }

  /** Each read of the file verifies whole pages, so what was read is kept: the page, or a range that spans several. */
  read(offset: number, length: number): Uint8Array {
    if (length >= MOST_CACHED_BYTES) return this.section.read(offset, length);
    const pageStart = offset - ((this.start + offset) % PAGE_BYTES);
    if (offset + length > pageStart + PAGE_BYTES) return this.cached(offset, length);
    const first = Math.max(0, pageStart);
    const page = this.cached(first, Math.min(pageStart + PAGE_BYTES, this.byteLength) - first);
    return page.subarray(offset - first, offset - first + length);
  }

  private cached(offset: number, length: number): Uint8Array {
    const key = (this.start + offset) * MOST_CACHED_BYTES + length;
    const cached = this.cache.get(key) as Uint8Array | undefined;
    if (cached) return cached;
    const bytes = new Uint8Array(this.section.read(offset, length));
    this.cache.keep(key, bytes, length + ARRAY_BYTES);
    return bytes;
  }
}

/** `runs` must be in memory. */
export function documentSections({ runs }: PackedDocuments): [string, Chunks][] {
  return [
    ['documents', runs.map(({ packed }) => packed as Uint8Array)],
    ['documentRuns', [bytesOf(new Uint32Array(runs.flatMap(({ count, packed }) => [count, packed.byteLength])))]],
  ];
}

/** Undefined if the index stores no documents. */
export function readDocuments(
  section: (name: string) => Section,
  count: number,
  codec: DocumentCodec,
  cache: Cache<number>,
): PackedDocuments | undefined {
  const [runs, sizes] = [section('documents'), section('documentRuns').readIntegers()];
  if (sizes.length === 0) return undefined;
  const documents = new PackedDocuments(codec, (error) => runs.unreadable(error));
  for (let at = 0; at < sizes.length; at += 2)
    documents.add(new FileRun(runs.part(documents.byteLength, sizes[at + 1]), cache), sizes[at]);
  if (documents.count !== count) throw runs.unreadable();
  return documents;
}

/** The bytes of a run, which outlast its file. */
export async function inMemory(run: PackedRun): Promise<Uint8Array> {
  if (!('index' in run)) return run;
  const bytes = uninitialisedBytes(run.byteLength);
  for (let at = 0; at < bytes.length; at += COPIED_AT_ONCE) {
    const target = bytes.subarray(at, at + COPIED_AT_ONCE);
    const read = run.index.read(run.start + at, target.length, target);
    if (read.buffer !== bytes.buffer) target.set(read);
    if (mustPause()) await pause();
  }
  return bytes;
}
