import type { Filter } from '../../../query/parse/where.js';
import type { Value } from '../../../schema/values.js';
import type { Json, SearchReply } from '../cluster.js';
import type { Source } from '../layout.js';

export interface ClusterHit {
  _source: Source;
  /** A missing keyword is null, and a missing number is an infinity, as text. */
  sort: (Value | null)[];
  inner_hits?: { group: Reply };
}

export type Reply = SearchReply<ClusterHit, Record<string, unknown>>;

/** A cluster collects on its shards. This says what to ask of it for one collector, and how to read the reply. */
export interface Collecting {
  /** Keys for the body of the search. */
  readonly body?: Json;
  readonly aggregation?: Json;
  /** If it is set, this needs a search of its own, under that filter. */
  readonly ownScope?: { readonly filter: Filter | undefined };
  /** The body of a second search, by the same query. */
  readonly secondBody?: Json;
  /** Gives what the collector's own `collect` would, or a promise of that. */
  read(replies: Replies): unknown;
}

interface Replies {
  readonly first: Reply;
  readonly second: Reply | undefined;
  /** What came of the aggregation. */
  readonly aggregated: unknown;
  /** One more search by the same query. */
  search(body: Json): Promise<Reply>;
}
