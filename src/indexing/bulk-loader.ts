import type { Engine } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { awaitedLater } from '../scheduling/awaited-later.js';
import type { Filterable } from '../schema/settings.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import type { Segment } from '../storage/segment.js';
import { BATCH_DOCUMENTS, BATCH_LENGTH, SegmentDraft } from '../storage/segment-draft.js';
import { listIfLarge } from '../storage/words/listing.js';
import { LEAST_EAGER, LEAST_SAVED } from '../storage/words/listing-policy.js';
import type { LoadRequest } from './requests.js';

/** A model is so much slower that progress would seem to stall. */
const MODEL_BATCH_LENGTH = 2 ** 16;

/** An amount of documents. */
export interface Amount {
  readonly count: number;
  /** As that of `PendingDocuments`. */
  readonly size: number;
}

export const NO_DOCUMENTS: Amount = { count: 0, size: 0 };

/**
 * Builds segments from any number of documents, in bounded memory. While the caller fills `pending`, the engine analyses
 * and compresses the batches before it, and builds the segment before that, while an earlier one is written. Nothing is
 * visible until the caller adopts the segments.
 */
export class BulkLoader {
  pending: PendingDocuments;
  /** The batches so far, until they are more than `mostHeld`. */
  private held: PendingDocuments[] | undefined = [];
  private readonly total = { count: 0, size: 0 };
  private draft: SegmentDraft;
  /** For each segment, settled once it is built and, if it is large, written. */
  private readonly spilling: Promise<void>[] = [];
  private readonly segments: Segment[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly files: SegmentFiles | undefined,
    private readonly filterable: Filterable,
    private readonly model: Pick<LoadRequest, 'embed' | 'concurrency'>,
    /** No segment is begun for so few, since the caller may want them for the open one. */
    private readonly mostHeld = NO_DOCUMENTS,
  ) {
    this.pending = new PendingDocuments(filterable);
    this.draft = new SegmentDraft(engine, filterable);
  }

  /** Whether to `flush` before the next document. */
  get isFull(): boolean {
    const { characters, size, count } = this.pending;
    const { embed, concurrency = 1 } = this.model;
    return (
      size >= BATCH_LENGTH ||
      (embed !== undefined && characters >= MODEL_BATCH_LENGTH * concurrency) ||
      count >= BATCH_DOCUMENTS ||
      count + this.draft.count === SEGMENT_CAPACITY
    );
  }

  /** Takes the batch. It resolves when there is room for more. */
  async flush(): Promise<void> {
    const { pending, total, mostHeld } = this;
    if (pending.count === 0) return;
    await this.model.embed?.(pending.batch);
    this.pending = new PendingDocuments(this.filterable);
    total.count += pending.count;
    total.size += pending.size;
    const batches = [...(this.held ?? []), pending];
    this.held = total.count <= mostHeld.count && total.size <= mostHeld.size ? batches : undefined;
    if (this.held) return;
    for (const batch of batches) this.draft.append(batch);
    await this.draft.send();
    if (!this.draft.hasRoomFor(1)) await this.endSegment();
  }

  /** All the documents, if they are within `mostHeld`. Otherwise call `finish`. */
  async takeHeld(): Promise<readonly PendingDocuments[] | undefined> {
    await this.flush();
    return this.held;
  }

  /** The segments are the loader's until `release`. */
  async finish(): Promise<readonly Segment[]> {
    await this.flush();
    await this.endSegment();
    await this.segments.at(-1)?.building;
    // While a segment is on its way to the disk, another core can list its words.
    const isWritten = this.segments.some((segment) => segment.entry || this.files?.isToSpill(segment));
    this.spilling.push(listIfLarge(this.engine, this.segments, isWritten ? LEAST_SAVED : LEAST_EAGER));
    await Promise.all(this.spilling);
    return this.segments;
  }

  async release(): Promise<void> {
    await Promise.allSettled([this.draft.discard(), ...this.spilling]);
    for (const segment of this.segments) segment.release();
  }

  private async endSegment(): Promise<void> {
    if (this.draft.count === 0) return;
    await this.segments.at(-1)?.building;
    // The segment before may still be on its way to the disk, which leaves a core free for this one.
    await this.spilling.at(-2);
    const segment = this.draft.seal();
    this.draft = new SegmentDraft(this.engine, this.filterable);
    this.segments.push(segment);
    this.spilling.push(awaitedLater(Promise.resolve(segment.building).then(() => this.files?.spill(segment))));
    if (this.engine.threads === 1) await segment.building;
  }
}
