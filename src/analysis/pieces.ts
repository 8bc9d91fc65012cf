import type { ProfileName } from '../engine/engine.js';
import { Kind, Trait } from '../engine/format.js';
import { unicode } from './unicode.js';

/**
 * Marks the ASCII characters that always separate words. What lies between two of them is a piece, and its words
 * depend on nothing outside it, so each distinct piece is analysed once.
 */
export function pieceSeparators(profile: ProfileName): Uint8Array {
  const separates = (traits: number): boolean =>
    profile === 'paper' ? (traits & Trait.space) !== 0 : (traits & Trait.kind) === Kind.separator;
  return Uint8Array.from(unicode().traits.subarray(0, 128), (traits) => Number(separates(traits)));
}
