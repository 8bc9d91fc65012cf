import type { Profile } from '../analysis/profile.js';
import { NumenError } from '../errors.js';
import { environmentVariable } from '../platform/process.js';
import { ENGINE_CHOICES, type EngineChoice, type EngineOptions } from './choice.js';
import type { Engine, EngineInfo } from './engine.js';
import { FallbackEngine } from './fallback/engine.js';
import { type Addon, loadAddon } from './native/addon.js';
import { NativeEngine } from './native/engine.js';
import type { VectorSpace } from './vectors.js';

interface Selection {
  readonly info: EngineInfo;
  readonly addon?: Addon;
}

function fallback(reason: string): Selection {
  return { info: { engine: 'fallback', kernel: 'scalar', kernels: ['scalar'], reason } };
}

/** The option outranks NUMEN_ENGINE. A forced choice that cannot be followed is reported, never silently replaced. */
function select(choice: EngineChoice): Selection {
  const forced = (choice === 'auto' && environmentVariable('NUMEN_ENGINE')) || choice;
  if (choice === 'fallback') return fallback("The option engine: 'fallback' chose it");
  if (forced === 'fallback') return fallback('NUMEN_ENGINE=fallback chose it');
  const loaded = loadAddon();
  if (!loaded.addon) return fallback(loaded.reason);
  const { addon, kernels } = loaded;
  const wanted = environmentVariable('NUMEN_KERNEL') ?? kernels[0];
  const info: EngineInfo = {
    engine: 'native',
    kernel: kernels.includes(wanted) ? wanted : kernels[0],
    kernels: [...kernels],
  };
  if (info.kernel !== wanted) info.reason = `NUMEN_KERNEL=${wanted} is ignored: this CPU runs ${kernels.join(', ')}`;
  if (forced !== 'auto' && forced !== 'native') {
    info.reason = `NUMEN_ENGINE=${forced} is ignored: it must be one of ${ENGINE_CHOICES.join(', ')}`;
  }
  return { info, addon };
}

/** Tells which engine a new index would use, and why if it is the fallback. Never throws. */
export function engineInfo(): EngineInfo {
  return select('auto').info;
}

export function createEngine({ choice, threads }: EngineOptions, profile: Profile, space?: VectorSpace): Engine {
  const { info, addon } = select(choice);
  if (addon) return new NativeEngine(addon, info, profile, space, threads);
  if (choice === 'native' || (choice === 'auto' && environmentVariable('NUMEN_ENGINE') === 'native')) {
    throw new NumenError('ENGINE_UNAVAILABLE', `The native engine was required. ${info.reason}`);
  }
  return new FallbackEngine(info, profile, space);
}
