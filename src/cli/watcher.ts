// Keeps an index up to date with some files. It holds the index's lock only during a run.
import { existsSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FSWatcher } from 'chokidar';
import { invalidOption, messageOf, NumenError } from '../errors.js';
import { isPassedOver } from '../input/file-list.js';
import { type Flags, runIndex } from './index-run.js';
import { printMessage } from './output.js';
import type { Run } from './run-report.js';

/** In milliseconds: how long an editor may take over saving, and how soon to try again where another writer is in the way. */
const [SETTLING, RETRY] = [100, 1000];

const isLocked = (error: unknown): boolean => error instanceof NumenError && error.code === 'INDEX_LOCKED';

export class Watcher {
  readonly stopped: Promise<void>;
  /** Settles once the index has every change that has been noticed, or a run has failed. */
  upToDate: Promise<void> = Promise.resolve();
  private isDue = false;
  /** The files that are gone, which only naming them makes an index of rows forget. */
  private readonly deleted = new Set<string>();
  /** The files that the last run passed over, such as its own log. Their changes start no run. */
  private unread = new Set<string>();

  private constructor(
    private readonly paths: string[],
    private readonly flags: Flags,
    private readonly signal: AbortSignal,
    private readonly report: (run: Run) => void,
    private readonly files: FSWatcher,
  ) {
    this.stopped = new Promise((stop) => (signal.aborted ? stop(undefined) : signal.addEventListener('abort', stop)))
      .then(() => files.close())
      .then(() => this.upToDate);
  }

  /** It fails if the first run does. A later failure is reported, and leaves the index as it was. */
  static async start(paths: string[], flags: Flags, signal: AbortSignal, report: (run: Run) => void): Promise<Watcher> {
    if (paths.includes('-')) throw invalidOption('--watch needs files or folders');
    const { watch } = await import('chokidar');
    const named = paths.map((path) => resolve(path));
    const isIgnored = (path: string): boolean =>
      !named.includes(resolve(path)) &&
      (relative(flags.index, path).split(sep)[0] !== '..' ||
        (isPassedOver(basename(path)) &&
          basename(path) !== '.gitignore' &&
          !named.some((one) => one.startsWith(resolve(path) + sep))));
    const files = watch(paths, {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      ignored: isIgnored,
    });
    const watcher = new Watcher(paths, flags, signal, report, files);
    files.on('error', (error) => printMessage(`Some changes may go unnoticed: ${messageOf(error)}`));
    // Watching starts first, so that no change can fall between the run and it.
    await new Promise<void>((ready) => files.once('ready', ready));
    const first = watcher.runFirst();
    watcher.upToDate = first.catch(() => undefined);
    files.on('all', (event, path) => watcher.note(event, path));
    await first.catch(async (error) => {
      watcher.isDue = true;
      await files.close();
      throw error;
    });
    return watcher;
  }

  /** Another watcher may be in the middle of a run. */
  private async runFirst(): Promise<void> {
    const { paths, flags, signal } = this;
    for (let tries = 0; ; tries++) {
      try {
        return this.finish(await runIndex(paths, { ...flags, mayBeEmpty: true }, signal));
      } catch (error) {
        if (!isLocked(error)) throw error;
        if (tries === 0) printMessage(`Waiting for another writer to leave ${flags.index}`);
        await sleep(RETRY, undefined, { signal });
      }
    }
  }

  private finish(run: Run): void {
    const { otherTypes, excluded, ignored, linkTargets } = run.list;
    this.unread = new Set([...otherTypes, ...excluded, ...ignored].map((path) => resolve(path)));
    if (!this.signal.aborted) this.files.add(linkTargets);
    this.report(run);
  }

  private note(event: string, path: string): void {
    if (this.unread.has(resolve(path))) return;
    if (event === 'unlink') this.deleted.add(path);
    if (this.isDue) return;
    this.isDue = true;
    this.upToDate = this.upToDate.then(() => sleep(SETTLING)).then(() => this.run());
  }

  private async run(): Promise<void> {
    const { paths, flags, signal, deleted } = this;
    this.isDue = false;
    if (signal.aborted) return;
    const gone = [...deleted].filter((path) => !existsSync(path));
    try {
      const run = await runIndex([...paths, ...gone], { ...flags, isWatching: true, mayBeEmpty: true }, signal);
      this.finish(run);
      if (gone.length > 0 && !run.passages && !flags.replace && run.result.removed === 0)
        printMessage(
          `${gone[0]} is gone, but rows with ids of their own stay. To remove them too, watch with --replace`,
        );
      for (const path of gone) deleted.delete(path);
    } catch (error) {
      if (isLocked(error)) setTimeout(() => this.note('retry', ''), RETRY).unref();
      else if (!signal.aborted) printMessage(messageOf(error));
    }
  }
}
