import { appendOutline, emptyBatch, type TextBatch } from '../analysis/text-batch.js';
import type { Engine, SegmentBuilder, SegmentIndex } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { NONE } from '../platform/none.js';
import { pushAll } from '../platform/push-all.js';
import { awaitedLater } from '../scheduling/awaited-later.js';
import { mustPause, pause } from '../scheduling/pacing.js';
import type { Filterable } from '../schema/settings.js';
import type { PendingDocuments } from './pending-documents.js';
import { DocumentPacker, RUN_CHARACTERS } from './records/document-packer.js';
import type { LooseDocuments } from './records/loose-documents.js';
import { MemoryRecords } from './records/records.js';
import { MAX_CHARACTERS, MAX_STORED_BYTES, Segment } from './segment.js';

/** In documents, and in UTF-16 units: enough to repay waking another core, and little enough to copy without a pause. */
export const [BATCH_DOCUMENTS, BATCH_LENGTH] = [4096, 2 ** 20];
/** A segment within these is built sooner than it could be handed to another thread. */
export const [FEW_DOCUMENTS, FEW_CHARACTERS] = [512, 2 ** 16];

/** A segment that still takes documents. The engine analyses and compresses its batches while more are read. */
export class SegmentDraft {
  readonly records: MemoryRecords;
  /** About how many UTF-16 units its text, ids and values hold. */
  characters = 0;
  private batch = emptyBatch();
  private charactersInBatch = 0;
  /** Full ones, which the engine has not been given yet. */
  private readonly batches: TextBatch[] = [];
  private readonly runs: LooseDocuments[] = [];
  private readonly analysing: Promise<void>[] = [];
  private builder: SegmentBuilder | undefined;
  private readonly packer: DocumentPacker;
  /** After a failure it stays rejected, since the documents that follow would get the wrong numbers. */
  private sending: Promise<void> | undefined;

  constructor(
    private readonly engine: Engine,
    filterable: Filterable,
  ) {
    this.records = new MemoryRecords(filterable);
    this.packer = new DocumentPacker(engine.documentCodec);
    this.records.packed = this.packer.documents;
  }

  get count(): number {
    return this.records.ids.length;
  }

  hasRoomFor(count: number): boolean {
    return (
      this.count + count <= SEGMENT_CAPACITY &&
      this.characters < MAX_CHARACTERS &&
      this.packer.documents.byteLength < MAX_STORED_BYTES
    );
  }

  append({ batch, records, characters }: PendingDocuments): void {
    appendOutline(this.batch, batch);
    pushAll(this.batch.texts, batch.texts);
    this.records.append(records);
    this.characters += characters;
    this.charactersInBatch += characters;
    const stored = this.records.loose.characters;
    if (this.batch.ends.length >= BATCH_DOCUMENTS || this.charactersInBatch >= BATCH_LENGTH || stored >= RUN_CHARACTERS)
      this.endBatch(stored >= RUN_CHARACTERS / 2);
  }

  /** Hands the engine the batches that are full. It resolves when there is room for more, and is undefined if there is. */
  send(): Promise<void> | undefined {
    if (this.batches.length + this.runs.length === 0) return undefined;
    this.sending = awaitedLater((this.sending ?? Promise.resolve()).then(() => this.sendAll()));
    return this.sending;
  }

  /** It takes no more documents. Unless the segment is small, the engine is still building it. */
  seal(): Segment {
    const { records, characters } = this;
    if (this.count <= FEW_DOCUMENTS && Math.max(characters, records.loose.characters) <= FEW_CHARACTERS && !this.isCut)
      return Segment.inMemory(this.engine.buildSync(this.batch), records, characters);
    this.endBatch(true);
    return Segment.whileBuilt({ finished: this.finish(), finishSync: () => this.finishSync() }, records, characters);
  }

  /** For one that will never be sealed. */
  async discard(): Promise<void> {
    this.batches.length = this.runs.length = 0;
    await Promise.allSettled([this.sending]);
    await Promise.allSettled(this.analysing);
    this.release();
  }

  private get isCut(): boolean {
    return this.batch.ends.length < this.count;
  }

  private endBatch(endsRun: boolean): void {
    const { records } = this;
    if (this.batch.ends.length > 0) this.batches.push(this.batch);
    this.batch = emptyBatch();
    this.charactersInBatch = 0;
    if (!endsRun || records.loose.characters === 0) return;
    const run = records.takeLoose();
    this.runs.push(run);
    records.packing = [...records.packing, run];
  }

  private sendBatch(): void {
    const batch = this.batches.shift();
    this.builder ??= this.engine.createBuilder();
    if (batch) this.analysing.push(awaitedLater(this.builder.add(batch)));
  }

  private async sendAll(): Promise<void> {
    const { engine, records, packer } = this;
    while (this.batches.length + this.runs.length > 0) {
      // On two threads, one batch waits so that the tokeniser need not.
      if (this.analysing.length >= (engine.threads === 2 ? 3 : engine.threads)) await this.analysing.shift();
      if (mustPause()) await pause();
      this.sendBatch();
      const run = this.runs.shift();
      if (run && mustPause()) await pause();
      if (run) await packer.pack(run);
      records.packing = records.packing.filter(({ end }) => end > packer.documents.count);
    }
  }

  private async finish(): Promise<SegmentIndex> {
    try {
      await (this.send() ?? this.sending);
      await Promise.all([...this.analysing, this.packer.finish()]);
      this.records.packing = NONE;
      return await (this.builder as SegmentBuilder).finish();
    } finally {
      this.release();
    }
  }

  private finishSync(): SegmentIndex {
    while (this.batches.length > 0) this.sendBatch();
    return (this.builder as SegmentBuilder).finishSync();
  }

  private release(): void {
    this.builder?.release();
    this.packer.release();
  }
}
