// Chooses where an index lives, from a caller's options.
import { createEngine } from '../../engine/selection.js';
import { Writer } from '../../indexing/writer.js';
import { firstFields, type Settings } from '../../schema/settings.js';
import { readExport, splitExport } from '../../storage/exported.js';
import { IndexState } from '../../storage/index-state.js';
import { checkAgreement, checkThreads } from '../options/index-settings.js';
import { checkEngine, withoutUnusedAnalyser } from '../options/profile.js';
import { type Lifecycle, MemoryLifecycle, type Opening } from './lifecycle.js';

type Options = Record<string, unknown>;

export const FOLDER_OPTIONS = ['readOnly', 'lockTimeout', 'signal', 'autoCommit', 'autoRefresh'];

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

export async function importInMemory(bytes: Uint8Array, opening: (existing: Settings) => Opening): Promise<Lifecycle> {
  const { manifest, body } = splitExport(bytes);
  const opened = opening(manifest.settings);
  const settings = checkAgreement(opened.settingsFor, manifest.settings, 'the exported index');
  const engine = createEngine(opened.engine, settings.profile, settings.vectors);
  const state = await readExport(engine, { ...manifest, settings }, body);
  return new MemoryLifecycle(new Writer(state, manifest.metadata), opened);
}
