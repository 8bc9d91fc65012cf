import type { Committer } from '../../storage/commit/committer.js';
import type { SegmentFiles } from '../../storage/commit/segment-files.js';
import type { IndexState } from '../../storage/index-state.js';
import type { Merger } from '../merger.js';

/** What a writer lends to a rewrite of its index. */
export interface WriterParts {
  readonly state: IndexState;
  readonly files: SegmentFiles | undefined;
  readonly committer: Committer;
  readonly merger: Merger;
  /** Runs a task after the writes so far, and before any later one. It may replace the state's settings. */
  inWriteTurn<Result>(task: () => Promise<Result>): Promise<Result>;
  /** Throws if the caller has aborted. After it, an abort is ignored. */
  lastChance(): void;
}
