import type { Engine, SegmentBuilder, TextBatch } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import { Draft, emptyBatch } from '../storage/pending-documents.js';
import { MAX_WEIGHT, Part } from '../storage/segment.js';

/** In UTF-16 units: enough to repay waking another core, and little enough to read without holding the event loop. */
const BATCH_LENGTH = 2 ** 20;
/** A model is so much slower that progress would seem to stall. */
const MODEL_BATCH_LENGTH = 2 ** 16;
const BATCH_DOCUMENTS = 4096;

/** Keeps a failure for whoever awaits it later. */
function awaitedLater<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => undefined);
  return promise;
}

/**
 * Builds segments from any number of documents, in bounded memory. While the caller fills `draft`, the engine analyses
 * the batches before it and finishes the segment before that. Nothing is visible until the caller adopts the parts.
 */
export class Loader {
  draft: Draft;
  private builder: SegmentBuilder | undefined;
  private analysing: Promise<void>[] = [];
  private finishing: Promise<void> = Promise.resolve();
  private sentWeight = 0;
  private readonly parts: Part[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly files: SegmentFiles | undefined,
    private readonly filterableCount: number,
    /** Runs on each batch before the engine gets it. */
    private readonly complete: ((batch: TextBatch) => Promise<void>) | undefined,
  ) {
    this.draft = new Draft(filterableCount);
  }

  /** Whether to `flush` before the next document. */
  get isFull(): boolean {
    const { batch, weight, count } = this.draft;
    return (
      weight - this.sentWeight >= (this.complete ? MODEL_BATCH_LENGTH : BATCH_LENGTH) ||
      batch.ends.length >= BATCH_DOCUMENTS ||
      count === SEGMENT_CAPACITY
    );
  }

  /** Hands the batch to the engine. It resolves when there is room for more. */
  async flush(): Promise<void> {
    await this.sendBatch();
    if (this.draft.count === SEGMENT_CAPACITY || this.draft.weight >= MAX_WEIGHT) await this.endSegment();
  }

  /** The parts are the loader's until `release`. */
  async finish(): Promise<readonly Part[]> {
    await this.sendBatch();
    await this.endSegment();
    await this.finishing;
    return this.parts;
  }

  async release(): Promise<void> {
    await Promise.allSettled([...this.analysing, this.finishing]);
    this.builder?.release();
    for (const part of this.parts) part.release();
  }

  private async sendBatch(): Promise<void> {
    const { batch } = this.draft;
    if (batch.ends.length === 0) return;
    await this.complete?.(batch);
    const { threads } = this.engine;
    // On two threads, one batch waits so that the analyser need not.
    if (this.analysing.length >= (threads === 2 ? 3 : threads)) await this.analysing.shift();
    this.builder ??= this.engine.createBuilder();
    this.analysing.push(awaitedLater(this.builder.add(batch)));
    this.draft.batch = emptyBatch();
    this.sentWeight = this.draft.weight;
  }

  private async endSegment(): Promise<void> {
    const { builder, draft } = this;
    if (!builder) return;
    await Promise.all([...this.analysing, this.finishing]);
    this.analysing = [];
    this.builder = undefined;
    this.draft = new Draft(this.filterableCount);
    this.sentWeight = 0;
    const built = builder.finish();
    // Needed soon, and this thread has nothing else to do.
    draft.records.idHashes();
    this.finishing = awaitedLater(
      built.then((segment) => {
        const part = new Part(segment, draft.records, draft.count, draft.weight);
        this.parts.push(part);
        return this.files?.spill(part);
      }),
    );
    if (this.engine.threads === 1) await built;
  }
}
