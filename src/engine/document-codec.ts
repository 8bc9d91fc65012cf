// Stored documents are compressed in runs of about a megabyte. See docs/format.md.
import type { SegmentIndex } from './engine.js';
import type { Templates } from './templates.js';

/** A run that lies in a segment's file. */
export interface RunInFile {
  readonly index: SegmentIndex;
  readonly start: number;
  readonly byteLength: number;
  /** For an engine that does not map the file. It throws if the range is not inside the run. */
  read(offset: number, length: number): Uint8Array;
}

export type PackedRun = Uint8Array | RunInFile;

/** Some stored documents that were compressed together. */
export interface Run {
  /** The number in its segment of its first document. */
  readonly first: number;
  readonly count: number;
  readonly packed: PackedRun;
}

/** Where a segment's ids and stored documents lie, as far as they are bytes that an engine can read. */
export interface RecordPlaces {
  readonly ids: { readonly start: number; readonly byteLength: number } | undefined;
  readonly runs: readonly Run[];
}

/** Compresses runs, and keeps its working memory between them. */
export interface RunPacker {
  /** There must be a template. Calls may overlap. */
  pack(documents: Templates): Promise<Uint8Array>;
  release(): void;
}

export interface DocumentCodec {
  createPacker(): RunPacker;
  /** Some documents of a run, a line each; or undefined if they are more than `mostBytes` long. */
  unpackSync(run: PackedRun, first: number, count: number, mostBytes: number): string | undefined;
  /** The same without holding the event loop. The segment may be released meanwhile. */
  unpack(run: PackedRun, first: number, count: number): Promise<string>;
}
