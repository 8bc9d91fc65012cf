import { analyserOf } from '../../analysis/analyser.js';
import type { FeatureCounts } from '../../analysis/grams.js';
import type { Profile } from '../../analysis/profile.js';
import type { TextBatch } from '../../analysis/text-batch.js';
import { uninitialisedBytes } from '../../platform/bytes.js';
import type { Steps } from '../../scheduling/pacing.js';
import { COPY_STEP, inSteps } from '../../scheduling/steps.js';
import type { Engine, EngineInfo, FileExtent, Masks, Searcher, SegmentBuilder, SegmentIndex } from '../engine.js';
import { Precision } from '../format.js';
import type { VectorSpace } from '../vectors.js';
import type { Addon, BatchArguments, BuiltSegment, Handle } from './addon.js';
import { NativeDocumentCodec } from './document-codec.js';
import { guarded, guardedLater } from './failures.js';
import { NativeSearcher } from './searcher.js';

type NativeSegment = SegmentIndex & BuiltSegment;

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
    profile: Profile,
    space: VectorSpace | undefined,
    readonly threads: number,
  ) {
    const { hash, dimension, ngrams } = profile;
    const { name, version } = analyserOf(profile);
    const vectors = [
      space?.dimension ?? 0,
      Precision[space?.precision ?? 'float32'],
      space?.approximate ?? false,
    ] as const;
    this.profile = guarded(() =>
      addon.createProfile(info.kernel, name, version, hash, dimension, new Uint32Array(ngrams.flat()), ...vectors),
    );
    this.info = { ...info, kernel: addon.kernelOf(this.profile) };
    this.quotas = { searches: addon.createQuota(threads), loads: addon.createQuota(threads) };
    this.documentCodec = new NativeDocumentCodec(addon, this.quotas);
  }

  checksum(bytes: Uint8Array): number {
    return this.addon.checksum(this.profile, bytes);
  }

  countFeatures(text: string): FeatureCounts {
    const both = guarded(() => this.addon.features(this.profile, text));
    return { features: both.subarray(0, both.length / 2), counts: both.subarray(both.length / 2) };
  }

  createBuilder(): SegmentBuilder {
    const builder = this.addon.createBuilder(this.profile, this.threads);
    return {
      add: (batch) => guardedLater(() => this.addon.addBatch(builder, ...argumentsOf(batch), this.quotas.loads)),
      finish: async () => this.adopt(await guardedLater(() => this.addon.finish(builder, this.quotas.loads))),
      release: () => this.addon.release(builder),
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

  open({ path, byteLength, checksum }: FileExtent): SegmentIndex {
    return this.adopt(guarded(() => this.addon.open(this.profile, path, byteLength, checksum)));
  }

  *load(bytes: Uint8Array): Steps<SegmentIndex> {
    const { addon } = this;
    const room = guarded(() => addon.createRoom(bytes.length));
    yield* inSteps(0, bytes.length, COPY_STEP, (from, to) => addon.fillRoom(room, from, bytes.subarray(from, to)));
    return this.adopt(guarded(() => addon.load(this.profile, room)));
  }

  createSearcher(segments: readonly SegmentIndex[], live: Masks): Searcher {
    const handle = guarded(() => this.addon.createSearcher(this.profile, handlesOf(segments), live));
    return new NativeSearcher(this.addon, handle, this.quotas.searches, this.threads);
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
