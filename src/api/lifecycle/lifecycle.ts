import type { EngineOptions } from '../../engine/selection.js';
import type { Writer } from '../../indexing/writer.js';
import type { IndexState } from '../../storage/index-state.js';
import type { SettingsFor } from '../options/index-settings.js';

/** What a caller asked to open. */
export interface Opening {
  readonly settingsFor: SettingsFor;
  readonly engine: EngineOptions;
  readonly threads: number;
}

/** Where an index lives: in memory, in a folder that it writes, or in a folder that it follows. */
export interface Lifecycle {
  readonly state: IndexState;
  readonly metadata: unknown;
  /** Missing for a reader. */
  readonly writer?: Writer;
  refresh(): Promise<boolean>;
  /** The first half of closing. After a failure, the index is still open. */
  finish(commits: boolean): Promise<void>;
  /** The second half, once nothing reads the index any more. */
  free(): Promise<void>;
}

export class MemoryLifecycle implements Lifecycle {
  readonly state: IndexState;

  constructor(readonly writer: Writer) {
    this.state = writer.state;
  }

  get metadata(): unknown {
    return this.writer.committer.metadata;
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
