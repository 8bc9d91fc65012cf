import { utf8Length } from '../platform/bytes.js';
import { abortable } from '../scheduling/abort.js';
import { mustPause, pause } from '../scheduling/pacing.js';
import type { PendingDocuments } from '../storage/pending-documents.js';
import type { DocumentReader } from './document-reader.js';
import type { Progress } from './results.js';

export type Documents = Iterable<unknown> | AsyncIterable<unknown>;

export interface FeedOptions {
  readonly signal: AbortSignal | undefined;
  readonly onProgress: ((progress: Progress) => void) | undefined;
}

/**
 * Looks after a Node stream for as long as an `add` has it. With no listener, one that fails before its turn would kill
 * the process, and closing its iterator does not end it while it is stalled.
 */
export function whileReading<Result>(documents: Documents, add: () => Promise<Result>): Promise<Result> {
  const stream = documents as { on?(event: 'error', listener: () => void): void; destroy?(): void };
  if (typeof stream.on !== 'function' || typeof stream.destroy !== 'function') return add();
  stream.on('error', () => undefined);
  return add().finally(() => stream.destroy?.());
}

/** As `for await` allows, an iterator may give a result that it has at hand with no promise, which is much quicker. */
export const isThenable = (answer: unknown): boolean => typeof (answer as PromiseLike<unknown>)?.then === 'function';

/** Where a feed puts what it reads. */
export interface Loader {
  readonly pending: PendingDocuments;
  readonly isFull: boolean;
  flush(): Promise<void>;
}

/** Reads a caller's documents into a loader, no faster than the engine takes them. */
export class DocumentFeed {
  private bytes = 0;

  constructor(
    private readonly reader: Pick<DocumentReader, 'read'>,
    private readonly loader: Loader,
    private readonly options: FeedOptions,
    /** How many documents of the write have been read. */
    public count = 0,
  ) {}

  async readAll(documents: Documents): Promise<void> {
    if (Symbol.asyncIterator in documents) await this.readStream(documents);
    else {
      for (const document of documents) {
        this.reader.read(document, this.count++, this.loader.pending);
        if (this.loader.isFull) await this.flush();
        else if (this.count % 512 === 0 && mustPause()) await pause();
      }
    }
    this.report();
  }

  private async readStream(stream: AsyncIterable<unknown>): Promise<void> {
    const { signal } = this.options;
    const iterator = stream[Symbol.asyncIterator]();
    try {
      // A stalled stream must not outlast an abort.
      while (await abortable(signal, () => this.readBatch(iterator))) await this.flush();
    } catch (error) {
      const closed = (async () => iterator.return?.())().catch(() => undefined);
      if (!signal?.aborted) await closed;
      throw error;
    }
  }

  /** Tells whether there may be more. After an abort, the reader may be another write's already. */
  private async readBatch(iterator: AsyncIterator<unknown>): Promise<boolean> {
    const { reader, loader, options } = this;
    while (!options.signal?.aborted) {
      const answer = iterator.next();
      const step = isThenable(answer) ? await answer : (answer as unknown as IteratorResult<unknown>);
      if (step.done || options.signal?.aborted) break;
      reader.read(step.value, this.count++, loader.pending);
      if (loader.isFull) return true;
      if (this.count % 64 === 0 && mustPause()) await pause();
    }
    return false;
  }

  private async flush(): Promise<void> {
    this.report();
    await this.loader.flush();
    if (mustPause()) await pause();
  }

  private report(): void {
    const { signal, onProgress } = this.options;
    signal?.throwIfAborted();
    if (!onProgress) return;
    for (const text of this.loader.pending.batch.texts) this.bytes += utf8Length(text);
    onProgress({ documents: this.count, bytes: this.bytes });
  }
}
