import type { Engine } from '../engine/engine.js';
import type { WordModel } from '../engine/word-model.js';
import type { Schema } from '../schema/settings.js';
import type { Segment } from './segment.js';

/** An index on its way to an export or a backup. */
export interface Copy extends Schema {
  readonly engine: Engine;
  readonly metadata: unknown;
  /** The engine's, with only the words that those documents have. */
  readonly model: WordModel | undefined;
  /** Every document of these is live. Each can be read until the next is asked for. */
  readonly segments: AsyncIterable<Segment>;
}
