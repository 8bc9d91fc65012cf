import { refusePatch } from '../../indexing/boundary.js';
import type { DocumentReader } from '../../indexing/document-reader.js';
import type { Patches } from '../../indexing/patches.js';
import { mustPause, pause, runPaced } from '../../scheduling/pacing.js';
import type { Id } from '../../schema/settings.js';
import { PendingDocuments } from '../../storage/pending-documents.js';
import type { ClusterBoundary, Standing } from './boundary.js';
import { sendBulk, type Version } from './bulk.js';
import type { Description } from './catalogue.js';
import type { Cluster } from './cluster.js';
import { fetchDocuments } from './documents-by-id.js';
import { clusterIdOf, readSource } from './layout.js';
import { retrying } from './retries.js';
import { sourcesOf } from './sources.js';
import { PRIMARY } from './statistics.js';
import type { WordList } from './word-list.js';

/** Patches documents on a cluster. One that another writer changes meanwhile is read and patched again, so no write is lost. */
export class ClusterUpdate {
  readonly updated = new Set<Id>();
  readonly missing = new Set<Id>();

  /** `index.fields` is the list that the reader adds to. */
  constructor(
    private readonly cluster: Cluster,
    private readonly index: Description,
    private readonly wordList: WordList,
    private readonly reader: DocumentReader,
    private readonly signal: AbortSignal | undefined,
    private readonly boundary: ClusterBoundary | undefined,
  ) {}

  isDone(id: Id): boolean {
    return this.updated.has(id) || this.missing.has(id);
  }

  async apply(patches: Patches, ids: readonly Id[]): Promise<void> {
    const refuse = refusePatch(patches);
    for (let left = ids; left.length > 0; left = left.filter((id) => !this.isDone(id))) {
      const pending = new PendingDocuments(this.index.settings.filterable);
      const versions: Version[] = [];
      for (const [at, found] of (await this.fetch(left)).entries()) {
        if (found?.outside) throw refuse('scope', 0, left[at]);
        if (found?._source) {
          const patched = patches.applyTo(left[at], readSource(found._source).document as object);
          this.reader.read(patched, this.updated.size + versions.length, pending);
          versions.push(found as Version);
        } else this.missing.add(left[at]);
        if (mustPause()) await pause();
      }
      for (const at of (await this.boundary?.failing('scope', pending)) ?? [])
        throw refuse('leaves', at, pending.records.id(at));
      await this.write(pending, versions);
    }
  }

  private async fetch(ids: readonly Id[]): Promise<(Partial<Standing> | undefined)[]> {
    const { cluster, index, signal, boundary } = this;
    const standings = await boundary?.standings(ids, true);
    if (standings) return ids.map((id) => standings.get(clusterIdOf(id)));
    return retrying(
      () =>
        fetchDocuments(cluster.until(signal), index.name, ids.map(clusterIdOf), { _source: true, preference: PRIMARY }),
      signal,
    );
  }

  private async write(pending: PendingDocuments, versions: readonly Version[]): Promise<void> {
    const { cluster, index, signal } = this;
    const { documents, words } = await runPaced(sourcesOf(pending, index, index.fields));
    await this.wordList.file(cluster, words, signal);
    const sources = new Map(versions.map(({ _id }, at) => [_id, documents[at]]));
    const { results, failure } = await sendBulk(cluster.client, index.name, 'index', sources, signal, versions);
    for (const [at, { _id }] of versions.entries())
      if (results.get(_id) === 'updated') this.updated.add(pending.records.id(at));
    if (failure) throw failure;
  }
}
