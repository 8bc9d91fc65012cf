import { indexClosed, NumenError } from '../errors.js';
import type { Writer } from '../indexing/writer.js';
import { SearchQueue } from '../query/execute/search-queue.js';
import { type Embedder, Embedding } from './embedding.js';
import type { Lifecycle } from './lifecycle/lifecycle.js';
import { LongReads } from './lifecycle/long-reads.js';
import { batchesAtOnce } from './options/index-settings.js';

/** What an index shares with its scopes, from opening to closing. */
export class OpenIndex {
  readonly embedding: Embedding;
  readonly longReads = new LongReads();
  readonly searches: SearchQueue;
  readonly path: string | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    private readonly source: Lifecycle,
    embedder?: Embedder,
  ) {
    this.searches = new SearchQueue(batchesAtOnce(source.state.engine.threads));
    this.embedding = new Embedding(embedder);
    this.path = source.path;
  }

  get lifecycle(): Lifecycle {
    if (this.closing) throw indexClosed();
    return this.source;
  }

  get writer(): Writer {
    const { writer } = this.lifecycle;
    if (!writer) throw new NumenError('INDEX_READ_ONLY', 'The index was opened with readOnly');
    return writer;
  }

  /** After a failure, the index is still open. */
  close(commits: boolean): Promise<void> {
    this.source.writer?.guard.admit();
    this.closing ??= this.shutDown(commits).catch((error) => {
      this.closing = undefined;
      throw error;
    });
    return this.closing;
  }

  private async shutDown(commits: boolean): Promise<void> {
    await this.source.finish(commits);
    await this.longReads.close();
    await this.source.free();
  }
}
