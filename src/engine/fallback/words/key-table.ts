// A hash table from key to words. A key's low bits choose a bucket. The bucket holds a list for each check, which is a
// key's top byte: the check, the list's length in bytes, and the gaps between the ordinals of its words.
import { HASHERS } from '../../../analysis/crc.js';
import { Growing } from '../../../analysis/growing.js';
import type { Profile } from '../../../analysis/profile.js';
import { KeyedWord } from '../../../analysis/word-keys.js';
import { corrupt } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import { KEYS_PER_BUCKET } from '../../format.js';
import { accumulate, MAX_NUMBER_BYTES, NumberReader, writeNumber } from '../segment/numbers.js';
import { packTable } from '../segment/packed-table.js';
import type { Pages } from '../segment/pages.js';
import type { Sections } from '../segment/sections.js';

const [WORDS_PER_STEP, BUCKETS_PER_STEP] = [256, 512];

/**
 * The bits of a key that make its check. While the table is built they share an integer with an ordinal, so a list
 * with over 16 million words has fewer than eight.
 */
function checkBitsFor(wordCount: number): number {
  return -1 << (32 - Math.clz32(wordCount | 0xffffff));
}

/** Writes buckets from their entries, each of which is a check above an ordinal. */
class BucketWriter {
  readonly bytes = new Growing(Uint8Array);
  private readonly ordinals = new Growing(Uint32Array);
  private readonly checks = new Uint8Array(256);
  /** By check, and all zero between buckets. */
  private readonly ends = new Uint32Array(256);

  constructor(
    private readonly entries: Int32Array,
    private readonly checkBits: number,
  ) {}

  /** The entries ascend by ordinal. The lists go in the order in which their checks first come. */
  write(first: number, last: number): void {
    const { entries, checkBits, checks, ends } = this;
    let checkCount = 0;
    for (let at = first; at < last; at++) {
      const check = (entries[at] & checkBits) >>> 24;
      if (ends[check]++ === 0) checks[checkCount++] = check;
    }
    for (let list = 0, start = 0; list < checkCount; list++) {
      const size = ends[checks[list]];
      ends[checks[list]] = start;
      start += size;
    }
    const ordinals = this.ordinals.reserve(last - first);
    for (let at = first; at < last; at++) ordinals[ends[(entries[at] & checkBits) >>> 24]++] = entries[at] & ~checkBits;
    this.bytes.reserve((last - first) * (1 + 2 * MAX_NUMBER_BYTES));
    for (let list = 0, start = 0; list < checkCount; list++) {
      this.writeList(checks[list], start, ends[checks[list]]);
      start = ends[checks[list]];
      ends[checks[list]] = 0;
    }
  }

  private writeList(check: number, first: number, last: number): void {
    const ordinals = this.ordinals.items;
    const { items: bytes, length: start } = this.bytes;
    bytes[start] = check;
    // The length nearly always takes one byte.
    const gaps = start + 2;
    let end = writeNumber(bytes, gaps, ordinals[first]);
    for (let at = first + 1; at < last; at++) {
      if (ordinals[at] !== ordinals[at - 1]) end = writeNumber(bytes, end, ordinals[at] - ordinals[at - 1]);
    }
    const length = end - gaps;
    if (length >= 128) bytes.copyWithin(gaps + Math.floor((31 - Math.clz32(length)) / 7), gaps, end);
    this.bytes.length = writeNumber(bytes, start + 1, length) + length;
  }
}

/** The keys of all the words, and where each word's keys end. */
function* keysOf(profile: Profile, words: readonly string[]): Steps<{ keys: Uint32Array; ends: Uint32Array }> {
  const keys = new Growing(Uint32Array);
  const ends = new Uint32Array(words.length);
  const addKey = (key: number): void => keys.push(key);
  yield* inSteps(0, words.length, WORDS_PER_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++) {
      new KeyedWord(words[ordinal], HASHERS[profile.hash]).forEachKey(addKey);
      ends[ordinal] = keys.length;
    }
  });
  return { keys: keys.view(), ends };
}

export function* writeKeyTable(profile: Profile, words: readonly string[]): Steps<Sections> {
  const { keys, ends } = yield* keysOf(profile, words);
  let buckets = 1;
  while (buckets * KEYS_PER_BUCKET < keys.length) buckets *= 2;
  const next = new Uint32Array(buckets + 1);
  yield* inSteps(0, keys.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) next[(keys[at] & (buckets - 1)) + 1]++;
  });
  accumulate(next);
  const checkBits = checkBitsFor(words.length);
  const entries = new Int32Array(keys.length);
  yield* inSteps(0, words.length, HEAVY_STEP, (from, to) => {
    for (let ordinal = from, at = from === 0 ? 0 : ends[from - 1]; ordinal < to; ordinal++) {
      for (; at < ends[ordinal]; at++) entries[next[keys[at] & (buckets - 1)]++] = (keys[at] & checkBits) | ordinal;
    }
  });
  const writer = new BucketWriter(entries, checkBits);
  const offsets = new Uint32Array(buckets + 1);
  yield* inSteps(0, buckets, BUCKETS_PER_STEP, (from, to) => {
    for (let bucket = from; bucket < to; bucket++) {
      writer.write(bucket === 0 ? 0 : next[bucket - 1], next[bucket]);
      offsets[bucket + 1] = writer.bytes.length;
    }
  });
  return { keyOffsets: packTable(offsets), keyWords: writer.bytes.view() };
}

/** The words under one key, ascending. Now and then another key has the same bucket and check, and adds its words. */
export interface KeyList {
  /** Grows with the number of words, and is known without reading them. */
  readonly cost: number;
  ordinals(): number[];
}

/** Finds a key's list in the bucket between two positions, which must be safe to read. */
export function findKeyList(pages: Pages, start: number, end: number, key: number, wordCount: number): KeyList {
  const wanted = (key & checkBitsFor(wordCount)) >>> 24;
  const numbers = new NumberReader(pages, start, end);
  while (numbers.position < numbers.end) {
    const check = pages.bytes[numbers.position++];
    const length = numbers.readNumber();
    if (length > end - numbers.position) throw corrupt(pages.name, 'a list of words is cut short');
    if (check === wanted) {
      numbers.end = numbers.position + length;
      break;
    }
    numbers.position += length;
  }
  return {
    cost: numbers.end - numbers.position,
    ordinals: () => {
      const gaps = new NumberReader(pages, numbers.position, numbers.end);
      const ordinals: number[] = [];
      for (let ordinal = 0; gaps.position < gaps.end; ordinals.push(ordinal)) ordinal += gaps.readNumber();
      return ordinals;
    },
  };
}
