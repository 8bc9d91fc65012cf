import { analyserOf } from '../../analysis/analyser.js';
import { checksum } from '../../analysis/crc.js';
import type { FeatureCounts } from '../../analysis/grams.js';
import { countFeatures } from '../../analysis/grams.js';
import type { Profile } from '../../analysis/profile.js';
import type { TextBatch } from '../../analysis/text-batch.js';
import { Tokeniser } from '../../analysis/tokeniser.js';
import { runAtOnce, runPaced, type Steps } from '../../scheduling/pacing.js';
import { COPY_STEP, inSteps, SharedSteps } from '../../scheduling/steps.js';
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
import { sumRows } from '../row-sums.js';
import type { VectorSpace } from '../vectors.js';
import type { WordModel } from '../word-model.js';
import { FallbackSearcher } from './search/searcher.js';
import { buildSegment } from './segment/build.js';
import { Pages } from './segment/pages.js';
import { SegmentReader } from './segment/reader.js';
import { FALLBACK_DOCUMENT_CODEC } from './store/document-codec.js';
import { writeWordList } from './words/list-writer.js';

/** The engine in TypeScript. It runs on the calling thread, and pauses often in long work. */
export class FallbackEngine implements Engine {
  readonly checksum = checksum;
  readonly sumRows = sumRows;
  readonly threads = 1;
  readonly documentCodec = FALLBACK_DOCUMENT_CODEC;

  constructor(
    readonly info: EngineInfo,
    private readonly profile: Profile,
    private readonly space: VectorSpace | undefined,
    readonly model: WordModel | undefined = undefined,
  ) {}

  withModel(model: WordModel, space: VectorSpace): Engine {
    return new FallbackEngine(this.info, this.profile, space, model);
  }

  countFeatures(text: string): FeatureCounts {
    return countFeatures(this.profile, text);
  }

  createBuilder(): SegmentBuilder {
    const tokeniser = new Tokeniser(analyserOf(this.profile));
    const waiting: SharedSteps<void>[] = [];
    function* analyse(): Steps<void> {
      for (let [first] = waiting; first; [first] = waiting) {
        yield* first.result();
        if (waiting[0] === first) waiting.shift();
      }
    }
    const building = new SharedSteps(() => buildSegment(this.profile, this.space, this.model, [tokeniser], [null]));
    function* finish(): Steps<SegmentIndex> {
      yield* analyse();
      return yield* building.result();
    }
    return {
      add: (batch) => {
        waiting.push(new SharedSteps(() => tokeniser.add(batch)));
        return runPaced(analyse());
      },
      finish: () => runPaced(finish()),
      finishSync: () => runAtOnce(finish()),
      release: () => undefined,
    };
  }

  buildSync(batch: TextBatch): SegmentIndex {
    const tokeniser = new Tokeniser(analyserOf(this.profile));
    runAtOnce(tokeniser.add(batch));
    return runAtOnce(buildSegment(this.profile, this.space, this.model, [tokeniser], [null]));
  }

  merge(segments: readonly SegmentIndex[], live: Masks): Promise<SegmentIndex> {
    return runPaced(buildSegment(this.profile, this.space, this.model, segments as SegmentReader[], live));
  }

  listWords(segments: readonly SegmentIndex[]): Promise<SegmentIndex> {
    return runPaced(writeWordList(this.profile, segments as SegmentReader[]));
  }

  listWordsSync(segments: readonly SegmentIndex[]): SegmentIndex {
    return runAtOnce(writeWordList(this.profile, segments as SegmentReader[]));
  }

  open(file: FileExtent): SegmentIndex {
    const pages = Pages.open(file);
    try {
      return new SegmentReader(pages);
    } catch (error) {
      pages.release();
      throw error;
    }
  }

  *load(bytes: Uint8Array): Steps<SegmentIndex> {
    const copy = new Uint8Array(bytes.length);
    yield* inSteps(0, bytes.length, COPY_STEP, (from, to) => copy.set(bytes.subarray(from, to), from));
    return new SegmentReader(Pages.inMemory(copy));
  }

  createSearcher(segments: readonly SearchedSegment[], lists: readonly ListedSegments[]): Searcher {
    const readers = segments.map(({ index }) => index as SegmentReader);
    return new FallbackSearcher(
      this.profile,
      this.space,
      readers,
      segments.map(({ live }) => live),
      lists,
    );
  }
}
