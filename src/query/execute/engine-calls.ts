import { setBit } from '../../engine/bitmap.js';
import type { Bitmap, ListedWord, Masks, Matching, Ranked, Ranking, VectorQueries } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Nearness } from '../request.js';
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
  *nearest(queries: VectorQueries, masks: Masks | null): Work<Scored[][]> {
    const hits: Scored[][] = [];
    for (const ranked of yield* this.rankVectors(queries, masks)) hits.push(yield* scoredOf(ranked));
    return hits;
  }

  /** The documents that score at least `least` with a row. */
  *allNear(row: Uint8Array, nearness: Nearness, masks: Masks | null): Work<Bitmap[]> {
    const [ranked] = yield* this.rankVectors(
      { ...nearness, rows: [row], limit: Math.max(1, this.snapshot.size) },
      masks,
    );
    const near = this.snapshot.masksOf([]);
    for (let at = 0; at < ranked.length; at += 2) {
      setBit(near[Math.floor(ranked[at] / SEGMENT_CAPACITY)], ranked[at] % SEGMENT_CAPACITY);
      if (at % (8 * HITS_PER_STEP) === 0) yield;
    }
    return near;
  }

  /** Call only if the index stores documents. */
  *storedAt(address: number): Work<object> {
    const records = this.snapshot.recordsAt(address);
    const document = address % SEGMENT_CAPACITY;
    const form = yield* perform({ now: () => records.stored(document), soon: () => records.storedSoon(document) });
    return fromStoredForm(form as string);
  }

  private rankVectors(queries: VectorQueries, masks: Masks | null): Work<Ranked[]> {
    const { searcher, settings, size } = this.snapshot;
    const { rows, limit, effort } = queries;
    // Eight bytes of a vector cost about as much as one posting. Codes spare nearly all of them, for a short page.
    const share = settings.vectors?.approximate && effort > 0 ? Math.min(1, (effort * Math.max(limit, 10)) / 4000) : 1;
    return this.queued(
      (share * size * rows.reduce((sum, { length }) => sum + length, 0)) / 8,
      () => searcher.nearestSync(queries, masks),
      () => searcher.nearest(queries, masks),
    );
  }

  private queued<Result>(cost: number, now: () => Result, later: () => Promise<Result>): Work<Result> {
    return perform({ now, soon: () => (cost < INLINE_COST ? now() : this.queue.run(later, this.signal)) });
  }
}
