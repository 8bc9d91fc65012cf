import type { Engine } from '../../engine/engine.js';
import { createEngine } from '../../engine/selection.js';
import { messageOf, NumenError } from '../../errors.js';
import type { Timer } from '../../platform/event-loop.js';
import { backgroundTimer } from '../../platform/event-loop.js';
import { Directory } from '../../platform/folder/directory.js';
import type { Waiting } from '../../platform/folder/waiting.js';
import { warn } from '../../platform/process.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import { haveSameBasis, reusing, type Settings } from '../../schema/settings.js';
import { Replay } from '../../storage/commit/log-replay.js';
import type { Manifest } from '../../storage/commit/manifest.js';
import { type FileOpener, openState, readManifest } from '../../storage/commit/opening.js';
import { openSegmentFile, openWordListFile, withModelIn } from '../../storage/commit/segment-io.js';
import type { IndexState } from '../../storage/index-state.js';
import { Segment } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { listsOf } from '../../storage/words/listing-policy.js';
import { WordList } from '../../storage/words/word-list.js';
import { checkAgreement, type SettingsFor } from '../options/index-settings.js';
import type { Lifecycle, Opening } from './lifecycle.js';

interface Commit {
  readonly manifest: Manifest;
  readonly replay: Replay;
  readonly state: IndexState;
}

function closeCommit({ state, replay }: Commit): void {
  state.close();
  replay.release();
}

/** Opens files, but shares those that the last commit has open already. */
function sharing(last: IndexState | undefined, directory: Directory, engine: Engine): FileOpener {
  const segments = new Map(last?.views.map(({ segment }) => [segment.entry?.name, segment]));
  const lists = new Map(Array.from(listsOf([...segments.values()]).keys(), (list) => [list.entry?.name, list]));
  return {
    segment: (entry, filterable) =>
      segments.get(entry.name)?.hold() ?? Segment.inFile(openSegmentFile(directory, engine, entry, filterable)),
    wordList: (entry) =>
      lists.get(entry.name)?.hold() ?? new WordList(openWordListFile(directory, engine, entry), entry.segments.length),
  };
}

/** The same options, less those that `alter` can change. */
function followingAlter(settingsFor: SettingsFor): SettingsFor {
  return (existing) => {
    const { fields, filterable, synonyms } = existing as Settings;
    return { ...settingsFor(existing), fields, filterable, synonyms };
  };
}

async function openNewest(directory: Directory, opening: Opening, current?: Commit): Promise<Commit> {
  for (let failed: string | undefined; ; ) {
    const manifest = await readManifest(directory, current?.manifest);
    if (!manifest) throw new NumenError('INDEX_NOT_FOUND', `There is no index at ${directory.path}`);
    const same = manifest.commit === current?.manifest.commit ? current : undefined;
    if (same && !manifest.log) return same;
    const known = current?.state.settings;
    // A reader follows `alter`, whatever options it was opened with.
    if (!known || !haveSameBasis(known, manifest.settings)) {
      const { settingsFor } = opening;
      checkAgreement(
        known ? followingAlter(settingsFor) : settingsFor,
        manifest.settings,
        `the index at ${directory.path}`,
      );
    }
    const settings = known ? reusing(known, manifest.settings) : manifest.settings;
    const { profile, vectors } = settings;
    const isSimilar = known && JSON.stringify([profile, vectors]) === JSON.stringify([known.profile, known.vectors]);
    const similar = isSimilar && manifest.model?.name === current?.manifest.model?.name ? current?.state : undefined;
    let replay: Replay | undefined;
    try {
      const engine =
        similar?.engine ?? (await withModelIn(directory, createEngine(opening.engine, profile, vectors), manifest));
      replay = await Replay.of(manifest, directory, engine, same?.replay);
      if (replay === same?.replay) return same;
      const files = sharing(similar, directory, engine);
      return { manifest, replay, state: openState(directory, engine, { ...manifest, settings }, replay, files) };
    } catch (error) {
      replay?.release();
      // A writer may have deleted these files, or been in the middle of a line. Only the same failure twice is damage.
      const failure = `${manifest.commit} ${messageOf(error)}`;
      if (failure === failed) throw error;
      failed = failure;
    }
  }
}

/** A reader of a folder. It takes no lock and writes nothing. */
export class ReaderLifecycle implements Lifecycle {
  private readonly refreshes = new SerialQueue();
  private timer: Timer | undefined;
  private failing = false;

  private constructor(
    private readonly directory: Directory,
    readonly opening: Opening,
    private current: Commit,
  ) {}

  static async open(
    path: string,
    opening: Opening,
    waiting: Waiting,
    autoRefresh: number | undefined,
  ): Promise<ReaderLifecycle> {
    const directory = new Directory(path);
    while (!waiting.isOver && !(await readManifest(directory))) await waiting.pause();
    const lifecycle = new ReaderLifecycle(directory, opening, await openNewest(directory, opening));
    if (autoRefresh !== undefined) lifecycle.timer = backgroundTimer(() => lifecycle.refreshNow(), autoRefresh);
    return lifecycle;
  }

  get path(): string {
    return this.directory.path;
  }

  get state(): IndexState {
    return this.current.state;
  }

  get metadata(): unknown {
    return this.current.replay.metadata;
  }

  snapshot(): Snapshot {
    return this.state.snapshot();
  }

  refresh(): Promise<boolean> {
    return this.refreshes.run(async () => {
      const old = this.current;
      this.current = await openNewest(this.directory, this.opening, old);
      if (this.current !== old) closeCommit(old);
      return this.current !== old;
    });
  }

  async finish(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  free(): Promise<void> {
    return this.refreshes.run(() => closeCommit(this.current));
  }

  private async refreshNow(): Promise<void> {
    try {
      await this.refresh();
      this.failing = false;
    } catch (error) {
      if (!this.failing) warn(`An automatic refresh failed, so the last commit stays in use: ${messageOf(error)}`);
      this.failing = true;
    }
    this.timer?.refresh();
  }
}
