import { indexClosed } from '../../errors.js';
import type { Snapshot } from '../../storage/snapshot.js';

/** A snapshot that is held for a caller who may never come back. */
export interface Lease {
  /** Throws once the index has taken the snapshot back. */
  requireOpen(): void;
  end(): void;
}

/** workerd has no such class before the compatibility date 2025-05-05. */
const abandoned = globalThis.FinalizationRegistry && new FinalizationRegistry<() => void>((end) => end());

/** The reads that can outlast a call to `close`, which must leave no file in use. */
export class LongReads {
  private readonly running = new Set<Promise<unknown>>();
  /** Each ends a lease. */
  private readonly leases = new Set<() => void>();

  /** For a read that ends by itself, such as a backup. `close` waits for it. */
  track<Result>(read: Promise<Result>): Promise<Result> {
    this.running.add(read);
    return read.finally(() => this.running.delete(read));
  }

  /** Takes over the snapshot. It is released by `end`, by `close`, or once the lease is garbage. */
  lease(snapshot: Snapshot): Lease {
    const end = (): void => {
      if (this.leases.delete(end)) snapshot.release();
    };
    const requireOpen = (): void => {
      if (!this.leases.has(end)) throw indexClosed();
    };
    const lease = { requireOpen, end };
    this.leases.add(end);
    abandoned?.register(lease, end);
    return lease;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.running);
    for (const end of this.leases) end();
  }
}
