/// <reference lib="esnext.disposable" preserve="true" />
import type { EngineInfo } from '../engine/engine.js';
import { idsOutside } from '../indexing/boundary.js';
import { whileReading } from '../indexing/document-feed.js';
import { liveCopy } from '../indexing/live-copy.js';
import type { AddResult } from '../indexing/results.js';
import { EngineCalls } from '../query/execute/engine-calls.js';
import { narrowed } from '../query/execute/narrowing.js';
import { Scope } from '../query/parse/scope.js';
import type { Steps } from '../scheduling/pacing.js';
import { mustPause, pause, runAtOnce, runPaced } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import { namedFields } from '../schema/vacant-fields.js';
import type { Copy } from '../storage/copy.js';
import { writeExport } from '../storage/exported.js';
import type { IndexState } from '../storage/index-state.js';
import { chunksOf } from '../storage/paged-file.js';
import { whenBuilt } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';
import { listsOf } from '../storage/words/listing-policy.js';
import { checkPath, writeBackup } from './lifecycle/folders.js';
import type { OpenIndex } from './open-index.js';
import { checkFlag, checkOptions } from './options/checks.js';
import { asOptions } from './options/index-settings.js';
import type { AddOptions, IndexOptions, LongCallOptions, Where } from './options/types.js';
import { checkAdd, checkCommit, checkDocuments, checkFeed, checkRemoval } from './options/write-arguments.js';

/** What `info` tells of an index. */
export interface IndexInfo extends EngineInfo {
  /** The number of documents. */
  size: number;
  /** The version of its files. */
  format: number;
  /** The version of the rules that split its text into words. */
  analyser: number;
  /** The options that would create an index like this one. */
  options: IndexOptions;
  /** If it has learnt an embedder: the length of its vectors, the words that it knows, and its size. */
  model?: { dimension: number; words: number; bytes: number };
  /** The fields that can be searched. */
  fields: string[];
  /** For diagnosis, in write order: their number and sizes may differ between releases. `bytes` is the size of its file, or of its searchable part while it is in memory, and 0 while that is being built. */
  segments: { documents: number; removed: number; bytes: number }[];
}

function* verify({ segments }: Snapshot): Steps<void> {
  const held = [...segments, ...listsOf(segments).keys()].map((part) => part.hold());
  try {
    for (const part of held) for (const _chunk of chunksOf(part, part.index.byteLength)) yield;
    for (const { records } of segments) yield void records.places();
  } finally {
    for (const part of held) part.release();
  }
}

/** What every index does, whatever it searches by: writes, commits and upkeep. */
export abstract class BaseIndex<Doc extends object> implements AsyncDisposable {
  readonly #open: OpenIndex;
  readonly #scope: Scope | undefined;

  /** @internal One with a scope is reached only through `asScope`. */
  constructor(open: OpenIndex, scope?: Scope) {
    this.#open = open;
    this.#scope = scope;
  }

  /** The number of documents. */
  get size(): number {
    return this.#open.lifecycle.state.size;
  }

  /** The JSON value of the last commit that gave one. */
  get metadata(): unknown {
    return structuredClone(this.#open.lifecycle.metadata);
  }

  /** Adds one document or many, all or nothing. A document replaces any other with its id. */
  add(documents: Doc | Iterable<Doc> | AsyncIterable<Doc>, options?: AddOptions<Doc>): Promise<AddResult> {
    // This and `remove` are not async, which would add a promise to each of the thousands of writes that may be waiting.
    try {
      const { writer, embedding } = this.#open;
      const checked = checkDocuments(documents);
      const request = checkAdd(options, checked, writer.state.settings, embedding);
      return whileReading(checked, () => writer.add(checked, request, this.#scope));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Removes documents, and resolves to how many there were. */
  remove(which: Id | Iterable<Id> | { where: Where<Doc> }): Promise<number> {
    try {
      const { writer } = this.#open;
      const removal = checkRemoval(which, writer.state.settings);
      return Array.isArray(removal) ? writer.removeIds(removal, this.#scope) : writer.removeWhere(removal, this.#scope);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Resolves when every write that was called before it is on disk. */
  async commit(options?: { metadata?: unknown }): Promise<void> {
    await this.#open.writer.commit(checkCommit(options));
  }

  /** Merges the segments, and drops what was removed, with the names of any fields that only it had. */
  async compact(): Promise<void> {
    await this.#open.writer.compact();
    if (mustPause()) await pause();
  }

  /**
   * Rewrites the index in the newest format and with the newest analyser, as one commit, while searches go on. Where
   * the searched text is not stored, the analyser stays, and `reason` says so.
   */
  async upgrade(options?: LongCallOptions): Promise<{ analyser: number; reason?: string }> {
    return this.#open.writer.upgrade({ ...checkFeed(options, 'upgrade'), engine: this.#open.lifecycle.opening.engine });
  }

  /** Makes a reader adopt the newest commit at its path, and tells whether anything changed. */
  async refresh(): Promise<boolean> {
    const changed = await this.#open.lifecycle.refresh();
    if (mustPause()) await pause();
    return changed;
  }

  /** The engine, the options and the segments of this index. */
  info(): IndexInfo {
    return this.withSnapshot(({ engine, size, settings, analyser, fields, views }) => ({
      ...structuredClone(engine.info),
      size,
      format: this.#open.lifecycle.state.format,
      analyser: analyser.version,
      options: asOptions(settings),
      ...(engine.model && {
        model: { dimension: engine.model.dimension, words: engine.model.rows.length, bytes: engine.model.bytes.length },
      }),
      fields: namedFields(fields),
      segments: views.map(({ segment, liveCount }) => ({
        documents: liveCount,
        removed: segment.count - liveCount,
        bytes: segment.building ? 0 : segment.index.byteLength,
      })),
    }));
  }

  /** Verifies every checksum and the layout of the records. It rejects with `INDEX_CORRUPT` and the file's name. */
  async check(): Promise<void> {
    await this.#open.longReads.track(this.withSnapshotLater((snapshot) => runPaced(verify(snapshot))));
  }

  /** Copies the live documents, with every earlier write, into a new folder, while searches and later writes go on. */
  async backup(path: string | URL): Promise<void> {
    const target = checkPath(path);
    await this.#copy(true, (copy, format) => writeBackup(copy, format, target));
  }

  /** The live documents, with every earlier write, as bytes for `importIndex`. */
  async export(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#copy(false, writeExport);
  }

  /**
   * Commits, and frees the index. If the commit fails, the index stays open and this can be called again. With
   * `commit: false`, what is not committed yet is dropped.
   */
  async close(options?: { commit?: boolean }): Promise<void> {
    await this.#open.close(checkFlag(checkOptions(options, ['commit'], 'close').commit ?? true, 'commit'));
  }

  /** Closes the index at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Lends the index as the writes so far leave it. Closing waits for the copy. */
  #copy<Written>(takesOld: boolean, write: (copy: Copy, format: number) => Promise<Written>): Promise<Written> {
    const { lifecycle, longReads } = this.#open;
    const capture = (): [Snapshot, unknown, number] => [
      lifecycle.snapshot(),
      lifecycle.metadata,
      lifecycle.state.format,
    ];
    const copy = async (): Promise<Written> => {
      const [snapshot, metadata, format] = await (lifecycle.writer?.inTurn(capture) ?? capture());
      try {
        return await write(await liveCopy(snapshot, metadata, takesOld), format);
      } finally {
        snapshot.release();
      }
    };
    return longReads.track(copy());
  }

  /** @internal */
  protected get open(): OpenIndex {
    return this.#open;
  }

  /** @internal Undefined for the whole index. */
  protected get within(): Scope | undefined {
    return this.#scope;
  }

  /** @internal */
  protected narrowerScope(where: unknown): Scope {
    return new Scope(where, this.#open.lifecycle.state.settings, this.#scope);
  }

  /** @internal The context of a search on its tracing channel. */
  protected traceOf(query: unknown, options: unknown): () => object {
    return () => ({ index: this.#open.path, query, options });
  }

  /** @internal */
  protected withSnapshot<Result>(read: (snapshot: Snapshot) => Result): Result {
    const whole = this.#open.lifecycle.snapshot();
    let part: Snapshot | undefined;
    try {
      part = this.#scope && runAtOnce(narrowed(whole, this.#scope.filterFor(whole.settings)));
      return read(part ?? whole);
    } finally {
      part?.release();
      whole.release();
    }
  }

  /** @internal */
  protected async withSnapshotLater<Result>(read: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    const whole = this.#open.lifecycle.snapshot();
    let part: Snapshot | undefined;
    try {
      const building = whenBuilt(whole.segments);
      if (building) await building;
      part = this.#scope && (await runPaced(narrowed(whole, this.#scope.filterFor(whole.settings))));
      return await read(part ?? whole);
    } finally {
      part?.release();
      whole.release();
    }
  }

  /** @internal What `read` gives for the document with an id, unless that is outside the scope. It is called at once. */
  protected async readWithin<Result>(
    id: Id,
    read: (state: IndexState) => Promise<Result> | Result,
  ): Promise<Result | undefined> {
    const { state } = this.#open.lifecycle;
    const filter = this.#scope?.filterFor(state.settings);
    const finding = filter && runPaced(idsOutside(filter, state, [id]));
    const [outside, result] = finding
      ? await Promise.all([finding, (async () => read(state))()])
      : [undefined, await read(state)];
    // A loop of awaited calls would otherwise never let a timer run.
    if (mustPause()) await pause();
    return outside?.has(id) ? undefined : result;
  }

  /** @internal */
  protected engineCalls(snapshot: Snapshot, signal: AbortSignal | undefined): EngineCalls {
    return new EngineCalls(snapshot, this.#open.searches, signal);
  }
}
