import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { resolve, toNamespacedPath } from 'node:path';

import { messageOf } from '../../errors.js';
import { addonPath } from '../../platform/package-root.js';
import { platformName } from '../../platform/platform-name.js';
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

export type ScanShape = [precision: number, rowBytes: number, limit: number, threads: number];

/** The calls of native/binding. One that is given a quota runs on the addon's own threads, as that allows. */
export interface Addon {
  kernels(): string[];
  createProfile(kernel: string, name: string, hash: string, dimension: number, ngrams: Uint32Array): Handle;
  kernelOf(profile: Handle): string;
  checksum(profile: Handle, bytes: Uint8Array): number;
  features(profile: Handle, text: string): Uint32Array;
  createQuota(threads: number): Handle;
  release(handle: Handle): void;
  createBuilder(profile: Handle, threads: number): Handle;
  addBatch(builder: Handle, ...batchAndQuota: [...BatchArguments, Handle]): Promise<void>;
  finish(builder: Handle, quota: Handle): Promise<BuiltSegment>;
  buildSync(profile: Handle, ...batch: BatchArguments): BuiltSegment;
  merge(profile: Handle, segments: Handle[], live: Masks, threads: number, quota: Handle): Promise<BuiltSegment>;
  open(profile: Handle, path: string, byteLength: number, checksum: number): BuiltSegment;
  read(segment: Handle, offset: number, target: Uint8Array): void;
  createSearcher(profile: Handle, segments: Handle[], live: Masks): Handle;
  expand(searcher: Handle, words: string): Uint32Array;
  listWords(searcher: Handle, word: string, nearness: number, masks: Masks | null): string;
  wordsAt(searcher: Handle, address: number, fields: Uint8Array): string;
  rank(searcher: Handle, plan: Uint32Array, masks: Masks | null, quota: null): Float64Array;
  rank(searcher: Handle, plan: Uint32Array, masks: Masks | null, quota: Handle): Promise<Float64Array>;
  nearest(searcher: Handle, rows: Uint8Array, masks: Masks | null, quota: null, ...shape: ScanShape): Float64Array;
  nearest(
    searcher: Handle,
    rows: Uint8Array,
    masks: Masks | null,
    quota: Handle,
    ...shape: ScanShape
  ): Promise<Float64Array>;
  match(searcher: Handle, plan: Uint32Array, masks: Masks | null, quota: null): Uint32Array;
  match(searcher: Handle, plan: Uint32Array, masks: Masks | null, quota: Handle): Promise<Uint32Array>;
}

export type LoadedAddon = { addon: Addon; kernels: string[] } | { addon?: undefined; reason: string };

const ELF_MACHINES: Record<string, number> = { x64: 62, arm64: 183 };

/** Linux kills a process that maps a short library, and says of one for another CPU that there is no such file. */
function flawOf(path: string): string | undefined {
  const descriptor = openSync(path, 'r');
  try {
    const header = Buffer.alloc(64);
    const length = readSync(descriptor, header);
    if (length < header.length) return 'truncated';
    if (header.toString('latin1', 0, 5) !== '\x7fELF\x02') return undefined;
    const machine = header.readUInt16LE(18);
    if (machine !== (ELF_MACHINES[process.arch] ?? machine)) return `built for another CPU than ${process.arch}`;
    const sectionTableEnd = Number(header.readBigUInt64LE(40)) + header.readUInt16LE(58) * header.readUInt16LE(60);
    return fstatSync(descriptor).size < sectionTableEnd ? 'truncated' : undefined;
  } finally {
    closeSync(descriptor);
  }
}

function load(): LoadedAddon {
  const platform = platformName();
  let path = 'numen.node';
  try {
    path = resolve(process.env.NUMEN_ADDON || addonPath(platform));
    if (!existsSync(path)) {
      return {
        reason: `The native addon for ${platform} is missing: there is no ${path}. If numen-search was bundled, mark it as external`,
      };
    }
    const flaw = flawOf(path);
    if (flaw) return { reason: `The native addon is ${flaw}: ${path}` };
    const module = { exports: {} as Addon };
    // Without the prefix, Windows loads nothing from a path of more than 260 characters.
    process.dlopen(module, toNamespacedPath(path));
    return { addon: module.exports, kernels: module.exports.kernels() };
  } catch (error) {
    return { reason: `The native addon ${path} does not load on ${platform}: ${messageOf(error)}` };
  }
}

let loaded: LoadedAddon | undefined;

/** Never throws, and tries only once. */
export function loadAddon(): LoadedAddon {
  loaded ??= load();
  return loaded;
}
