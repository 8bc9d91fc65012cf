import { NEWEST_ANALYSER } from '../../analysis/analyser.js';
import type { Profile } from '../../analysis/profile.js';
import { ENGINE_CHOICES, type EngineChoice } from '../../engine/choice.js';
import { invalidOption } from '../../errors.js';
import type { Settings } from '../../schema/settings.js';
import { isRecord } from '../../schema/values.js';
import { checkChoice, checkInteger, wrongOption } from './checks.js';

export const ENCODER_OPTIONS = ['profile', 'dimension', 'hash', 'ngrams', 'engine'];
export const ALL_BITS = 2 ** 32;
export const DEFAULT_DIMENSION = 32768;

export const PROFILES: Record<Profile['name'], Profile> = {
  text: { name: 'text', analyser: NEWEST_ANALYSER, hash: 'crc32c', dimension: ALL_BITS, ngrams: [[4, 1]] },
  paper: {
    name: 'paper',
    hash: 'crc32',
    dimension: DEFAULT_DIMENSION,
    ngrams: [
      [3, 1],
      [4, 5],
      [5, 10],
    ],
  },
};

function checkNgrams(value: unknown): Profile['ngrams'] {
  if (!isRecord(value) || Object.keys(value).length === 0) {
    throw wrongOption('ngrams', 'an object that maps at least one length to its weight', value);
  }
  return Object.entries(value).map(([length, weight]) => [
    checkInteger(/^[1-9]\d*$/.test(length) ? Number(length) : length, 'A length in ngrams', 1, 16),
    checkInteger(weight, `ngrams[${length}]`, 1, 255),
  ]);
}

/** The profile that the options ask for. What they leave open comes from `existing`, unless they name another. */
export function checkProfile(
  { profile, dimension, hash, ngrams }: Record<string, unknown>,
  existing = PROFILES.text,
): Profile {
  const name = profile === undefined ? existing.name : checkChoice(profile, 'profile', ['text', 'paper'] as const);
  const base = name === existing.name ? existing : PROFILES[name];
  return {
    name,
    ...(base.analyser !== undefined && { analyser: base.analyser }),
    hash: hash === undefined ? base.hash : checkChoice(hash, 'hash', ['crc32', 'crc32c'] as const),
    // No hash reaches 2 ** 32, so any larger modulus folds as that one does.
    dimension: dimension === undefined ? base.dimension : Math.min(checkInteger(dimension, 'dimension', 1), ALL_BITS),
    ngrams: ngrams === undefined ? base.ngrams : checkNgrams(ngrams),
  };
}

/** An index of vectors alone splits no text, so it names no analyser. */
export function withoutUnusedAnalyser(settings: Settings): Settings {
  if (!settings.vectors || settings.vectors.embedder) return settings;
  const { analyser: _unused, ...profile } = settings.profile;
  return { ...settings, profile };
}

export function requireWords({ profile }: Settings, feature: string): void {
  if (profile.name === 'paper')
    throw invalidOption(`${feature} needs the profile 'text': under 'paper' an index has no words`);
}

export function checkEngine({ engine = 'auto' }: Record<string, unknown>): EngineChoice {
  return checkChoice(engine, 'engine', ENGINE_CHOICES);
}
