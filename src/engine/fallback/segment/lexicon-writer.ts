import { HASHERS } from '../../../analysis/crc.js';
import { Growing } from '../../../analysis/growing.js';
import type { Profile } from '../../../analysis/profile.js';
import { checkBitsFor, KeyedWord } from '../../../analysis/word-keys.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { Sections } from './sections.js';

const KEYS_PER_BUCKET = 8;

/** A hash table from key to words. */
export function* writeLexicon(profile: Profile, words: readonly string[]): Steps<Sections> {
  const keys = new Growing(Uint32Array);
  const keyEnds = new Uint32Array(words.length);
  const addKey = (key: number): void => keys.push(key);
  for (let ordinal = 0; ordinal < words.length; ordinal++) {
    new KeyedWord(words[ordinal], HASHERS[profile.hash]).forEachKey(addKey);
    keyEnds[ordinal] = keys.length;
    if (ordinal % 256 === 0) yield;
  }
  let buckets = 1;
  while (buckets * KEYS_PER_BUCKET < keys.length) buckets *= 2;
  const keyOffsets = new Uint32Array(buckets + 1);
  for (let at = 0; at < keys.length; at++) keyOffsets[(keys.items[at] & (buckets - 1)) + 1]++;
  for (let bucket = 0; bucket < buckets; bucket++) keyOffsets[bucket + 1] += keyOffsets[bucket];
  const checkBits = checkBitsFor(words.length);
  const next = keyOffsets.slice();
  const keyWords = new Uint32Array(keys.length);
  for (let ordinal = 0, at = 0; ordinal < words.length; ordinal++) {
    for (; at < keyEnds[ordinal]; at++)
      keyWords[next[keys.items[at] & (buckets - 1)]++] = (keys.items[at] & checkBits) | ordinal;
    if (ordinal % 4096 === 0) yield;
  }
  return { keyOffsets, keyWords };
}
