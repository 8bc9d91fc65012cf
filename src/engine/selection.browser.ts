// Outside Node there is one engine. See selection.ts.
import type { Profile } from '../analysis/profile.js';
import { NumenError } from '../errors.js';
import type { EngineOptions } from './choice.js';
import type { Engine, EngineInfo } from './engine.js';
import { FallbackEngine } from './fallback/engine.js';
import type { VectorSpace } from './vectors.js';

const REASON = 'This is the build for browsers and edge runtimes, which has no native addon';

export const engineInfo = (): EngineInfo => ({
  engine: 'fallback',
  kernel: 'scalar',
  kernels: ['scalar'],
  reason: REASON,
});

export function createEngine({ choice }: EngineOptions, profile: Profile, space?: VectorSpace): Engine {
  if (choice === 'native') throw new NumenError('ENGINE_UNAVAILABLE', `The native engine was required. ${REASON}`);
  return new FallbackEngine(engineInfo(), profile, space);
}
