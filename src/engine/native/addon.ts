import { messageOf } from '../../errors.js';
import { openAddon } from '../../platform/addon-file.js';
import type { Masks } from '../engine.js';

/** An object that lives in the addon. */
export type Handle = { readonly opaque: unique symbol };

export interface BuiltSegment {
  readonly handle: Handle;
  readonly byteLength: number;
  readonly documentCount: number;
  readonly totalLength: number;
  readonly wordBytes: number;
}

export type BatchArguments = [
  texts: string[],
  longest: number,
  fields: Uint8Array,
  ends: Uint32Array,
  vectors: readonly Uint8Array[],
];

type RunArguments = [bytesOrSegment: Uint8Array | Handle, start: number, length: number, first: number, count: number];

type PlanCall<Quota> = [searcher: Handle, plan: Uint32Array, masks: Masks | null, quota: Quota];

/** Where a call gives only the text, it has written the numbers over its plan. */
export interface Answer {
  readonly numbers: Uint32Array;
  readonly text: string;
}

export type ScanShape = [limit: number, least: number, effort: number, threads: number];

/** The calls of native/binding. One that is given a quota runs on the addon's own threads, as that allows. */
export interface Addon {
  kernels(): string[];
  createProfile(
    kernel: string,
    analyser: string,
    version: number,
    hash: string,
    dimension: number,
    ngrams: Uint32Array,
    vectorDimension: number,
    precision: number,
    isApproximate: boolean,
  ): Handle;
  /** Call before the profile is used. It copies the arrays. */
  setModel(
    profile: Handle,
    wordOffsets: Uint32Array,
    wordBytes: Uint8Array,
    rows: Uint32Array,
    weights: Float32Array,
    values: Int8Array,
    countWeights: Float32Array,
  ): void;
  sumRows(
    profile: Handle,
    table: Float32Array,
    width: number,
    starts: Uint32Array,
    rows: Uint32Array,
    weights: Float32Array,
    sums: Float32Array,
    first: number,
    end: number,
  ): void;
  kernelOf(profile: Handle): string;
  checksum(profile: Handle, bytes: Uint8Array): number;
  features(profile: Handle, text: string): Uint32Array;
  createQuota(threads: number): Handle;
  release(handle: Handle): void;
  createBuilder(profile: Handle, threads: number): Handle;
  addBatch(builder: Handle, ...batchAndQuota: [...BatchArguments, Handle]): Promise<void>;
  finish(builder: Handle, quota: null): BuiltSegment;
  finish(builder: Handle, quota: Handle): Promise<BuiltSegment>;
  buildSync(profile: Handle, ...batch: BatchArguments): BuiltSegment;
  merge(profile: Handle, segments: Handle[], live: Masks, threads: number, quota: Handle): Promise<BuiltSegment>;
  listWords(profile: Handle, segments: Handle[], threads: number, quota: null): BuiltSegment;
  listWords(profile: Handle, segments: Handle[], threads: number, quota: Handle): Promise<BuiltSegment>;
  open(profile: Handle, path: string, byteLength: number, checksum: number): BuiltSegment;
  createRoom(byteLength: number): Handle;
  fillRoom(room: Handle, offset: number, bytes: Uint8Array): void;
  /** Takes over a room that has been filled. */
  load(profile: Handle, room: Handle): BuiltSegment;
  read(segment: Handle, offset: number, target: Uint8Array): void;
  createPacker(): Handle;
  pack(
    packer: Handle,
    templates: string,
    strings: readonly string[],
    longest: number,
    scalars: string,
    quota: Handle,
  ): Promise<Uint8Array>;
  unpackSync(...documentsAndLimit: [...RunArguments, mostBytes: number]): string | undefined;
  unpack(...documentsAndQuota: [...RunArguments, quota: Handle]): Promise<string>;
  createRecords(idsStart: number, idsLength: number, runs: Uint32Array, bytes: (Uint8Array | null)[]): Handle;
  createSearcher(
    profile: Handle,
    segments: Handle[],
    live: Masks,
    records: Handle[],
    lists: Handle[],
    positions: Int32Array[],
  ): Handle;
  lookUp(...call: [...PlanCall<null>, mostWords: number]): Answer | string | undefined;
  lookUp(...call: [...PlanCall<Handle>, mostWords: number]): Promise<Answer>;
  textsOf(searcher: Handle, ids: Uint32Array): string;
  createFactors(factors: Float32Array): Handle;
  complete(searcher: Handle, prefix: string, limit: number, masks: Masks | null, quota: Handle): Promise<string>;
  wordsAt(searcher: Handle, address: number, fields: Uint8Array): string;
  rank(...call: [...PlanCall<null>, factors: Handle[] | null]): Answer | string;
  rank(...call: [...PlanCall<Handle>, factors: Handle[] | null]): Promise<Answer>;
  nearest(searcher: Handle, rows: Uint8Array, masks: Masks | null, quota: null, ...shape: ScanShape): Float64Array;
  nearest(
    searcher: Handle,
    rows: Uint8Array,
    masks: Masks | null,
    quota: Handle,
    ...shape: ScanShape
  ): Promise<Float64Array>;
  match(...call: PlanCall<null>): Uint32Array;
  match(...call: PlanCall<Handle>): Promise<Uint32Array>;
  firstMet(...call: PlanCall<null>): number;
  firstMet(...call: PlanCall<Handle>): Promise<number>;
}

export type LoadedAddon = { addon: Addon; kernels: string[] } | { addon?: undefined; reason: string };

function load(): LoadedAddon {
  const opened = openAddon<Addon>();
  if (!opened.exports) return { reason: opened.reason };
  try {
    return { addon: opened.exports, kernels: opened.exports.kernels() };
  } catch (error) {
    return { reason: `The library that was loaded is not the addon of numen-search: ${messageOf(error)}` };
  }
}

let loaded: LoadedAddon | undefined;

/** Never throws, and tries only once. */
export function loadAddon(): LoadedAddon {
  loaded ??= load();
  return loaded;
}
