import { checksum } from '../../analysis/crc.js';
import { countFeatures } from '../../analysis/grams.js';
import { Analyser } from '../../analysis/tokeniser.js';
import { runAtOnce, runPaced } from '../../scheduling/pacing.js';
import type {
  Engine,
  EngineInfo,
  FeatureCounts,
  Masks,
  Profile,
  Searcher,
  Segment,
  SegmentBuilder,
  SegmentFile,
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
    const analyser = new Analyser(this.profile.name);
    let analysed = Promise.resolve();
    return {
      add: (batch) => {
        analysed = analysed.then(() => runPaced(analyser.add(batch)));
        return analysed;
      },
      finish: () => runPaced(buildSegment(this.profile, [analyser], [null])),
      release: () => undefined,
    };
  }

  buildSync(batch: TextBatch): Segment {
    const analyser = new Analyser(this.profile.name);
    runAtOnce(analyser.add(batch));
    return runAtOnce(buildSegment(this.profile, [analyser], [null]));
  }

  merge(segments: readonly Segment[], live: Masks): Promise<Segment> {
    return runPaced(buildSegment(this.profile, segments as SegmentReader[], live));
  }

  open(file: SegmentFile): Segment {
    const pages = Pages.open(file);
    try {
      return new SegmentReader(pages);
    } catch (error) {
      pages.release();
      throw error;
    }
  }

  createSearcher(segments: readonly Segment[], live: Masks): Searcher {
    return new FallbackSearcher(this.profile, segments as SegmentReader[], live);
  }
}
