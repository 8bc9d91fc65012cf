import type { Masks, Ranked, Ranking, Searcher } from '../engine/engine.js';

/** Less work than this, in column entries, is done sooner than it could be handed to another thread. */
export const INLINE_COST = 100_000;
/** A batch leaves at this size or cost, so that the threads have work while the next one is planned. */
const [BATCH_SIZE, BATCH_COST] = [8, 10 * INLINE_COST];

export interface RankRequest {
  readonly ranking: Ranking;
  readonly masks: Masks | null;
  readonly cost: number;
}

interface Batch {
  readonly searcher: Searcher;
  readonly masks: Masks | null;
  readonly rankings: Ranking[];
  readonly callers: { resolve(ranked: Ranked): void; reject(error: unknown): void }[];
  cost: number;
}

const isFull = ({ rankings, cost }: Batch): boolean => rankings.length >= BATCH_SIZE || cost >= BATCH_COST;

/** Hands the rankings of concurrent searches to the engine's threads in batches, which share the cost of the trip. */
export class RankQueue {
  private readonly waiting: Batch[] = [];
  private running = 0;
  private isScheduled = false;

  constructor(private readonly threads: number) {}

  rank({ ranking, masks, cost }: RankRequest, searcher: Searcher): Ranked | Promise<Ranked> {
    if (this.threads === 1 && cost < INLINE_COST) return searcher.rankSync([ranking], masks)[0];
    const last = this.waiting.at(-1);
    const joins = last?.searcher === searcher && last.masks === masks && !isFull(last);
    const batch: Batch = joins ? last : { searcher, masks, rankings: [], callers: [], cost: 0 };
    if (!joins) this.waiting.push(batch);
    batch.rankings.push(ranking);
    batch.cost += cost;
    const ranked = new Promise<Ranked>((resolve, reject) => batch.callers.push({ resolve, reject }));
    if (isFull(batch)) this.send();
    else this.sendAfterThisTurn();
    return ranked;
  }

  private sendAfterThisTurn(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.send();
    });
  }

  private send(): void {
    while (this.running < this.threads && this.waiting.length > 0) void this.run(this.waiting.shift() as Batch);
  }

  private async run({ searcher, masks, rankings, callers, cost }: Batch): Promise<void> {
    const isAlone = this.running === 0 && this.waiting.length === 0;
    this.running++;
    try {
      const results =
        isAlone && cost < INLINE_COST ? searcher.rankSync(rankings, masks) : await searcher.rank(rankings, masks);
      for (const [at, { resolve }] of callers.entries()) resolve(results[at]);
    } catch (error) {
      for (const { reject } of callers) reject(error);
    }
    this.running--;
    this.send();
  }
}
