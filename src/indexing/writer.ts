import type { VectorSpace } from '../engine/vectors.js';
import { indexClosed } from '../errors.js';
import type { LearnResult } from '../learning/public-types.js';
import type { Scope } from '../query/parse/scope.js';
import { afterAltering, bothFilters, type Filter } from '../query/parse/where.js';
import { abortable } from '../scheduling/abort.js';
import { mustPause, pause, runEagerly, runPaced, type Steps } from '../scheduling/pacing.js';
import { type Rest, SerialQueue } from '../scheduling/serial-queue.js';
import type { Id, Settings } from '../schema/settings.js';
import type { CommitFolder } from '../storage/commit/commit-folder.js';
import { Committer } from '../storage/commit/committer.js';
import { NEWEST_FORMAT } from '../storage/commit/manifest.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { IndexState } from '../storage/index-state.js';
import { type SegmentView, whenBuilt } from '../storage/segment.js';
import { heldFields } from '../storage/segment-sections.js';
import type { Snapshot } from '../storage/snapshot.js';
import { Addition } from './addition.js';
import { idsOutside, outsideTest, type Refuse, refuseDocument, refusePatch } from './boundary.js';
import { DeadlockGuard } from './deadlock-guard.js';
import { readerFor } from './destination.js';
import { DocumentFeed, type Documents } from './document-feed.js';
import type { DocumentReader } from './document-reader.js';
import { heldModel } from './held-model.js';
import { Merger } from './merger.js';
import { PatchedDocuments } from './patched-documents.js';
import { Patches } from './patches.js';
import { withoutIds, withoutPassing } from './removal.js';
import type { AddRequest, LoadRequest } from './requests.js';
import type { AddResult, UpdateResult } from './results.js';
import { type AlterRequest, alter } from './rewrite/alter.js';
import { type LearnRequest, learn } from './rewrite/learn.js';
import { type UpgradeRequest, type UpgradeResult, upgrade } from './rewrite/upgrade.js';
import type { WriterParts } from './rewrite/writer-parts.js';
import type { UncommittedWrites } from './uncommitted-writes.js';

/** This many writes still apply at once while merging is behind, as it is after one removal from a tiny index. */
const WRITES_AHEAD_OF_MERGES = 8;

type Removal = (views: readonly SegmentView[]) => Steps<SegmentView[]>;

/** What the writer of a folder has besides. */
export interface FolderWriting {
  readonly commits: CommitFolder;
  /** Looks after the writes of a writer, which it is given, until they are committed. */
  watch(writer: Writer): UncommittedWrites;
}

/**
 * Applies writes in call order, each all or nothing. It tells the merger and the committer of every change. A task may
 * wait only for a queue that comes later in this list: rewrites, writes, merges, the state's `rearranging`, commits.
 */
export class Writer {
  private readonly writes = new SerialQueue();
  /** For `alter`, `learn`, `upgrade` and `compact`, each of which needs the segments to itself. */
  private readonly rewrites = new SerialQueue();
  readonly guard = new DeadlockGuard(this.writes);
  private readonly files: SegmentFiles | undefined;
  private readonly committer: Committer;
  private readonly uncommitted: UncommittedWrites | undefined;
  private readonly merger: Merger;
  private reader: DocumentReader;
  private writesAhead = 0;
  /** Stops an `alter` or a `learn`, whose commit would include the writes that are to be dropped. */
  private readonly discarding = new AbortController();

  constructor(
    readonly state: IndexState,
    /** Of the last commit. */
    metadata?: unknown,
    folder?: FolderWriting,
  ) {
    this.files = folder?.commits.files;
    this.reader = readerFor(state);
    this.committer = new Committer(state, folder?.commits, metadata);
    this.uncommitted = folder?.watch(this);
    this.merger = new Merger(state, this.files, this.committer);
  }

  get metadata(): unknown {
    return this.committer.metadata;
  }

  /** Taking one seals the open segment. The caller must release it. */
  snapshot(): Snapshot {
    const snapshot = this.state.snapshot();
    this.merger.noteChanges();
    return snapshot;
  }

  add(given: Documents, asked: AddRequest, scope: Scope | undefined): Promise<AddResult> {
    const { settings } = this.state;
    return abortable(asked.signal, (ignoreAbort) =>
      this.guard.around(given, asked, (documents, request) =>
        this.write(() => {
          const replace = request.replace && this.upToDate(request.replace, settings);
          return this.addition(request, scope, replace, refuseDocument, ignoreAbort).run(documents);
        }),
      ),
    );
  }

  update(given: Documents, asked: LoadRequest, scope: Scope | undefined): Promise<UpdateResult> {
    return abortable(asked.signal, (ignoreAbort) =>
      this.guard.around(given, asked, (patches, request) =>
        this.write(() => this.updateNow(patches, request, scope, ignoreAbort)),
      ),
    );
  }

  removeIds(ids: readonly Id[], scope: Scope | undefined): Promise<number> {
    const { state } = this;
    const remove = (chosen: readonly Id[]): number | Promise<number> =>
      state.findsAtOnce(chosen.length)
        ? this.removeNow(chosen, [])
        : this.removeInSteps((views) => withoutIds(views, chosen), chosen);
    return this.write(() => {
      if (!scope) return remove(ids);
      const removeAllBut = (outside: Set<Id>): number | Promise<number> => remove(ids.filter((id) => !outside.has(id)));
      const outside = runEagerly(() => idsOutside(scope.filterFor(state.settings), state, ids));
      return outside instanceof Promise ? outside.then(removeAllBut) : removeAllBut(outside);
    });
  }

  removeWhere(filter: Filter, scope: Scope | undefined): Promise<number> {
    const { settings } = this.state;
    const doomed = (): Filter => bothFilters(scope?.filterFor(this.state.settings), this.upToDate(filter, settings));
    return this.write(() => {
      this.state.seal();
      return this.removeInSteps((views) => withoutPassing(views, doomed()), []);
    });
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
    await this.inTurn(() => this.vacateFields());
    await this.rewrites.run(async () => {
      if (this.state.engine.model) await this.writes.run(() => this.pruneModel());
      await this.merger.compact();
    });
    this.committer.noteLogUnwanted();
    await this.committer.commitMerges();
  }

  upgrade(request: UpgradeRequest): Promise<UpgradeResult> {
    return this.rewrite(request.signal, (parts) => parts.inWriteTurn(() => upgrade(parts, request)));
  }

  alter(request: AlterRequest): Promise<void> {
    const signal = this.untilDiscarded(request.signal);
    return this.guard.around([], { ...request, signal }, (_, watched) =>
      this.rewrite(signal, (parts) => alter(parts, watched)),
    );
  }

  learn(request: LearnRequest): Promise<LearnResult> {
    const signal = this.untilDiscarded(request.signal);
    return this.guard.aroundTeacher(request.teacher, signal, (teacher) =>
      this.rewrite(signal, (parts) => learn(parts, { ...request, teacher }, signal)),
    );
  }

  /** Finishes every write and merge. After a failed commit, all is as it was and this can be called again. */
  async finish(commits: boolean): Promise<void> {
    const savesWrites = commits && this.files !== undefined;
    if (!commits) this.discarding.abort(indexClosed());
    await this.inTurn(() => (commits ? undefined : this.uncommitted?.forget()));
    // The writes go to disk first, so that they need not wait for a rewrite or a merge.
    if (savesWrites) {
      this.committer.noteLogUnwanted();
      await this.commitNow();
    }
    await this.rewrites.run(() => undefined);
    await this.merger.settle();
    // An index of an older format stays as it is until something is written.
    if (savesWrites && this.state.format === NEWEST_FORMAT) await this.merger.listForReaders();
    if (savesWrites) await this.committer.commit();
    this.merger.stop();
    await this.committer.close();
    this.uncommitted?.forget();
  }

  /** Runs a task after the writes that were called before it. */
  inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.guard.admit();
    return this.writes.run(task);
  }

  private untilDiscarded(signal: AbortSignal | undefined): AbortSignal {
    return AbortSignal.any([this.discarding.signal, ...(signal ? [signal] : [])]);
  }

  private write<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.guard.admit();
    return this.writes.run(task, this.restAfterWrite);
  }

  /**
   * A loop of awaited writes would otherwise never let a merge, or anything else, run. Writes that nobody awaits are held
   * back only when merging falls behind, or when they have piled up and would all run in one turn.
   */
  private readonly restAfterWrite = (hasBacklog: boolean): Rest | undefined => {
    const merged = this.merger.backPressure();
    this.writesAhead = merged ? this.writesAhead + 1 : 0;
    // The write has been applied, so a failure to build is for the next search or commit to report.
    const sent = this.state.open?.draft.send()?.catch(() => undefined);
    if (merged) return { over: merged, holdsQueue: hasBacklog || this.writesAhead > WRITES_AHEAD_OF_MERGES };
    if (sent) return { over: sent, holdsQueue: hasBacklog };
    return mustPause() ? { over: pause(), holdsQueue: hasBacklog } : undefined;
  };

  private rewrite<Result>(
    signal: AbortSignal | undefined,
    task: (parts: WriterParts) => Promise<Result>,
  ): Promise<Result> {
    const { state, files, committer, merger } = this;
    this.guard.admit();
    const inWriteTurn: WriterParts['inWriteTurn'] = (step) =>
      this.write(async () => {
        const result = await step();
        this.reader = readerFor(state);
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

  /** `narrow` deals with the views, and the `ids` are then removed from what has been written after those. */
  private removeInSteps(narrow: Removal, ids: readonly Id[]): number | Promise<number> {
    const { state } = this;
    const start = (): number | Promise<number> => {
      const views = runEagerly(() => narrow(state.views));
      return views instanceof Promise ? views.then((late) => this.removeNow(ids, late)) : this.removeNow(ids, views);
    };
    if (!state.rearranging.isIdle) return state.rearranging.run(start);
    const removed = start();
    // One that has to pause keeps merges out until it ends.
    return removed instanceof Promise ? state.rearranging.run(() => removed) : removed;
  }

  private removeNow(ids: readonly Id[], narrowed: readonly SegmentView[]): number {
    const { state } = this;
    const before = state.size;
    state.remove(ids, narrowed);
    return this.noteChange(before - state.size);
  }

  private addition(
    request: LoadRequest,
    scope: Scope | undefined,
    replace: Filter | undefined,
    refuse: Refuse,
    ignoreAbort: () => void,
  ): Addition {
    const { state, files, reader } = this;
    const onApplied = (count: number): void => {
      ignoreAbort();
      this.noteChange(count);
    };
    const rules = { scope: scope?.filterFor(state.settings), replace, refuse, onApplied };
    return new Addition({ state, files, reader }, request, rules);
  }

  private async updateNow(
    given: Documents,
    request: LoadRequest,
    scope: Scope | undefined,
    ignoreAbort: () => void,
  ): Promise<UpdateResult> {
    const { state, reader } = this;
    const patches = new Patches(reader, state.settings.idField);
    const inside = scope?.filterFor(state.settings);
    reader.beginWrite(outsideTest(inside, state));
    await new DocumentFeed(patches, patches, { signal: request.signal, onProgress: undefined }).readAll(given);
    const refuse = refusePatch(patches);
    // Before any is read, since an error in patching a document could tell what it holds.
    const [outsider] = inside ? await runPaced(idsOutside(inside, state, patches.ids)) : [];
    if (outsider !== undefined) throw refuse('scope', patches.positionOf(outsider), outsider);
    const patched = new PatchedDocuments(state, reader, patches);
    const embed: LoadRequest['embed'] = async (batch, onAnswer) => {
      patched.keepVectors(batch);
      await request.embed?.(batch, onAnswer);
    };
    const addition = this.addition(
      request.embed ? { ...request, embed } : request,
      scope,
      undefined,
      refuse,
      ignoreAbort,
    );
    const { replaced } = await addition.run(await patched.read());
    return { updated: replaced, missing: patched.missing };
  }

  /** Forgets the fields that only removed documents had. Call in the writer's turn. */
  private async vacateFields(): Promise<void> {
    const { state } = this;
    if (state.settings.fields) return;
    const snapshot = this.snapshot();
    const held = await Promise.resolve(whenBuilt(snapshot.segments))
      .then(() => runPaced(heldFields(snapshot.views)))
      .finally(() => snapshot.release());
    if (!this.reader.fieldNumbers.keep((field) => held.has(field))) return;
    state.forgetSnapshot();
    this.committer.noteUpkeep();
  }

  /** Likewise for the words of a learnt model. */
  private async pruneModel(): Promise<void> {
    const { state } = this;
    const snapshot = this.snapshot();
    const model = await heldModel(snapshot).finally(() => snapshot.release());
    if (!model || model === state.engine.model) return;
    state.engine = state.engine.withModel(model, state.settings.vectors as VectorSpace);
    state.forgetSnapshot();
    this.committer.noteUpkeep();
  }

  private noteChange(count: number): number {
    if (count === 0) return 0;
    this.committer.noteWrite();
    this.uncommitted?.noteWrite();
    this.merger.noteChanges();
    return count;
  }
}
