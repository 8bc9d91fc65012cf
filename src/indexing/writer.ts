import type { TextBatch } from '../analysis/text-batch.js';
import { indexClosed } from '../errors.js';
import { afterAltering, type Filter } from '../query/parse/where.js';
import { abortable } from '../scheduling/abort.js';
import { mustPause, pause, runEagerly, runPaced, type Steps } from '../scheduling/pacing.js';
import { type Rest, SerialQueue } from '../scheduling/serial-queue.js';
import type { Id, Settings } from '../schema/settings.js';
import { Committer } from '../storage/commit/committer.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { IndexState } from '../storage/index-state.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { countLive, type Segment, type SegmentView } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';
import { BulkLoader } from './bulk-loader.js';
import { DocumentFeed, type Documents } from './document-feed.js';
import { DocumentReader } from './document-reader.js';
import { Merger } from './merger.js';
import { PatchedDocuments } from './patched-documents.js';
import { Patches } from './patches.js';
import { appendSegments, withoutIds, withoutPassing } from './removal.js';
import type { AddRequest, LoadRequest } from './requests.js';
import type { AddResult, UpdateResult } from './results.js';
import { type AlterRequest, alter } from './rewrite/alter.js';
import { type UpgradeRequest, type UpgradeResult, upgrade } from './rewrite/upgrade.js';
import type { WriterParts } from './rewrite/writer-parts.js';
import type { UncommittedWrites } from './uncommitted-writes.js';

/** A write within these goes to the buffer, which becomes a segment on the calling thread once it is past them. */
const BUFFER_DOCUMENTS = 512;
const BUFFER_CHARACTERS = 2 ** 16;
/** A removal of more ids than this pauses as it goes. */
const IDS_AT_ONCE = 4096;
/** This many writes still apply at once while merging is behind, as it is after one removal from a tiny index. */
const WRITES_AHEAD_OF_MERGES = 8;

type Removal = (views: readonly SegmentView[]) => Steps<SegmentView[]>;

/** What the writer of a folder has besides. */
export interface FolderWriting {
  readonly files: SegmentFiles;
  /** Looks after the writes of a writer, which it is given, until they are committed. */
  watch(writer: Writer): UncommittedWrites;
}

/**
 * Applies writes in call order, each all or nothing. It tells the merger and the committer of every change. A task may
 * wait only for a queue that comes later in this list: rewrites, writes, merges, the state's `rearranging`, commits.
 */
export class Writer {
  private readonly writes = new SerialQueue();
  /** For `alter`, `upgrade` and `compact`, each of which needs the segments to itself. */
  private readonly rewrites = new SerialQueue();
  private readonly files: SegmentFiles | undefined;
  private readonly committer: Committer;
  private readonly uncommitted: UncommittedWrites | undefined;
  private readonly merger: Merger;
  private reader: DocumentReader;
  private feed: DocumentFeed | undefined;
  private writesAhead = 0;
  /** Stops an `alter`, whose commit would include the writes that are to be dropped. */
  private readonly discarding = new AbortController();

  constructor(
    readonly state: IndexState,
    /** Of the last commit. */
    metadata?: unknown,
    folder?: FolderWriting,
  ) {
    this.files = folder?.files;
    this.reader = new DocumentReader(state.settings, state.fields);
    this.committer = new Committer(state, this.files, metadata);
    this.uncommitted = folder?.watch(this);
    this.merger = new Merger(state, this.files, this.committer);
  }

  get metadata(): unknown {
    return this.committer.metadata;
  }

  /** Taking one turns the buffer into a segment. The caller must release it. */
  snapshot(): Snapshot {
    const snapshot = this.state.snapshot();
    this.merger.noteChanges();
    return snapshot;
  }

  add(documents: Documents, request: AddRequest): Promise<AddResult> {
    const { signal, replace } = request;
    if (!signal && !replace) return this.write(() => this.addNow(documents, request));
    const { settings } = this.state;
    return abortable(signal, (ignoreAbort) =>
      this.write(() =>
        this.addNow(documents, { ...request, replace: replace && this.upToDate(replace, settings) }, ignoreAbort),
      ),
    );
  }

  update(patches: Documents, request: LoadRequest): Promise<UpdateResult> {
    return abortable(request.signal, (ignoreAbort) => this.write(() => this.updateNow(patches, request, ignoreAbort)));
  }

  removeIds(ids: readonly Id[]): Promise<number> {
    return this.write(() =>
      ids.length > IDS_AT_ONCE
        ? this.removeInSteps((views) => withoutIds(views, ids))
        : this.noteChange(this.state.remove(ids)),
    );
  }

  removeWhere(filter: Filter): Promise<number> {
    const { settings } = this.state;
    return this.write(() => this.removeInSteps((views) => withoutPassing(views, this.upToDate(filter, settings))));
  }

  /** `metadata` holds the new value, if there is one. */
  async commit(metadata: readonly [unknown] | undefined): Promise<void> {
    // In an array, so that the turn does not last until the commit is on disk.
    const [committed] = await this.inTurn(() => [this.commitNow(metadata)]);
    await committed;
  }

  /** It does not wait its turn, so that an endless stream cannot hold back an automatic commit. */
  async commitNow(metadata?: readonly [unknown]): Promise<void> {
    await (metadata ? this.committer.commitWith(metadata[0]) : this.committer.commit());
    if (!this.committer.isDirty) this.uncommitted?.forget();
    this.merger.noteChanges();
  }

  async compact(): Promise<void> {
    await this.inTurn(() => undefined);
    await this.rewrites.run(() => this.merger.compact());
    await this.committer.commitMerges();
  }

  upgrade(request: UpgradeRequest): Promise<UpgradeResult> {
    return this.rewrite(request.signal, (parts) => parts.inWriteTurn(() => upgrade(parts, request)));
  }

  alter(request: AlterRequest): Promise<void> {
    const signal = AbortSignal.any([this.discarding.signal, ...(request.signal ? [request.signal] : [])]);
    return this.rewrite(signal, (parts) => alter(parts, { ...request, signal }));
  }

  /** Finishes every write and merge. After a failed commit, all is as it was and this can be called again. */
  async finish(commits: boolean): Promise<void> {
    const savesWrites = commits && this.files !== undefined;
    if (!commits) this.discarding.abort(indexClosed());
    await this.inTurn(() => (commits ? undefined : this.uncommitted?.forget()));
    // The writes go to disk first, so that they need not wait for a rewrite or a merge.
    if (savesWrites) await this.commitNow();
    await this.rewrites.run(() => undefined);
    await this.merger.settle();
    await (savesWrites ? this.committer.commit() : this.committer.idle());
    this.merger.stop();
    this.uncommitted?.forget();
  }

  /** Runs a task after the writes that were called before it. */
  inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.refuseOwnStream();
    return this.writes.run(task);
  }

  refuseOwnStream(): void {
    this.feed?.refuseOwnStream();
  }

  private write<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.refuseOwnStream();
    return this.writes.run(task, this.restAfterWrite);
  }

  /**
   * A loop of awaited writes would otherwise never let a merge, or anything else, run. Writes that nobody awaits are held
   * back only when merging falls behind, or when they have piled up and would all run in one turn.
   */
  private readonly restAfterWrite = (hasBacklog: boolean): Rest | undefined => {
    const merged = this.merger.backPressure();
    this.writesAhead = merged ? this.writesAhead + 1 : 0;
    if (merged) return { over: merged, holdsQueue: hasBacklog || this.writesAhead > WRITES_AHEAD_OF_MERGES };
    return mustPause() ? { over: pause(), holdsQueue: hasBacklog } : undefined;
  };

  private rewrite<Result>(
    signal: AbortSignal | undefined,
    task: (parts: WriterParts) => Promise<Result>,
  ): Promise<Result> {
    const { state, files, committer, merger } = this;
    this.refuseOwnStream();
    const inWriteTurn: WriterParts['inWriteTurn'] = (step) =>
      this.write(async () => {
        const result = await step();
        this.reader = new DocumentReader(state.settings, state.fields);
        if (!committer.isDirty) this.uncommitted?.forget();
        merger.noteChanges();
        return result;
      });
    return abortable(signal, (ignoreAbort) => {
      const lastChance = (): void => {
        signal?.throwIfAborted();
        ignoreAbort();
      };
      return this.rewrites.run(() => task({ state, files, committer, merger, inWriteTurn, lastChance }));
    });
  }

  /** A filter that has waited its turn, during which the index may have been altered. */
  private upToDate(filter: Filter, parsedFor: Settings): Filter {
    return parsedFor === this.state.settings ? filter : afterAltering(filter, parsedFor, this.state.settings);
  }

  private removeInSteps(remove: Removal): number | Promise<number> {
    const { rearranging } = this.state;
    if (!rearranging.isIdle) return rearranging.run(() => this.startRemoval(remove));
    const removed = this.startRemoval(remove);
    // One that has to pause keeps merges out until it ends.
    return removed instanceof Promise ? rearranging.run(() => removed) : removed;
  }

  private startRemoval(remove: Removal): number | Promise<number> {
    const { state } = this;
    const before = state.size;
    const apply = (views: SegmentView[]): number => {
      state.replaceViews(views);
      return this.noteChange(before - state.size);
    };
    const views = runEagerly(() => {
      state.seal();
      return remove(state.views);
    });
    return views instanceof Promise ? views.then(apply) : apply(views);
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

  private async updateNow(given: Documents, request: LoadRequest, onApplied: () => void): Promise<UpdateResult> {
    const { state, reader } = this;
    const patches = new Patches(reader, state.settings.idField);
    await this.readAll(new DocumentFeed(patches, patches, { ...request, onProgress: undefined }), given);
    const patched = new PatchedDocuments(state, reader, patches);
    const embed = async (batch: TextBatch): Promise<void> => {
      patched.keepVectors(batch);
      await request.embed?.(batch);
    };
    const adding = { ...request, embed: request.embed && embed, replace: undefined };
    const { replaced } = await this.addNow(await patched.read(), adding, onApplied);
    return { updated: replaced, missing: patched.missing };
  }

  private async readAll(feed: DocumentFeed, documents: Documents): Promise<void> {
    this.feed = feed;
    try {
      await feed.readAll(documents);
    } finally {
      this.feed = undefined;
    }
  }

  private noteChange(count: number): number {
    if (count === 0) return 0;
    this.committer.noteWrite();
    this.uncommitted?.noteWrite();
    this.merger.noteChanges();
    return count;
  }

  /** Undefined, with nothing done, if the documents turn out too large for the buffer. */
  private addToBuffer(documents: readonly unknown[]): AddResult | undefined {
    const { state } = this;
    // Apart from the buffer, since a document's getter may search, and so seal that.
    const pending = new PendingDocuments(state.settings.filterable);
    const { size } = state;
    const fieldCount = state.fields.length;
    let admitted = false;
    try {
      for (let position = 0; position < documents.length; position++) {
        this.reader.read(documents[position], position, pending);
        if (pending.size > BUFFER_CHARACTERS) return undefined;
      }
      if (state.buffer.count >= BUFFER_DOCUMENTS || state.buffer.size >= BUFFER_CHARACTERS) state.seal();
      state.admit(pending);
      admitted = true;
    } finally {
      if (!admitted) this.reader.keepFields(fieldCount);
    }
    this.noteChange(documents.length);
    return { added: state.size - size, replaced: documents.length - (state.size - size), removed: 0 };
  }

  private async load(documents: Documents, request: AddRequest, onApplied?: () => void): Promise<AddResult> {
    const { state } = this;
    const fieldCount = state.fields.length;
    const loader = new BulkLoader(state.engine, this.files, state.settings.filterable, request);
    const feed = new DocumentFeed(this.reader, loader, request);
    try {
      state.seal();
      await this.readAll(feed, documents);
      const segments = await loader.finish();
      return await state.rearranging.run(() => this.adopt(segments, feed.count, request, onApplied));
    } catch (error) {
      this.reader.keepFields(fieldCount);
      throw error;
    } finally {
      await loader.release();
    }
  }

  private async adopt(
    segments: readonly Segment[],
    count: number,
    { replace, signal }: AddRequest,
    onApplied?: () => void,
  ): Promise<AddResult> {
    const before = this.state.views;
    const appended = await runPaced(appendSegments(before, segments));
    const added = countLive(appended) - countLive(before);
    const [older, newer] = [appended.slice(0, before.length), appended.slice(before.length)];
    const views = replace ? [...(await runPaced(withoutPassing(older, replace))), ...newer] : appended;
    const removed = countLive(appended) - countLive(views);
    signal?.throwIfAborted();
    this.state.replaceViews(views);
    onApplied?.();
    this.noteChange(count + removed);
    return { added, replaced: count - added, removed };
  }
}
