import type { Bitmap, ListedWord, Masks, Matching, Ranked, Ranking } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { VectorSpace } from '../../engine/vectors.js';
import type { Steps } from '../../scheduling/pacing.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Work } from '../work.js';
import { perform, waitFor } from '../work.js';
import type { SearchQueue } from './search-queue.js';
import { INLINE_COST } from './search-queue.js';

const HITS_PER_STEP = 16384;

/** A document, by its address in a snapshot. */
export interface Scored {
  readonly address: number;
  readonly score: number;
}

function* scoredOf(ranked: Ranked): Steps<Scored[]> {
  const scored: Scored[] = [];
  for (let at = 0; at < ranked.length; at += 2) {
    if (scored.push({ address: ranked[at], score: ranked[at + 1] }) % HITS_PER_STEP === 0) yield;
  }
  return scored;
}

/** The slow steps of searching one snapshot. Each `cost` is about how many postings the step reads. */
export class EngineCalls {
  constructor(
    readonly snapshot: Snapshot,
    private readonly queue: SearchQueue,
    private readonly signal: AbortSignal | undefined,
  ) {}

  *rank(ranking: Ranking, masks: Masks | null, cost: number): Work<Scored[]> {
    const { searcher } = this.snapshot;
    const ranked = yield* perform({
      now: () => searcher.rankSync([ranking], masks)[0],
      soon: () => this.queue.rank({ ranking, masks, cost }, searcher, this.signal),
    });
    return yield* scoredOf(ranked);
  }

  match(matching: Matching, masks: Masks | null, cost: number): Work<Bitmap[]> {
    const { searcher } = this.snapshot;
    return this.queued(
      cost,
      () => searcher.matchSync(matching, masks),
      () => searcher.match(matching, masks),
    );
  }

  complete(prefix: string, limit: number, masks: Masks | null): Work<ListedWord[]> {
    return waitFor(() => this.queue.run(() => this.snapshot.searcher.complete(prefix, limit, masks), this.signal));
  }

  /** One list for each row. */
  *nearest(rows: Uint8Array, limit: number, masks: Masks | null): Work<Scored[][]> {
    const { searcher, settings, size } = this.snapshot;
    const queries = { space: settings.vectors as VectorSpace, rows, limit };
    // Eight bytes of a vector cost about as much as one posting.
    const lists = yield* this.queued(
      (size * rows.length) / 8,
      () => searcher.nearestSync(queries, masks),
      () => searcher.nearest(queries, masks),
    );
    const hits: Scored[][] = [];
    for (const ranked of lists) hits.push(yield* scoredOf(ranked));
    return hits;
  }

  /** Call only if the index stores documents. */
  *storedAt(address: number): Work<object> {
    const records = this.snapshot.recordsAt(address);
    const document = address % SEGMENT_CAPACITY;
    const form = yield* perform({ now: () => records.stored(document), soon: () => records.storedSoon(document) });
    return fromStoredForm(form as string);
  }

  private queued<Result>(cost: number, now: () => Result, later: () => Promise<Result>): Work<Result> {
    return perform({ now, soon: () => (cost < INLINE_COST ? now() : this.queue.run(later, this.signal)) });
  }
}
