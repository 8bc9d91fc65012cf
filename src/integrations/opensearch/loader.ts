import { NumenError } from '../../errors.js';
import type { Refuse } from '../../indexing/boundary.js';
import { refuseDocument } from '../../indexing/boundary.js';
import type { AddResult } from '../../indexing/results.js';
import { runPaced } from '../../scheduling/pacing.js';
import type { Id } from '../../schema/settings.js';
import { describe } from '../../schema/values.js';
import { PendingDocuments } from '../../storage/pending-documents.js';
import type { ClusterBoundary } from './boundary.js';
import { sendBulk } from './bulk.js';
import type { Description } from './catalogue.js';
import type { Cluster } from './cluster.js';
import { clusterIdOf } from './layout.js';
import { type Sources, sourcesOf } from './sources.js';
import type { WordList } from './word-list.js';

/** In UTF-16 units, and in documents. A round makes a few requests, which travel together. */
const [ROUND_CHARACTERS, ROUND_DOCUMENTS] = [2 ** 20, 8192];

export const fillsRound = ({ size, count }: PendingDocuments): boolean =>
  size >= ROUND_CHARACTERS || count >= ROUND_DOCUMENTS;

/** For a round that follows this many documents. */
export const refuseAfter =
  (earlier: number): Refuse =>
  (trespass, position, id) =>
    refuseDocument(trespass, earlier + position, id);

/** An error that names the ids for which a write was not acknowledged. */
export function partlyFailed(failure: NumenError, ids: readonly Id[], outcome: string): NumenError {
  const named = `${ids.slice(0, 5).map(describe).join(', ')}${ids.length > 5 ? ` and ${ids.length - 5} more` : ''}`;
  const error = new NumenError('BACKEND_ERROR', `${failure.message}. Not ${outcome}: ${named}`, {
    cause: failure.cause,
  });
  return Object.assign(error, { ids });
}

/**
 * Writes documents in rounds, while the caller fills the next. A round holds an id once and waits for the one before,
 * so the later of two documents with one id wins.
 */
export class ClusterLoader {
  pending: PendingDocuments;
  readonly result: AddResult = { added: 0, replaced: 0, removed: 0 };
  /** The first failure, after which no round is sent. */
  failure: NumenError | undefined;
  /** The ids that were read, and whose last document the cluster has not acknowledged. */
  readonly unwritten = new Set<Id>();
  /** How many documents the earlier rounds had. */
  private sent = 0;
  private sending: Promise<void> = Promise.resolve();

  /** `paths` is the list that the documents' reader adds to. */
  constructor(
    private readonly cluster: Cluster,
    private readonly index: Description,
    private readonly wordList: WordList,
    private readonly paths: readonly string[],
    private readonly signal: AbortSignal | undefined,
    private readonly boundary: ClusterBoundary | undefined,
  ) {
    this.pending = new PendingDocuments(index.settings.filterable);
  }

  get isFull(): boolean {
    return fillsRound(this.pending);
  }

  /** Starts a round, once the last is over. */
  async flush(): Promise<void> {
    const { pending } = this;
    this.pending = new PendingDocuments(this.index.settings.filterable);
    const sources = await runPaced(sourcesOf(pending, this.index, this.paths));
    await this.sending;
    for (const id of pending.records.ids) this.unwritten.add(id);
    if (this.failure) throw this.failure;
    this.sending = this.send(pending, sources).catch((error) => {
      if (!this.signal?.aborted) this.failure = error;
    });
  }

  /** Writes what has been read, unless the load has failed or was aborted, and waits for it. */
  async finish(): Promise<void> {
    try {
      if (this.pending.count > 0 && !this.signal?.aborted) await this.flush();
    } catch (error) {
      if (error !== this.failure) throw error;
    } finally {
      await this.sending;
    }
  }

  private async send(pending: PendingDocuments, { documents, words }: Sources): Promise<void> {
    const { ids } = pending.records;
    const refuse = refuseAfter(this.sent);
    this.sent += ids.length;
    await this.wordList.file(this.cluster, words, this.signal);
    const clusterIds = ids.map(clusterIdOf);
    const sources = new Map(clusterIds.map((id, at) => [id, documents[at]]));
    const { results, failure } = await (this.boundary?.write(pending, sources, refuse) ??
      sendBulk(this.cluster.client, this.index.name, 'index', sources, this.signal));
    const added = [...results.values()].filter((result) => result === 'created').length;
    this.result.added += added;
    this.result.replaced += ids.length - added;
    for (const [at, id] of ids.entries()) if (results.has(clusterIds[at])) this.unwritten.delete(id);
    if (failure) throw failure;
  }
}
