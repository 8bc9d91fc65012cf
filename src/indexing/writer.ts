import type { AddResult } from '../api/options/types.js';
import { subtract } from '../engine/bitmap.js';
import type { TextBatch } from '../engine/engine.js';
import { passing } from '../query/execute/filter.js';
import type { Filter } from '../query/parse/where.js';
import { abortable } from '../scheduling/abort.js';
import { mustPause, pause, runPaced, type Steps } from '../scheduling/pacing.js';
import { Queue } from '../scheduling/serial-queue.js';
import type { Id } from '../schema/settings.js';
import { Committer } from '../storage/commit/committer.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { Contents } from '../storage/index-state.js';
import { Draft } from '../storage/pending-documents.js';
import { countLive, liveBits, type Part, type Slot, slotOf } from '../storage/segment.js';
import { Loader } from './bulk-loader.js';
import { type Documents, Feed, type FeedOptions } from './document-feed.js';
import { DocumentReader } from './document-reader.js';
import { Merger } from './merger.js';
import { appendParts, withoutIds } from './removal.js';

/** A write within these goes to the buffer, which becomes a segment on the calling thread once it is past them. */
const BUFFER_DOCUMENTS = 512;
const BUFFER_WEIGHT = 2 ** 16;
/** A removal of more ids than this pauses as it goes. */
const IDS_AT_ONCE = 4096;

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
    if (!signal) return this.write(() => this.addNow(documents, request));
    return abortable(signal, (ignoreAbort) => this.write(() => this.addNow(documents, request, ignoreAbort)));
  }

  removeIds(ids: readonly Id[]): Promise<number> {
    return this.write(() =>
      ids.length > IDS_AT_ONCE
        ? this.removeInSteps((slots) => withoutIds(slots, ids))
        : this.noteChange(this.contents.remove(ids)),
    );
  }

  removeWhere(filter: Filter): Promise<number> {
    return this.write(() => this.removeInSteps((slots) => withoutPassing(slots, filter)));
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

  /** The turn lasts until the rest is over, so writes that nobody awaits are held back too. */
  private write<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.refuseOwnStream();
    return this.writes.run(task, this.rest);
  }

  /** A loop of writes would otherwise never let a merge, or anything else, run. */
  private readonly rest = (): Promise<void> | undefined =>
    this.merger.backPressure() ?? (mustPause() ? pause() : undefined);

  private removeInSteps(remove: (slots: readonly Slot[]) => Steps<Slot[]>): Promise<number> {
    const { contents } = this;
    return contents.rearranging.run(async () => {
      contents.seal();
      const before = contents.size;
      contents.replaceSlots(await runPaced(remove(contents.slots)));
      return this.noteChange(before - contents.size);
    });
  }

  private addNow(documents: Documents, request: AddRequest, onApplied?: () => void): AddResult | Promise<AddResult> {
    request.signal?.throwIfAborted();
    const isSmall = Array.isArray(documents) && documents.length <= BUFFER_DOCUMENTS;
    const isPlain = !request.replace && !request.onProgress && !request.embed;
    const result = isSmall && isPlain && this.addToBuffer(documents);
    if (!result) return this.load(documents, request, onApplied);
    onApplied?.();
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

  private async load(documents: Documents, request: AddRequest, onApplied?: () => void): Promise<AddResult> {
    const { contents } = this;
    const fieldCount = contents.fields.length;
    const loader = new Loader(contents.engine, this.files, contents.settings.filterable.length, request.embed);
    const feed = new Feed(this.reader, loader, request);
    try {
      contents.seal();
      this.feed = feed;
      await feed.readAll(documents);
      const parts = await loader.finish();
      return await contents.rearranging.run(() => this.adopt(parts, feed.count, request, onApplied));
    } catch (error) {
      this.reader.keepFields(fieldCount);
      throw error;
    } finally {
      this.feed = undefined;
      await loader.release();
    }
  }

  private async adopt(
    parts: readonly Part[],
    count: number,
    { replace, signal }: AddRequest,
    onApplied?: () => void,
  ): Promise<AddResult> {
    const before = this.contents.slots;
    const appended = await runPaced(appendParts(before, parts));
    const added = countLive(appended) - countLive(before);
    const [older, newer] = [appended.slice(0, before.length), appended.slice(before.length)];
    const slots = replace ? [...(await runPaced(withoutPassing(older, replace))), ...newer] : appended;
    const removed = countLive(appended) - countLive(slots);
    signal?.throwIfAborted();
    this.contents.replaceSlots(slots);
    onApplied?.();
    this.noteChange(count + removed);
    return { added, replaced: count - added, removed };
  }
}

function* withoutPassing(slots: readonly Slot[], filter: Filter): Steps<Slot[]> {
  const result: Slot[] = [];
  for (const slot of slots) {
    const remaining = slotOf(slot.part, subtract(liveBits(slot), passing(filter, slot)));
    result.push(remaining.liveCount === slot.liveCount ? slot : remaining);
    yield;
  }
  return result;
}
