import type { FeatureCounts } from '../../analysis/grams.js';
import type { Searcher } from '../../engine/engine.js';
import type { Settings } from '../../schema/settings.js';

export type WordFinder = Pick<Searcher, 'expand' | 'listWords' | 'textsOf' | 'hasName'>;

/** All that the planner knows of an index, at one moment. Its answers are remembered for as long as the object lives. */
export interface Vocabulary {
  readonly settings: Settings;
  /** The number of live documents. */
  readonly size: number;
  /** Removed documents may count here, as they do in a word's statistics. */
  readonly documentCount: number;
  /** The number of words in those documents. */
  readonly totalLength: number;
  readonly segmentCount: number;
  /** From 0 to 1: how much of a cache's budget it may use. */
  readonly cacheShare: number;
  readonly searcher: WordFinder;
  /** The weighted gram counts of the `paper` method. */
  countFeatures(text: string): FeatureCounts;
}
