import { analyserOf } from '../../analysis/analyser.js';
import type { FeatureCounts } from '../../analysis/grams.js';
import type { Profile } from '../../analysis/profile.js';
import type { TextBatch } from '../../analysis/text-batch.js';
import { uninitialisedBytes } from '../../platform/bytes.js';
import type { Steps } from '../../scheduling/pacing.js';
import { COPY_STEP, inSteps } from '../../scheduling/steps.js';
import type {
  Engine,
  EngineInfo,
  FileExtent,
  ListedSegments,
  Masks,
  SearchedSegment,
  Searcher,
  SegmentBuilder,
  SegmentIndex,
} from '../engine.js';
import { Precision } from '../format.js';
import type { RowSums } from '../row-sums.js';
import type { VectorSpace } from '../vectors.js';
import { COUNT_WEIGHTS, type WordModel } from '../word-model.js';
import type { Addon, BatchArguments, BuiltSegment, Handle } from './addon.js';
import { NativeDocumentCodec, startOf } from './document-codec.js';
import { guarded, guardedLater } from './failures.js';
import { NativeSearcher } from './searcher.js';

/** The addon points into the runs that are in memory, so whatever holds its handle must hold them too. */
interface NativeRecords {
  readonly handle: Handle;
  readonly bytes: readonly (Uint8Array | null)[];
}

type NativeSegment = SegmentIndex & BuiltSegment & { records?: NativeRecords };

const handlesOf = (segments: readonly SegmentIndex[]): Handle[] =>
  segments.map((segment) => (segment as NativeSegment).handle);

function argumentsOf({ texts, fields, ends, vectors }: TextBatch): BatchArguments {
  return [
    texts,
    texts.reduce((most, { length }) => Math.max(most, length), 0),
    new Uint8Array(fields),
    new Uint32Array(ends),
    vectors,
  ];
}

/** The engine in C++. Its asynchronous calls run on threads of its own. */
export class NativeEngine implements Engine {
  readonly info: EngineInfo;
  readonly documentCodec: NativeDocumentCodec;
  private readonly profile: Handle;
  /** Apart, so that a search never waits for a load. */
  private readonly quotas: { readonly searches: Handle; readonly loads: Handle };

  constructor(
    private readonly addon: Addon,
    info: EngineInfo,
    private readonly settings: Profile,
    space: VectorSpace | undefined,
    readonly threads: number,
    readonly model: WordModel | undefined = undefined,
  ) {
    const { hash, dimension, ngrams } = settings;
    const { name, version } = analyserOf(settings);
    const vectors = [
      space?.dimension ?? 0,
      Precision[space?.precision ?? 'float32'],
      space?.approximate ?? false,
    ] as const;
    this.profile = guarded(() =>
      addon.createProfile(info.kernel, name, version, hash, dimension, new Uint32Array(ngrams.flat()), ...vectors),
    );
    if (model) {
      const { wordOffsets, wordBytes, rows, weights, values } = model;
      guarded(() => addon.setModel(this.profile, wordOffsets, wordBytes, rows, weights, values, COUNT_WEIGHTS));
    }
    this.info = { ...info, kernel: addon.kernelOf(this.profile) };
    this.quotas = { searches: addon.createQuota(threads), loads: addon.createQuota(threads) };
    this.documentCodec = new NativeDocumentCodec(addon, this.quotas);
  }

  withModel(model: WordModel, space: VectorSpace): Engine {
    return new NativeEngine(this.addon, this.info, this.settings, space, this.threads, model);
  }

  sumRows({ table, width, starts, rows, weights, sums }: RowSums, first: number, end: number): void {
    guarded(() => this.addon.sumRows(this.profile, table, width, starts, rows, weights, sums, first, end));
  }

  checksum(bytes: Uint8Array): number {
    return this.addon.checksum(this.profile, bytes);
  }

  countFeatures(text: string): FeatureCounts {
    const both = guarded(() => this.addon.features(this.profile, text));
    return { features: both.subarray(0, both.length / 2), counts: both.subarray(both.length / 2) };
  }

  createBuilder(): SegmentBuilder {
    const { addon, quotas } = this;
    const builder = addon.createBuilder(this.profile, this.threads);
    let index: SegmentIndex | undefined;
    const adoptFirst = (built: BuiltSegment): SegmentIndex => {
      if (index) addon.release(built.handle);
      index ??= this.adopt(built);
      return index;
    };
    return {
      add: (batch) => guardedLater(() => addon.addBatch(builder, ...argumentsOf(batch), quotas.loads)),
      finish: async () => index ?? adoptFirst(await guardedLater(() => addon.finish(builder, quotas.loads))),
      finishSync: () => index ?? adoptFirst(guarded(() => addon.finish(builder, null))),
      release: () => addon.release(builder),
    };
  }

  buildSync(batch: TextBatch): SegmentIndex {
    return this.adopt(guarded(() => this.addon.buildSync(this.profile, ...argumentsOf(batch))));
  }

  async merge(segments: readonly SegmentIndex[], live: Masks, threads: number): Promise<SegmentIndex> {
    const quota = this.addon.createQuota(threads);
    return this.adopt(
      await guardedLater(() => this.addon.merge(this.profile, handlesOf(segments), live, threads, quota)),
    );
  }

  async listWords(segments: readonly SegmentIndex[], threads: number): Promise<SegmentIndex> {
    // A quota of its own, since a search may be waiting for it, and must not wait for a load too.
    const quota = this.addon.createQuota(threads);
    return this.adopt(
      await guardedLater(() => this.addon.listWords(this.profile, handlesOf(segments), threads, quota)),
    );
  }

  listWordsSync(segments: readonly SegmentIndex[]): SegmentIndex {
    return this.adopt(guarded(() => this.addon.listWords(this.profile, handlesOf(segments), 1, null)));
  }

  open({ path, byteLength, checksum }: FileExtent): SegmentIndex {
    return this.adopt(guarded(() => this.addon.open(this.profile, path, byteLength, checksum)));
  }

  *load(bytes: Uint8Array): Steps<SegmentIndex> {
    const { addon } = this;
    const room = guarded(() => addon.createRoom(bytes.length));
    yield* inSteps(0, bytes.length, COPY_STEP, (from, to) => addon.fillRoom(room, from, bytes.subarray(from, to)));
    return this.adopt(guarded(() => addon.load(this.profile, room)));
  }

  createSearcher(segments: readonly SearchedSegment[], lists: readonly ListedSegments[]): Searcher {
    const records = segments.map((segment) => this.recordsOf(segment));
    const handle = guarded(() =>
      this.addon.createSearcher(
        this.profile,
        handlesOf(segments.map(({ index }) => index)),
        segments.map(({ live }) => live),
        records.map(({ handle }) => handle),
        handlesOf(lists.map(({ list }) => list)),
        lists.map(({ positions }) => Int32Array.from(positions)),
      ),
    );
    return new NativeSearcher(this.addon, handle, this.quotas.searches, this.threads, records);
  }

  private recordsOf({ index, recordPlaces }: SearchedSegment): NativeRecords {
    const segment = index as NativeSegment;
    if (segment.records) return segment.records;
    const { ids, runs } = recordPlaces();
    const numbers = runs.flatMap(({ first, count, packed }) => [first, count, startOf(packed), packed.byteLength]);
    const bytes = runs.map(({ packed }) => ('index' in packed ? null : packed));
    const handle = this.addon.createRecords(ids?.start ?? 0, ids?.byteLength ?? 0, Uint32Array.from(numbers), bytes);
    segment.records = { handle, bytes };
    return segment.records;
  }

  private adopt(built: BuiltSegment): NativeSegment {
    return {
      ...built,
      read: (offset, length, spare) => {
        // A damaged table may ask for any length, and the addon refuses one past the end.
        const target =
          spare?.subarray(0, length) ?? uninitialisedBytes(Math.max(0, Math.min(length, built.byteLength + 1)));
        guarded(() => this.addon.read(built.handle, offset, target));
        return target;
      },
      release: () => this.addon.release(built.handle),
    };
  }
}
