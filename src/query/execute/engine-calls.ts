import { setBit } from '../../engine/bitmap.js';
import type { Bitmap, Holding, ListedWord, Masks, Ranked, VectorQueries } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Answers, Asker } from '../../engine/lookup.js';
import type { Matching, Ranking, Scored, TextConditions } from '../../engine/query.js';
import { scoredOf } from '../../engine/ranked.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Nearness } from '../request.js';
import type { Work } from '../work.js';
import { perform, waitFor } from '../work.js';
import type { SearchQueue } from './search-queue.js';
import { INLINE_COST } from './search-queue.js';

const HITS_PER_STEP = 16384;
/** In postings: what it costs to score a hit and read it, and to clear and fill a bit for this many documents. */
const [HIT_COST, DOCUMENTS_PER_POSTING] = [200, 16];
/** A lookup that reads fewer words than this is done sooner than it could be handed to another thread. */
const INLINE_WORDS = 20_000;

/** Counts decide which words match, so in a scope no document outside may be among them. */
function countingHolders(asker: Asker): Asker {
  return {
    questions() {
      const asked = asker.questions();
      return asked && { names: asked.names, probes: asked.probes.map((probe) => ({ ...probe, countsHolders: true })) };
    },
    learn: (answers) => asker.learn(answers),
  };
}

/** The slow steps of searching one snapshot. Each `cost` is about how many postings the step reads. */
export class EngineCalls {
  constructor(
    readonly snapshot: Snapshot,
    private readonly queue: SearchQueue,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Answers all its rounds. A lookup that proves large starts again on a thread. */
  lookUp(given: Asker, holding: Holding): Work<void> {
    const { snapshot } = this;
    const asker = snapshot.whole ? countingHolders(given) : given;
    return perform({
      now() {
        snapshot.listWordsSync();
        for (let questions = asker.questions(); questions; questions = asker.questions())
          asker.learn(snapshot.searcher.lookUpSync(questions, holding, Number.POSITIVE_INFINITY) as Answers);
      },
      soon: () => {
        const listing = snapshot.listWords();
        return listing ? listing.then(() => this.lookUpSoon(asker, holding)) : this.lookUpSoon(asker, holding);
      },
    });
  }

  /** Only a search that may wait needs the plan's cost. */
  rank(ranking: Ranking, masks: Masks | null, plan: { readonly cost: number }): Work<Scored[]> {
    const { searcher } = this.snapshot;
    return perform({
      now: () => searcher.rankSync(ranking, masks),
      soon: () =>
        this.queue.rank({ ranking, masks, cost: plan.cost + ranking.limit * HIT_COST }, searcher, this.signal),
    });
  }

  firstMet(matching: Matching<TextConditions>, masks: Masks | null, cost: number): Work<number> {
    const { searcher } = this.snapshot;
    return this.queued(
      cost,
      () => searcher.firstMetSync(matching, masks),
      () => searcher.firstMet(matching, masks),
    );
  }

  match(matching: Matching, masks: Masks | null, cost: number): Work<Bitmap[]> {
    const { searcher } = this.snapshot;
    return this.queued(
      cost + this.snapshot.documentCount / DOCUMENTS_PER_POSTING,
      () => searcher.matchSync(matching, masks),
      () => searcher.match(matching, masks),
    );
  }

  complete(prefix: string, limit: number, masks: Masks | null): Work<ListedWord[]> {
    return waitFor(async () => {
      await this.snapshot.listWords();
      return this.queue.run(() => this.snapshot.searcher.complete(prefix, limit, masks), this.signal);
    });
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

  private lookUpSoon(asker: Asker, holding: Holding): void | Promise<void> {
    const { searcher } = this.snapshot;
    const goOn = (): void | Promise<void> => {
      this.signal?.throwIfAborted();
      return this.lookUpSoon(asker, holding);
    };
    for (;;) {
      if (mustPause()) return pause().then(goOn);
      const questions = asker.questions();
      if (!questions) return;
      const answers = searcher.lookUpSync(questions, holding, INLINE_WORDS);
      if (answers) asker.learn(answers);
      else
        return this.queue
          .run(() => searcher.lookUp(questions, holding), this.signal)
          .then((late) => asker.learn(late))
          .then(goOn);
    }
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
