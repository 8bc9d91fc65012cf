// These stand apart, so that the package's declarations do not lead to the storage and its Node types.
import type { Id } from '../schema/settings.js';

/** A query, and a document that answers it. */
export interface Pair {
  /** As someone typed it. */
  readonly query: string;
  /** Of a document of the index. */
  readonly id: Id;
}

/** How far `learn` has come. */
export interface LearnProgress {
  /** They come in this order. Only a teacher has `'scoring'`, and only that or pairs have `'tuning'`. */
  stage: 'training' | 'scoring' | 'tuning' | 'embedding';
  /** Steps of training, queries or documents. */
  done: number;
  /** How many of those the stage has. */
  total: number;
}

/** What `learn` has made. */
export interface LearnResult {
  /** How many texts it learnt from. A long document counts as several. */
  texts: number;
  /** How many words the model knows. */
  words: number;
  /** The model's size, without the documents' vectors. */
  bytes: number;
}
