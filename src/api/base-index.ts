/// <reference lib="esnext.disposable" preserve="true" />
import type { EngineInfo } from '../engine/engine.js';
import { indexClosed, NumenError } from '../errors.js';
import { whileReading } from '../indexing/document-feed.js';
import type { AddResult } from '../indexing/results.js';
import { convert } from '../indexing/rewrite/convert.js';
import type { Writer } from '../indexing/writer.js';
import { EngineCalls } from '../query/execute/engine-calls.js';
import { SearchQueue } from '../query/execute/search-queue.js';
import type { Steps } from '../scheduling/pacing.js';
import { mustPause, pause, runPaced } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import { writeExport } from '../storage/exported.js';
import { chunksOf } from '../storage/segment-file.js';
import type { Snapshot } from '../storage/snapshot.js';
import { type Embedder, Embedding } from './embedding.js';
import { checkPath, writeBackup } from './lifecycle/folders.js';
import type { Lifecycle } from './lifecycle/lifecycle.js';
import { LongReads } from './lifecycle/long-reads.js';
import { checkFlag, checkOptions } from './options/checks.js';
import { asOptions, batchesAtOnce } from './options/index-settings.js';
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
  /** The fields that can be searched. */
  fields: string[];
  /** For diagnosis, in write order: their number and sizes may differ between releases. `bytes` is the size of its file, or of its searchable part while it is in memory. */
  segments: { documents: number; removed: number; bytes: number }[];
}

function* verify({ views }: Snapshot): Steps<void> {
  for (const { segment } of views) for (const _chunk of chunksOf(segment, segment.index.byteLength)) yield;
}

/** What every index does, whatever it searches by: writes, commits and upkeep. */
export abstract class BaseIndex<Doc extends object> implements AsyncDisposable {
  /** @internal */
  protected readonly embedding: Embedding;
  /** @internal */
  protected readonly longReads = new LongReads();
  readonly #queue: SearchQueue;
  readonly #lifecycle: Lifecycle;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(lifecycle: Lifecycle, embedder?: Embedder) {
    this.#lifecycle = lifecycle;
    this.#queue = new SearchQueue(batchesAtOnce(lifecycle.state.engine.threads));
    this.embedding = new Embedding(embedder);
  }

  /** The number of documents. */
  get size(): number {
    return this.opened.state.size;
  }

  /** The JSON value of the last commit that gave one. */
  get metadata(): unknown {
    return structuredClone(this.opened.metadata);
  }

  /** Adds one document or many, all or nothing. A document replaces any other with its id. */
  add(documents: Doc | Iterable<Doc> | AsyncIterable<Doc>, options?: AddOptions<Doc>): Promise<AddResult> {
    // This and `remove` are not async, which would add a promise to each of the thousands of writes that may be waiting.
    try {
      const writer = this.writer;
      const checked = checkDocuments(documents);
      const request = checkAdd(options, checked, writer.state.settings, this.embedding);
      return whileReading(checked, () => writer.add(checked, request));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Removes documents, and resolves to how many there were. */
  remove(which: Id | Iterable<Id> | { where: Where<Doc> }): Promise<number> {
    try {
      const writer = this.writer;
      const removal = checkRemoval(which, writer.state.settings);
      return Array.isArray(removal) ? writer.removeIds(removal) : writer.removeWhere(removal);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Resolves when every write that was called before it is on disk. */
  async commit(options?: { metadata?: unknown }): Promise<void> {
    await this.writer.commit(checkCommit(options));
  }

  /** Merges the segments, and drops what was removed. */
  async compact(): Promise<void> {
    await this.writer.compact();
    if (mustPause()) await pause();
  }

  /**
   * Rewrites the index in the newest format and with the newest analyser, as one commit, while searches go on. Where
   * the searched text is not stored, the analyser stays, and `reason` says so.
   */
  async upgrade(options?: LongCallOptions): Promise<{ analyser: number; reason?: string }> {
    return this.writer.upgrade({ ...checkFeed(options, 'upgrade'), engine: this.#lifecycle.opening.engine });
  }

  /** Makes a reader adopt the newest commit at its path, and tells whether anything changed. */
  async refresh(): Promise<boolean> {
    const changed = await this.opened.refresh();
    if (mustPause()) await pause();
    return changed;
  }

  /** The engine, the options and the segments of this index. */
  info(): IndexInfo {
    return this.withSnapshot(({ engine, size, settings, analyser, fields, views }) => ({
      ...structuredClone(engine.info),
      size,
      format: this.opened.state.format,
      analyser: analyser.version,
      options: asOptions(settings),
      fields: [...fields],
      segments: views.map(({ segment, liveCount }) => ({
        documents: liveCount,
        removed: segment.count - liveCount,
        bytes: segment.index.byteLength,
      })),
    }));
  }

  /** Verifies every checksum, and rejects with `INDEX_CORRUPT` and the file's name at the first that is wrong. */
  async check(): Promise<void> {
    await this.longReads.track(this.withSnapshotLater((snapshot) => runPaced(verify(snapshot))));
  }

  /** Copies the index, with every earlier write, into a new folder, while searches and later writes go on. */
  async backup(path: string | URL): Promise<void> {
    const target = checkPath(path);
    await this.#copy((snapshot, metadata, format) => writeBackup(snapshot, metadata, format, target));
  }

  /** The whole index, with every earlier write, as bytes for `importIndex`. Call `compact` first, to leave out what was removed. */
  async export(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#copy(async (snapshot, metadata) => {
      const newest = await convert(snapshot, undefined, {});
      return writeExport(newest, metadata).finally(() => newest.release());
    });
  }

  /**
   * Commits, and frees the index. If the commit fails, the index stays open and this can be called again. With
   * `commit: false`, what is not committed yet is dropped.
   */
  async close(options?: { commit?: boolean }): Promise<void> {
    const commits = checkFlag(checkOptions(options, ['commit'], 'close').commit ?? true, 'commit');
    this.#lifecycle.writer?.refuseOwnStream();
    this.#closing ??= this.#shutDown(commits).catch((error) => {
      this.#closing = undefined;
      throw error;
    });
    await this.#closing;
  }

  /** Closes the index at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  protected get opened(): Lifecycle {
    if (this.#closing) throw indexClosed();
    return this.#lifecycle;
  }

  /** Lends the index as the writes so far leave it. Closing waits for the copy. */
  #copy<Copy>(write: (snapshot: Snapshot, metadata: unknown, format: number) => Promise<Copy>): Promise<Copy> {
    const lifecycle = this.opened;
    const capture = (): [Snapshot, unknown, number] => [
      lifecycle.snapshot(),
      lifecycle.metadata,
      lifecycle.state.format,
    ];
    const copy = async (): Promise<Copy> => {
      const [snapshot, metadata, format] = await (lifecycle.writer?.inTurn(capture) ?? capture());
      return write(snapshot, metadata, format).finally(() => snapshot.release());
    };
    return this.longReads.track(copy());
  }

  async #shutDown(commits: boolean): Promise<void> {
    await this.#lifecycle.finish(commits);
    await this.longReads.close();
    await this.#lifecycle.free();
  }

  /** @internal */
  protected get writer(): Writer {
    const { writer } = this.opened;
    if (!writer) throw new NumenError('INDEX_READ_ONLY', 'The index was opened with readOnly');
    return writer;
  }

  /** @internal The context of a search on its tracing channel. */
  protected traceOf(query: unknown, options: unknown): () => object {
    return () => ({ index: this.#lifecycle.path, query, options });
  }

  /** @internal */
  protected withSnapshot<Result>(read: (snapshot: Snapshot) => Result): Result {
    const snapshot = this.opened.snapshot();
    try {
      return read(snapshot);
    } finally {
      snapshot.release();
    }
  }

  /** @internal */
  protected async withSnapshotLater<Result>(read: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    const snapshot = this.opened.snapshot();
    try {
      return await read(snapshot);
    } finally {
      snapshot.release();
    }
  }

  /** @internal */
  protected engineCalls(snapshot: Snapshot, signal: AbortSignal | undefined): EngineCalls {
    return new EngineCalls(snapshot, this.#queue, signal);
  }
}
