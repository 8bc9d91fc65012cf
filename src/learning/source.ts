import type { FieldWeight } from '../engine/query.js';
import type { Reranker } from '../query/results.js';
import type { Work } from '../query/work.js';
import type { Snapshot } from '../storage/snapshot.js';

/** The index that a model is learnt from. */
export interface Source {
  readonly snapshot: Snapshot;
  readonly fields: readonly FieldWeight[];
  /** The addresses of the best hits by words. */
  search(query: string, limit: number): Work<number[]>;
  /** What a reranker makes of some documents. */
  score(reranker: Reranker, query: string, addresses: readonly number[]): Work<ArrayLike<number>>;
}
