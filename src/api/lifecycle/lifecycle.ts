import type { EngineOptions } from '../../engine/choice.js';
import type { Writer } from '../../indexing/writer.js';
import type { IndexState } from '../../storage/index-state.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { SettingsFor } from '../options/index-settings.js';

/** What a caller asked to open. */
export interface Opening {
  readonly settingsFor: SettingsFor;
  readonly engine: EngineOptions;
}

/** How an index is opened, kept up to date and closed: in memory, in a folder that it writes, or in a folder that it follows. */
export interface Lifecycle {
  readonly opening: Opening;
  /** Undefined in memory. */
  readonly path: string | undefined;
  readonly state: IndexState;
  readonly metadata: unknown;
  /** Missing for a reader. */
  readonly writer?: Writer;
  /** The caller must release it. */
  snapshot(): Snapshot;
  refresh(): Promise<boolean>;
  /** The first half of closing. After a failure, the index is still open. */
  finish(commits: boolean): Promise<void>;
  /** The second half, once nothing reads the index any more. */
  free(): Promise<void>;
}

export class MemoryLifecycle implements Lifecycle {
  readonly state: IndexState;

  constructor(
    readonly writer: Writer,
    readonly opening: Opening,
    readonly path: string | undefined = undefined,
  ) {
    this.state = writer.state;
  }

  get metadata(): unknown {
    return this.writer.metadata;
  }

  snapshot(): Snapshot {
    return this.writer.snapshot();
  }

  async refresh(): Promise<boolean> {
    return false;
  }

  finish(commits: boolean): Promise<void> {
    return this.writer.finish(commits);
  }

  async free(): Promise<void> {
    this.state.close();
  }
}
