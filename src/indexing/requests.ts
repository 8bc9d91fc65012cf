import type { TextBatch } from '../analysis/text-batch.js';
import type { Filter } from '../query/parse/where.js';
import type { FeedOptions } from './document-feed.js';

/** The checked options of a call that writes documents. */
export interface LoadRequest extends FeedOptions {
  /** Gives a batch the vectors that it lacks, where an embedder makes them. `onAnswer` hears each time that it answers. */
  readonly embed: ((batch: TextBatch, onAnswer?: () => void) => Promise<void>) | undefined;
  /** How many calls that embedder takes at once, if more than one. */
  readonly concurrency?: number;
}

export interface AddRequest extends LoadRequest {
  readonly replace: Filter | undefined;
}
