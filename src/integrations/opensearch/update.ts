import type { DocumentReader } from '../../indexing/document-reader.js';
import type { Patches } from '../../indexing/patches.js';
import { mustPause, pause, runPaced } from '../../scheduling/pacing.js';
import type { Id } from '../../schema/settings.js';
import { PendingDocuments } from '../../storage/pending-documents.js';
import { sendBulk, type Version } from './bulk.js';
import type { Description } from './catalogue.js';
import { type Cluster, type Refusal, refusalError } from './cluster.js';
import { clusterIdOf, readSource, type Source } from './layout.js';
import { retrying } from './retries.js';
import { sourcesOf } from './sources.js';
import { PRIMARY } from './statistics.js';
import type { WordList } from './word-list.js';

interface Versioned extends Version {
  _source?: Source;
  error?: Refusal;
}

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
  ) {}

  isDone(id: Id): boolean {
    return this.updated.has(id) || this.missing.has(id);
  }

  async apply(patches: Patches, ids: readonly Id[]): Promise<void> {
    for (let left = ids; left.length > 0; left = left.filter((id) => !this.isDone(id))) {
      const pending = new PendingDocuments(this.index.settings.filterable);
      const versions: Versioned[] = [];
      for (const [at, found] of (await this.fetch(left)).entries()) {
        if (found._source) {
          const patched = patches.applyTo(left[at], readSource(found._source).document as object);
          this.reader.read(patched, this.updated.size + versions.length, pending);
          versions.push(found);
        } else this.missing.add(left[at]);
        if (mustPause()) await pause();
      }
      await this.write(pending, versions);
    }
  }

  private async fetch(ids: readonly Id[]): Promise<Versioned[]> {
    const index = this.index.name;
    const action = `read from ${index}`;
    const request = (): Promise<{ docs: Versioned[] }> =>
      this.cluster
        .until(this.signal)
        .request(action, (client) => client.mget({ index, body: { ids: ids.map(clusterIdOf) }, preference: PRIMARY }));
    const { docs } = await retrying(request, this.signal);
    for (const { error } of docs) if (error) throw refusalError(action, error);
    return docs;
  }

  private async write(pending: PendingDocuments, versions: readonly Versioned[]): Promise<void> {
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
