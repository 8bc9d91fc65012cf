import type { Masks, Searcher } from '../../engine/engine.js';
import type { Ranking, Scored } from '../../engine/query.js';
import { afterThisTurn } from '../../platform/event-loop.js';

/** Less work than this, in postings, is done sooner than it could be handed to another thread. */
export const INLINE_COST = 100_000;
/** A batch leaves at this size or cost, so that the threads have work while the next one is planned. */
const [BATCH_SIZE, BATCH_COST] = [8, 10 * INLINE_COST];

export interface RankRequest {
  readonly ranking: Ranking;
  readonly masks: Masks | null;
  readonly cost: number;
}

interface Caller {
  readonly ranking: Ranking;
  readonly signal: AbortSignal | undefined;
  resolve(ranked: Scored[]): void;
  reject(error: unknown): void;
}

/** Rankings that make the trip to the engine's threads together. */
interface Batch {
  readonly searcher: Searcher;
  readonly masks: Masks | null;
  readonly callers: Caller[];
  cost: number;
}

const isFull = ({ callers, cost }: Batch): boolean => callers.length >= BATCH_SIZE || cost >= BATCH_COST;

/**
 * Holds the engine work of an index's searches until a thread is about to be free. Work that waits here can still be
 * dropped when its search is aborted.
 */
export class SearchQueue {
  /** None of these rejects. */
  private readonly waiting: (() => Promise<void>)[] = [];
  /** The newest batch among those, which more rankings may join. */
  private openBatch: Batch | undefined;
  private running = 0;
  private isScheduled = false;

  constructor(private readonly mostRunning: number) {}

  run<Result>(task: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    return new Promise((resolve, reject) => {
      const unlessAborted = async (): Promise<Result> => {
        signal?.throwIfAborted();
        return task();
      };
      this.waiting.push(() => unlessAborted().then(resolve, reject));
      this.send();
    });
  }

  rank(request: RankRequest, searcher: Searcher, signal: AbortSignal | undefined): Scored[] | Promise<Scored[]> {
    const { ranking, masks, cost } = request;
    if (this.mostRunning === 1 && cost < INLINE_COST) return searcher.rankSync(ranking, masks);
    const batch = this.batchFor(searcher, masks);
    const ranked = new Promise<Scored[]>((resolve, reject) => batch.callers.push({ ranking, signal, resolve, reject }));
    batch.cost += cost;
    if (isFull(batch)) this.send();
    else this.sendAfterThisTurn();
    return ranked;
  }

  private batchFor(searcher: Searcher, masks: Masks | null): Batch {
    const open = this.openBatch;
    if (open?.searcher === searcher && open.masks === masks && !isFull(open)) return open;
    const batch: Batch = { searcher, masks, callers: [], cost: 0 };
    this.openBatch = batch;
    this.waiting.push(() => this.rankBatch(batch));
    return batch;
  }

  private sendAfterThisTurn(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    afterThisTurn(() => {
      this.isScheduled = false;
      this.send();
    });
  }

  private send(): void {
    while (this.running < this.mostRunning && this.waiting.length > 0) {
      this.running++;
      void this.waiting
        .shift()?.()
        .then(() => {
          this.running--;
          this.send();
        });
    }
  }

  private async rankBatch(batch: Batch): Promise<void> {
    const { searcher, masks, cost } = batch;
    if (batch === this.openBatch) this.openBatch = undefined;
    const callers: Caller[] = [];
    for (const caller of batch.callers) {
      if (caller.signal?.aborted) caller.reject(caller.signal.reason);
      else callers.push(caller);
    }
    if (callers.length === 0) return;
    const rankings = callers.map(({ ranking }) => ranking);
    const isAlone = this.running === 1 && this.waiting.length === 0;
    try {
      const results =
        isAlone && cost < INLINE_COST
          ? rankings.map((ranking) => searcher.rankSync(ranking, masks))
          : await searcher.rank(rankings, masks);
      for (const [at, { resolve }] of callers.entries()) resolve(results[at]);
    } catch (error) {
      for (const { reject } of callers) reject(error);
    }
  }
}
