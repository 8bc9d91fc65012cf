// The first eight bytes of every so many words, each as one 64-bit integer that orders as the bytes do.
import { WORDS_PER_SAMPLE } from '../../format.js';

/** Four bytes of a byte string, highest first, and zero past its end. */
export function halfOf(word: string, start: number): number {
  let half = 0;
  for (let at = start; at < start + 4; at++) half = (half << 8) | (at < word.length ? word.charCodeAt(at) : 0);
  return half >>> 0;
}

export function writeWordSamples(words: readonly string[]): Uint32Array {
  const samples = new Uint32Array(Math.ceil(words.length / WORDS_PER_SAMPLE) * 2);
  for (let at = 0; at * 2 < samples.length; at++) {
    samples[at * 2] = halfOf(words[at * WORDS_PER_SAMPLE], 4);
    samples[at * 2 + 1] = halfOf(words[at * WORDS_PER_SAMPLE], 0);
  }
  return samples;
}

/** The least and the greatest ordinal that the first word from `text` on can have. */
export function narrowBySamples(samples: Uint32Array, text: string, wordCount: number): [low: number, high: number] {
  const upper = halfOf(text, 0);
  const lower = halfOf(text, 4);
  const compare = (at: number): number => samples[at * 2 + 1] - upper || samples[at * 2] - lower;
  const count = samples.length >>> 1;
  let before = 0;
  for (let left = count; left > 1; left -= left >>> 1) if (compare(before + (left >>> 1)) < 0) before += left >>> 1;
  let after = before;
  while (after < count && compare(after) <= 0) after++;
  return [before * WORDS_PER_SAMPLE, after < count ? after * WORDS_PER_SAMPLE : wordCount];
}
