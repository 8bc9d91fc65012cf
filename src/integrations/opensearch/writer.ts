import { NumenError } from '../../errors.js';
import { refusePatch } from '../../indexing/boundary.js';
import { DeadlockGuard } from '../../indexing/deadlock-guard.js';
import { DocumentFeed, type Documents, type FeedOptions } from '../../indexing/document-feed.js';
import { DocumentReader } from '../../indexing/document-reader.js';
import { Patches } from '../../indexing/patches.js';
import type { AddRequest } from '../../indexing/requests.js';
import type { AddResult, UpdateResult } from '../../indexing/results.js';
import type { UpgradeResult } from '../../indexing/rewrite/upgrade.js';
import { passesEverything } from '../../query/parse/vacuous-filter.js';
import { bothFilters, type Filter } from '../../query/parse/where.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { Id, Settings } from '../../schema/settings.js';
import { PendingDocuments } from '../../storage/pending-documents.js';
import { ClusterBoundary } from './boundary.js';
import { sendBulk } from './bulk.js';
import { type Description, describeAgain, replaceSettings, requireWordList } from './catalogue.js';
import { backendError, type Cluster, explain, type Json, type Refusal, type ShardReport } from './cluster.js';
import { allOf, filterQuery } from './filter-query.js';
import { checkKeyword, clusterIdOf } from './layout.js';
import { ClusterLoader, fillsRound, partlyFailed, refuseAfter } from './loader.js';
import { retrying } from './retries.js';
import { nextStamp } from './sources.js';
import { PRIMARY } from './statistics.js';
import { ClusterUpdate } from './update.js';
import { ClusterUpgrade } from './upgrade.js';
import type { WordList } from './word-list.js';

/** A removal that the client gave up on would go on, and a second one would count only what the first had left. */
const ONE_LONG_TRY = { maxRetries: 0, requestTimeout: 2 ** 31 - 1 };

const isBackendError = (error: unknown): error is NumenError =>
  error instanceof NumenError && error.code === 'BACKEND_ERROR';

/** How many documents an update reads and writes at a time. */
const UPDATE_ROUND = 256;

/** Applies one caller's writes in call order. Other writers may be at work beside it. */
export class ClusterWriter {
  /** How many writes have ended, and how many of those a refresh has followed. */
  private ended = 0;
  private shown = 0;
  private readonly writes = new SerialQueue();
  readonly guard = new DeadlockGuard(this.writes);

  constructor(
    private readonly cluster: Cluster,
    private readonly index: Description,
    private readonly wordList: WordList,
  ) {}

  /** Whether there are writes that searches may not see yet. */
  get isDirty(): boolean {
    return this.ended > this.shown;
  }

  add(given: Documents, request: AddRequest, scope: Filter | undefined): Promise<AddResult> {
    return this.writeFrom(given, async (documents) => {
      const began = nextStamp();
      const result = await this.load(documents, request, this.boundaryOf(scope, request.replace, request.signal));
      if (!request.replace) return result;
      // What another writer has written since stays, or two overlapping loads would each remove the other's.
      const older = { range: { written: { lt: began } } };
      return {
        ...result,
        removed: await this.removeMatches(
          allOf([filterQuery(bothFilters(scope, request.replace), this.index.settings), older]),
        ),
      };
    });
  }

  update(given: Documents, { signal, onProgress }: FeedOptions, scope: Filter | undefined): Promise<UpdateResult> {
    return this.writeFrom(given, async (documents) => {
      const described = await this.lookAgain(undefined, 'updated', signal);
      const index = { ...described, fields: [...described.fields] };
      const reader = new DocumentReader(index.settings, index.fields, { checkKeyword });
      const patches = new Patches(reader, index.settings.idField);
      await new DocumentFeed(patches, patches, { signal, onProgress: undefined }).readAll(documents);
      const { ids } = patches;
      const boundary = this.boundaryOf(scope, undefined, signal);
      // Each round checks its own. This keeps the first from being written where a later one would be refused.
      const standings = ids.length > UPDATE_ROUND ? await boundary?.standings(ids) : undefined;
      const outsider = standings && ids.find((id) => standings.get(clusterIdOf(id))?.outside);
      if (outsider !== undefined) throw refusePatch(patches)('scope', 0, outsider);
      const update = new ClusterUpdate(this.cluster, index, this.wordList, reader, signal, boundary);
      for (let first = 0; first < ids.length; first += UPDATE_ROUND) {
        await update.apply(patches, ids.slice(first, first + UPDATE_ROUND)).catch((error) => {
          const left = ids.filter((id) => !update.isDone(id));
          throw isBackendError(error) ? partlyFailed(error, left, 'updated') : error;
        });
        onProgress?.({ documents: update.updated.size, bytes: 0 });
      }
      return { updated: update.updated.size, missing: ids.filter((id) => update.missing.has(id)) };
    });
  }

  alter(settingsAfter: (old: Settings) => Settings, signal: AbortSignal | undefined): Promise<void> {
    return this.write(async () => {
      const index = await this.lookAgain(undefined, 'altered', signal);
      await replaceSettings(this.cluster, index, settingsAfter(index.settings));
      await this.refresh();
    });
  }

  removeIds(ids: readonly Id[], scope: Filter | undefined): Promise<number> {
    return this.write(async () => {
      await this.lookAgain(ids, 'removed');

      const sources = new Map(ids.map((id) => [clusterIdOf(id), '']));
      const { results, failure } = await (this.boundaryOf(scope)?.remove(ids) ??
        sendBulk(this.cluster.client, this.index.name, 'delete', sources));
      if (failure)
        throw partlyFailed(
          failure,
          ids.filter((id) => !results.has(clusterIdOf(id))),
          'removed',
        );
      return [...results.values()].filter((result) => result === 'deleted').length;
    });
  }

  removeWhere(filter: Filter): Promise<number> {
    return this.write(async () => {
      const { settings } = await retrying(() => describeAgain(this.cluster, this.index));
      return this.removeMatches(filterQuery(filter, settings));
    });
  }

  upgrade(request: FeedOptions): Promise<UpgradeResult> {
    return this.write(async () => {
      const { signal } = request;
      const index = await this.lookAgain(undefined, 'upgraded', signal);
      await this.refresh();
      const result = await new ClusterUpgrade(this.cluster.until(signal), this.wordList, request).run(index);
      await this.refresh();
      return result;
    });
  }

  /** An acknowledged write is on disk already, so this only has to show it. */
  commit(): Promise<void> {
    return this.inTurn(() => this.refresh());
  }

  /** Runs a task after the writes that were called before it. */
  inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    this.guard.admit();
    return this.writes.run(task);
  }

  private writeFrom<Result>(given: Documents, task: (documents: Documents) => Promise<Result>): Promise<Result> {
    return this.guard.around(given, {}, (documents) => this.write(() => task(documents)));
  }

  /** Undefined where a write may touch any document. */
  private boundaryOf(scope: Filter | undefined, replace?: Filter, signal?: AbortSignal): ClusterBoundary | undefined {
    const isFree = !scope && (!replace || passesEverything(replace));
    return isFree ? undefined : new ClusterBoundary(this.cluster, this.index, { scope, replace }, signal);
  }

  private write<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.inTurn(() => task().finally(() => this.ended++));
  }

  /** The index as it is now. If the cluster cannot say, none of the ids has been written. */
  private async lookAgain(ids: readonly Id[] | undefined, outcome: string, signal?: AbortSignal): Promise<Description> {
    const cluster = this.cluster.until(signal);
    const look = (): Promise<[Description, string]> =>
      Promise.all([describeAgain(cluster, this.index), requireWordList(cluster, this.index)]);
    const [index, wordListIdentity] = await retrying(look, signal).catch((error) => {
      throw ids && isBackendError(error) ? partlyFailed(error, ids, outcome) : error;
    });
    this.wordList.noteIdentity(wordListIdentity);
    return index;
  }

  private async load(
    documents: Documents,
    request: AddRequest,
    boundary: ClusterBoundary | undefined,
  ): Promise<AddResult> {
    const ids = Array.isArray(documents) ? await checkAll(documents, this.index, boundary) : undefined;
    const index = await this.lookAgain(ids, 'written', request.signal);
    const paths = [...index.fields];
    const reader = new DocumentReader(index.settings, paths, { checkKeyword });
    const loader = new ClusterLoader(this.cluster, index, this.wordList, paths, request.signal, boundary);
    const feed = new DocumentFeed(reader, loader, request);

    const [reading] = await Promise.allSettled([feed.readAll(documents)]);
    await loader.finish();
    request.signal?.throwIfAborted();
    if (loader.failure?.code === 'INVALID_DOCUMENT') throw loader.failure;
    if (loader.failure) {
      const isCutShort = reading.status === 'rejected' && !Array.isArray(documents);
      const outcome = isCutShort ? `written, besides any past the first ${feed.count}, which were not read` : 'written';
      throw partlyFailed(
        loader.failure,
        [...new Set([...loader.unwritten, ...(ids?.slice(feed.count) ?? [])])],
        outcome,
      );
    }
    if (reading.status === 'rejected') throw reading.reason;
    return loader.result;
  }

  /**
   * A conflict is a document that was written during the removal. Another writer's stands. One that an upgrade rewrote
   * keeps its time of writing, and must still go.
   */
  private async removeMatches(query: Json): Promise<number> {
    const older = allOf([query, { range: { written: { lt: nextStamp() } } }]);
    let removed = 0;
    for (let remaining = query; ; remaining = older) {
      const { deleted, conflicts } = await this.deleteByQuery(remaining);
      removed += deleted;
      if (conflicts === 0) return removed;
    }
  }

  private async deleteByQuery(query: Json): Promise<{ deleted: number; conflicts: number }> {
    const index = this.index.name;
    const action = `remove documents from ${index}`;
    await this.refresh();

    const { deleted, version_conflicts, timed_out, failures } = await this.cluster.request<{
      deleted: number;
      version_conflicts: number;
      timed_out: boolean;
      failures: { cause?: Refusal; reason?: Refusal }[];
    }>(action, (client) =>
      client.deleteByQuery({ index, body: { query }, conflicts: 'proceed', preference: PRIMARY }, ONE_LONG_TRY),
    );
    if (timed_out) throw backendError(action, `it timed out after ${deleted} of them`);
    if (failures.length > 0) throw backendError(action, explain(failures[0].cause ?? failures[0].reason));
    return { deleted, conflicts: version_conflicts };
  }

  /** Shows the writes that have been acknowledged, without waiting for any others. */
  async refresh(): Promise<void> {
    const { ended } = this;
    const { name, words } = this.index;
    const action = `refresh ${name}`;
    const { _shards } = await this.cluster.request<{ _shards: ShardReport }>(action, (client) =>
      client.indices.refresh({ index: [words, name] }),
    );
    if (_shards.failed > 0) throw backendError(action, explain(_shards.failures?.[0]?.reason));
    this.shown = Math.max(this.shown, ended);
  }
}

/** Reads an array once before any of it is written, so that one bad document stops them all. Gives their ids. */
async function checkAll(
  documents: readonly unknown[],
  { settings, fields }: Description,
  boundary: ClusterBoundary | undefined,
): Promise<Id[]> {
  const reader = new DocumentReader(settings, [...fields], { checkKeyword });
  const ids: Id[] = [];
  let pending = new PendingDocuments(settings.filterable);
  for (const [position, document] of documents.entries()) {
    reader.read(document, position, pending);
    ids.push(pending.records.id(pending.count - 1));
    if (mustPause()) await pause();
    if (!fillsRound(pending) && ids.length < documents.length) continue;
    // An array of one round is checked against the cluster as it is written.
    if (pending.count < documents.length)
      await boundary?.requireInside(pending, refuseAfter(ids.length - pending.count));
    pending = new PendingDocuments(settings.filterable);
  }
  return ids;
}
