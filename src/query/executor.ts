import type { Asker } from '../engine/lookup.js';
import type { Matching } from '../engine/query.js';
import type { Schema } from '../schema/settings.js';
import type { Collector } from './collect/collector.js';
import type { Plan, Requirements } from './plan/plan.js';
import type { Vocabulary } from './plan/vocabulary.js';
import type { Searched } from './request.js';
import type { Work } from './work.js';

/** What planning needs of an executor. */
export type Planning = Pick<Executor, 'schema' | 'vocabulary' | 'lookUp' | 'firstMet'>;

/** Where queries run: on the segments of a snapshot, or on a cluster. It serves one request. */
export interface Executor {
  readonly schema: Schema;
  readonly vocabulary: Vocabulary;
  /** Answers questions about the words of some fields, until there are no more. */
  lookUp(asker: Asker, searched: Searched): Work<void>;
  /** Those of some fields in which a live document has words. */
  heldFields(fields: readonly number[]): Work<number[]>;
  /** The position of the first condition that a live document meets, or their number. `cost` is as a plan's. */
  firstMet(matching: Matching<Requirements>, cost: number, mustPassFilter: boolean): Work<number>;
  /** Finds the matches, and gives what each collector makes of them. `vector` is the query's, in the modes that use one. */
  execute(plan: Plan, vector: Uint8Array | undefined, collectors: readonly Collector[]): Work<unknown[]>;
}
