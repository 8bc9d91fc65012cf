// Chooses where an index lives, from a caller's options.
import { createEngine } from '../../engine/selection.js';
import { invalidOption } from '../../errors.js';
import { Writer } from '../../indexing/writer.js';
import { firstFields, type Settings } from '../../schema/settings.js';
import { IndexState } from '../../storage/index-state.js';
import { checkFlag, checkInteger } from '../options/checks.js';
import { checkThreads } from '../options/index-settings.js';
import { checkEngine, withoutUnusedAnalyser } from '../options/profile.js';
import { checkPath } from '../options/write-arguments.js';
import { type Lifecycle, MemoryLifecycle, type Opening } from './lifecycle.js';
import { ReaderLifecycle } from './reader-lifecycle.js';
import { WriterLifecycle } from './writer-lifecycle.js';

type Options = Record<string, unknown>;

export const FOLDER_OPTIONS = ['readOnly', 'lockTimeout', 'autoCommit', 'autoRefresh'];
/** The longest delay that a timer takes. */
const MAX_DELAY = 2 ** 31 - 1;

export function openingOf(options: Options, check: (options: Options, existing?: Settings) => Settings): Opening {
  return {
    settingsFor: (existing) => withoutUnusedAnalyser(check(options, existing)),
    engine: { choice: checkEngine(options), threads: checkThreads(options) },
  };
}

export function createInMemory(opening: Opening): Lifecycle {
  const settings = opening.settingsFor();
  const state = new IndexState(
    createEngine(opening.engine, settings.profile, settings.vectors),
    settings,
    firstFields(settings),
  );
  return new MemoryLifecycle(new Writer(state), opening);
}

export function openInFolder(givenPath: unknown, options: Options, opening: Opening): Promise<Lifecycle> {
  const path = checkPath(givenPath);
  const [lockTimeout = 0, autoCommit, autoRefresh] = ['lockTimeout', 'autoCommit', 'autoRefresh'].map((name) =>
    options[name] === undefined ? undefined : checkInteger(options[name], name, 0, MAX_DELAY),
  );
  const readOnly = checkFlag(options.readOnly, 'readOnly');
  if (readOnly && autoCommit !== undefined) throw invalidOption('autoCommit is for a writer, and readOnly is set');
  if (!readOnly && autoRefresh !== undefined) throw invalidOption('autoRefresh is for a reader: set readOnly too');
  return readOnly
    ? ReaderLifecycle.open(path, opening, autoRefresh)
    : WriterLifecycle.open(path, opening, lockTimeout, autoCommit);
}
