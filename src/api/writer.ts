import { subtract } from '../engine/bitmap.js';
import type { TextBatch } from '../engine/engine.js';
import { Pacer, runPaced } from '../engine/pacing.js';
import { passing } from '../query/filter.js';
import type { Filter } from '../query/where.js';
import { Committer } from '../storage/committer.js';
import type { Contents } from '../storage/contents.js';
import { Draft } from '../storage/draft.js';
import { Loader } from '../storage/loader.js';
import { Merger } from '../storage/merger.js';
import { countLive, liveBits, type Part, type Slot, slotOf } from '../storage/part.js';
import { Queue } from '../storage/queue.js';
import { appendParts } from '../storage/replacement.js';
import type { SegmentFiles } from '../storage/segment-files.js';
import type { Id } from '../storage/settings.js';
import { DocumentReader } from './document-reader.js';
import { type Documents, Feed, type FeedOptions } from './feed.js';
import type { AddResult } from './options.js';

/** A write within these goes to the buffer, which becomes a segment on the calling thread once it is past them. */
const BUFFER_DOCUMENTS = 512;
const BUFFER_WEIGHT = 2 ** 16;

export interface AddRequest extends FeedOptions {
  readonly replace: Filter | undefined;
  /** Gives a batch its vectors, where an embedder makes them. */
  readonly embed: ((batch: TextBatch) => Promise<void>) | undefined;
}

/** Applies writes in call order, each all or nothing. */
export class Writer {
  readonly committer: Committer;
  /** Called after each write that changed something. */
  onWrite: (() => void) | undefined;
  private readonly writes = new Queue();
  private readonly merger: Merger;
  private readonly reader: DocumentReader;
  private readonly pacer = new Pacer();
  private feed: Feed | undefined;

  constructor(
    readonly contents: Contents,
    private readonly threads: number,
    private readonly files?: SegmentFiles,
    metadata?: unknown,
  ) {
    this.reader = new DocumentReader(contents.settings, contents.fields);
    this.committer = new Committer(contents, files, metadata);
    this.merger = new Merger(contents, files);
    contents.onChange = () => this.merger.schedule();
    if (files) this.merger.onMerged = () => this.committer.noteMerge();
  }

  add(documents: Documents, request: AddRequest): Promise<AddResult> {
    const { signal } = request;
    const isSmall =
      Array.isArray(documents) &&
      documents.length <= BUFFER_DOCUMENTS &&
      !request.replace &&
      !request.onProgress &&
      !request.embed;
    return new Promise((resolve, reject) => {
      // Until its turn comes, an abort need not wait for the writes before it.
      const giveUp = (): void => reject(signal?.reason);
      signal?.throwIfAborted();
      signal?.addEventListener('abort', giveUp);
      this.write(() => {
        signal?.removeEventListener('abort', giveUp);
        signal?.throwIfAborted();
        return (isSmall && this.addToBuffer(documents)) || this.load(documents, request);
      }).then(resolve, reject);
    });
  }

  removeIds(ids: readonly Id[]): Promise<number> {
    return this.write(() => this.noteChange(this.contents.remove(ids)));
  }

  removeWhere(filter: Filter): Promise<number> {
    return this.write(() => {
      const { contents } = this;
      contents.seal();
      const before = contents.size;
      contents.replaceSlots(contents.slots.map((slot) => withoutPassing(slot, filter)));
      return this.noteChange(before - contents.size);
    });
  }

  /** `metadata` holds the new value, if there is one. */
  async commit(metadata: readonly [unknown] | undefined): Promise<void> {
    // In an array, so that the turn does not last until the commit is on disk.
    const [committed] = await this.inTurn(() => [
      metadata ? this.committer.commitWith(metadata[0]) : this.committer.commit(),
    ]);
    await committed;
  }

  async compact(): Promise<void> {
    await this.inTurn(() => undefined);
    await this.merger.compact(this.threads);
    await this.committer.commitMerges();
  }

  /** Finishes every write and merge. After a failed commit, all is as it was and this can be called again. */
  async finish(commits: boolean): Promise<void> {
    await this.inTurn(() => undefined);
    // The writes go to disk first, so that they need not wait for a merge.
    if (this.files && commits) await this.committer.commit();
    await this.merger.settle();
    await (this.files && commits ? this.committer.commit() : this.committer.idle());
  }

  /** Runs a task after the writes that were called before it. */
  inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.refuseOwnStream();
    return this.writes.run(task);
  }

  refuseOwnStream(): void {
    this.feed?.refuseOwnStream();
  }

  /** A loop of awaited writes would otherwise never let a merge, or anything else, run. */
  private async write<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    const result = await this.inTurn(task);
    const merging = this.merger.backPressure();
    if (merging) await merging;
    else if (this.pacer.due) await this.pacer.pause();
    return result;
  }

  private noteChange(count: number): number {
    if (count === 0) return 0;
    this.committer.noteWrite();
    this.onWrite?.();
    return count;
  }

  /** Undefined, with nothing done, if the documents turn out too large for the buffer. */
  private addToBuffer(documents: readonly unknown[]): AddResult | undefined {
    const { contents } = this;
    // A draft of its own, since a document's getter may search, and so seal the buffer.
    const draft = new Draft(contents.settings.filterable.length);
    const { size } = contents;
    const fieldCount = contents.fields.length;
    let admitted = false;
    try {
      for (let position = 0; position < documents.length; position++) {
        this.reader.read(documents[position], position, draft);
        if (draft.weight > BUFFER_WEIGHT) return undefined;
      }
      if (contents.buffer.count >= BUFFER_DOCUMENTS || contents.buffer.weight >= BUFFER_WEIGHT) contents.seal();
      contents.admit(draft);
      admitted = true;
    } finally {
      if (!admitted) this.reader.keepFields(fieldCount);
    }
    this.noteChange(documents.length);
    return { added: contents.size - size, replaced: documents.length - (contents.size - size), removed: 0 };
  }

  private async load(documents: Documents, request: AddRequest): Promise<AddResult> {
    const { contents } = this;
    const fieldCount = contents.fields.length;
    const loader = new Loader(
      contents.engine,
      this.files,
      contents.settings.filterable.length,
      this.threads,
      request.embed,
    );
    const feed = new Feed(this.reader, loader, request);
    try {
      contents.seal();
      this.feed = feed;
      await feed.readAll(documents);
      const parts = await loader.finish();
      return await contents.rearranging.run(() => this.adopt(parts, feed.count, request));
    } catch (error) {
      this.reader.keepFields(fieldCount);
      throw error;
    } finally {
      this.feed = undefined;
      await loader.release();
    }
  }

  private async adopt(parts: readonly Part[], count: number, { replace, signal }: AddRequest): Promise<AddResult> {
    const before = this.contents.slots;
    const appended = await runPaced(appendParts(before, parts));
    const added = countLive(appended) - countLive(before);
    const slots = appended.map((slot, position) =>
      replace && position < before.length ? withoutPassing(slot, replace) : slot,
    );
    const removed = countLive(appended) - countLive(slots);
    signal?.throwIfAborted();
    this.contents.replaceSlots(slots);
    this.noteChange(count + removed);
    return { added, replaced: count - added, removed };
  }
}

function withoutPassing(slot: Slot, filter: Filter): Slot {
  const remaining = slotOf(slot.part, subtract(liveBits(slot), passing(filter, slot)));
  return remaining.liveCount === slot.liveCount ? slot : remaining;
}
