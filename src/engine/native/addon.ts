import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../errors.js';
import { packageRoot } from '../../package-root.js';
import type { Masks } from '../engine.js';

/** An object that lives in the addon. */
export type Handle = { readonly opaque: unique symbol };

export interface BuiltSegment {
  readonly handle: Handle;
  readonly byteLength: number;
  readonly documentCount: number;
  readonly totalLength: number;
}

export type BatchArguments = [
  texts: string[],
  longest: number,
  fields: Uint8Array,
  ends: Uint32Array,
  vectors: Uint8Array,
];

export type ScanShape = [precision: number, rowBytes: number, limit: number];

/** The calls of native/binding.  */
export interface Addon {
  kernels(): string[];
  createProfile(kernel: string, name: string, hash: string, dimension: number, ngrams: Uint32Array): Handle;
  kernelOf(profile: Handle): string;
  checksum(profile: Handle, bytes: Uint8Array): number;
  features(profile: Handle, text: string): Uint32Array;

  release(handle: Handle): void;
  createBuilder(profile: Handle): Handle;
  addBatch(builder: Handle, ...batch: BatchArguments): Promise<void>;
  finish(builder: Handle, threads: number): Promise<BuiltSegment>;
  buildSync(profile: Handle, ...batch: BatchArguments): BuiltSegment;
  merge(profile: Handle, segments: Handle[], live: Masks, threads: number): Promise<BuiltSegment>;
  open(profile: Handle, path: string, byteLength: number, checksum: number): BuiltSegment;
  read(segment: Handle, offset: number, length: number): Uint8Array;
  createSearcher(profile: Handle, segments: Handle[], live: Masks): Handle;
  expand(searcher: Handle, words: string): Uint32Array;
  listWords(searcher: Handle, word: string, nearness: number, masks: Masks | null): string;
  wordsAt(searcher: Handle, address: number, fields: Uint8Array): string;
  rank(searcher: Handle, plan: Uint32Array, masks: Masks | null, later: false): Float64Array;
  rank(searcher: Handle, plan: Uint32Array, masks: Masks | null, later: true): Promise<Float64Array>;
  nearest(searcher: Handle, rows: Uint8Array, masks: Masks | null, threads: 0, ...shape: ScanShape): Float64Array;
  nearest(
    searcher: Handle,
    rows: Uint8Array,
    masks: Masks | null,
    threads: number,
    ...shape: ScanShape
  ): Promise<Float64Array>;
  match(searcher: Handle, plan: Uint32Array, masks: Masks | null, later: false): Uint32Array;
  match(searcher: Handle, plan: Uint32Array, masks: Masks | null, later: true): Promise<Uint32Array>;
}

export type LoadedAddon = { addon: Addon; kernels: string[] } | { addon?: undefined; reason: string };

/** Linux maps a library without checking its length, and a short one then kills the process with SIGBUS. */
function isTruncated(path: string): boolean {
  const descriptor = openSync(path, 'r');
  try {
    const header = Buffer.alloc(64);
    readSync(descriptor, header);
    if (header.toString('latin1', 0, 5) !== '\x7fELF\x02') return false;
    const sectionTableEnd = Number(header.readBigUInt64LE(40)) + header.readUInt16LE(58) * header.readUInt16LE(60);
    return fstatSync(descriptor).size < sectionTableEnd;
  } finally {
    closeSync(descriptor);
  }
}

function load(): LoadedAddon {
  let path = 'numen.node';
  try {
    path = process.env.NUMEN_ADDON || join(packageRoot(), 'build', 'Release', path);
    if (!existsSync(path)) return { reason: `The native addon is missing: there is no ${path}` };
    if (isTruncated(path)) return { reason: `The native addon is truncated: ${path}` };
    const module = { exports: {} as Addon };
    process.dlopen(module, path);
    return { addon: module.exports, kernels: module.exports.kernels() };
  } catch (error) {
    const platform = `${process.platform}-${process.arch}`;
    return { reason: `The native addon ${path} does not load on ${platform}: ${messageOf(error)}` };
  }
}

let loaded: LoadedAddon | undefined;

/** Never throws, and tries only once. */
export function loadAddon(): LoadedAddon {
  loaded ??= load();
  return loaded;
}
