import { emptyBatch } from '../analysis/text-batch.js';
import type { Engine, SegmentBuilder } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { awaitedLater } from '../scheduling/awaited-later.js';
import type { Filterable } from '../schema/settings.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { DocumentPacker, RUN_CHARACTERS } from '../storage/records/document-packer.js';
import { MAX_CHARACTERS, MAX_STORED_BYTES, Segment } from '../storage/segment.js';
import { listIfLarge } from '../storage/words/listing.js';
import type { LoadRequest } from './requests.js';

/** In UTF-16 units: enough to repay waking another core, and little enough to read without holding the event loop. */
const BATCH_LENGTH = 2 ** 20;
/** A model is so much slower that progress would seem to stall. */
const MODEL_BATCH_LENGTH = 2 ** 16;
const BATCH_DOCUMENTS = 4096;

/**
 * Builds segments from any number of documents, in bounded memory. While the caller fills `pending`, the engine analyses
 * and compresses the batches before it, and builds the segment before that, while an earlier one is written. Nothing is
 * visible until the caller adopts the segments.
 */
export class BulkLoader {
  pending: PendingDocuments;
  private builder: SegmentBuilder | undefined;
  private packer: DocumentPacker;
  private analysing: Promise<void>[] = [];
  private building: Promise<unknown> = Promise.resolve();
  /** For each segment, settled once it is built and, if it is large, written. */
  private readonly spilling: Promise<void>[] = [];
  private sentCharacters = 0;
  private readonly segments: Segment[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly files: SegmentFiles | undefined,
    private readonly filterable: Filterable,
    private readonly model: Pick<LoadRequest, 'embed' | 'concurrency'>,
  ) {
    this.pending = new PendingDocuments(filterable, true);
    this.packer = new DocumentPacker(engine.documentCodec);
  }

  /** Whether to `flush` before the next document. */
  get isFull(): boolean {
    const { batch, characters, count, records } = this.pending;
    const { embed, concurrency = 1 } = this.model;
    return (
      characters - this.sentCharacters >= (embed ? MODEL_BATCH_LENGTH * concurrency : BATCH_LENGTH) ||
      records.loose.characters >= RUN_CHARACTERS ||
      batch.ends.length >= BATCH_DOCUMENTS ||
      count === SEGMENT_CAPACITY
    );
  }

  /** Hands the batch to the engine. It resolves when there is room for more. */
  async flush(): Promise<void> {
    await this.sendBatch();
    const { count, characters, records } = this.pending;
    if (records.loose.characters >= RUN_CHARACTERS / 2) await this.packer.pack(records.takeLoose());
    if (
      count === SEGMENT_CAPACITY ||
      characters >= MAX_CHARACTERS ||
      this.packer.documents.byteLength >= MAX_STORED_BYTES
    )
      await this.endSegment();
  }

  /** The segments are the loader's until `release`. */
  async finish(): Promise<readonly Segment[]> {
    await this.sendBatch();
    await this.endSegment();
    await this.building;
    this.spilling.push(listIfLarge(this.engine, this.segments));
    await Promise.all(this.spilling);
    return this.segments;
  }

  async release(): Promise<void> {
    await Promise.allSettled([...this.analysing, ...this.spilling]);
    this.builder?.release();
    this.packer.release();
    for (const segment of this.segments) segment.release();
  }

  private async sendBatch(): Promise<void> {
    const { batch } = this.pending;
    if (batch.ends.length === 0) return;
    await this.model.embed?.(batch);
    const { threads } = this.engine;
    // On two threads, one batch waits so that the tokeniser need not.
    if (this.analysing.length >= (threads === 2 ? 3 : threads)) await this.analysing.shift();
    this.builder ??= this.engine.createBuilder();
    this.analysing.push(awaitedLater(this.builder.add(batch)));
    this.pending.batch = emptyBatch();
    this.sentCharacters = this.pending.characters;
  }

  private async endSegment(): Promise<void> {
    const { builder, packer, pending } = this;
    if (!builder) return;
    await packer.pack(pending.records.takeLoose());
    await Promise.all([...this.analysing, this.building]);
    // The segment before may still be on its way to the disk, which leaves a core free for this one.
    await this.spilling.at(-2);
    pending.records.packed = await packer.finish();
    this.analysing = [];
    this.builder = undefined;
    this.pending = new PendingDocuments(this.filterable, true);
    this.packer = new DocumentPacker(this.engine.documentCodec);
    this.sentCharacters = 0;
    const built = builder.finish().then((index) => {
      const segment = Segment.inMemory(index, pending.records, pending.characters);
      this.segments.push(segment);
      return segment;
    });
    this.building = built;
    this.spilling.push(awaitedLater(built.then((segment) => this.files?.spill(segment))));
    // Needed soon, and this thread has nothing else to do.
    pending.records.idHashes();
    if (this.engine.threads === 1) await built;
  }
}
