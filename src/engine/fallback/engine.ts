import { checksum } from '../../analysis/crc.js';
import { countFeatures } from '../../analysis/grams.js';
import { Tokeniser } from '../../analysis/tokeniser.js';
import { runAtOnce, runPaced } from '../../scheduling/pacing.js';
import type {
  Engine,
  EngineInfo,
  FeatureCounts,
  Masks,
  Profile,
  Searcher,
  SegmentBuilder,
  SegmentFile,
  SegmentIndex,
  TextBatch,
} from '../engine.js';
import { FallbackSearcher } from './search/searcher.js';
import { buildSegment } from './segment/build.js';
import { Pages } from './segment/pages.js';
import { SegmentReader } from './segment/reader.js';

/** The engine in TypeScript. It runs on the calling thread, and pauses often in long work. */
export class FallbackEngine implements Engine {
  readonly checksum = checksum;
  readonly threads = 1;

  constructor(
    readonly info: EngineInfo,
    private readonly profile: Profile,
  ) {}

  countFeatures(text: string): FeatureCounts {
    return countFeatures(this.profile, text);
  }

  createBuilder(): SegmentBuilder {
    const tokeniser = new Tokeniser(this.profile.name);
    let analysed = Promise.resolve();
    return {
      add: (batch) => {
        analysed = analysed.then(() => runPaced(tokeniser.add(batch)));
        return analysed;
      },
      finish: () => runPaced(buildSegment(this.profile, [tokeniser], [null])),
      release: () => undefined,
    };
  }

  buildSync(batch: TextBatch): SegmentIndex {
    const tokeniser = new Tokeniser(this.profile.name);
    runAtOnce(tokeniser.add(batch));
    return runAtOnce(buildSegment(this.profile, [tokeniser], [null]));
  }

  merge(segments: readonly SegmentIndex[], live: Masks): Promise<SegmentIndex> {
    return runPaced(buildSegment(this.profile, segments as SegmentReader[], live));
  }

  open(file: SegmentFile): SegmentIndex {
    const pages = Pages.open(file);
    try {
      return new SegmentReader(pages);
    } catch (error) {
      pages.release();
      throw error;
    }
  }

  createSearcher(segments: readonly SegmentIndex[], live: Masks): Searcher {
    return new FallbackSearcher(this.profile, segments as SegmentReader[], live);
  }
}
