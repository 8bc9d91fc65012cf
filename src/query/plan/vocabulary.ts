import type { FeatureCounts } from '../../analysis/grams.js';
import type { WordModel } from '../../engine/word-model.js';
import type { Cache } from '../../scheduling/cache.js';
import type { Settings } from '../../schema/settings.js';

/** What the planner knows of an index at one moment, besides what it asks. */
export interface Vocabulary {
  readonly settings: Settings;
  /** The number of live documents. */
  readonly size: number;
  /** Removed documents may count here, as they do in a word's statistics. */
  readonly documentCount: number;
  /** The number of words in those documents. */
  readonly totalLength: number;
  /** If it has learnt one. */
  readonly model?: WordModel | undefined;
  /** For what the planner has learnt of that moment. */
  readonly cache: Cache;
  /** The words that some ids stand for. */
  textsOf(ids: readonly number[]): string[];
  /** The weighted gram counts of the `paper` method. */
  countFeatures(text: string): FeatureCounts;
}
