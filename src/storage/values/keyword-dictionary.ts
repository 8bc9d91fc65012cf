import { firstFailing, firstFailingNear } from '../../platform/bisection.js';
import type { Steps } from '../../scheduling/pacing.js';
import { ascendingOrder } from '../../scheduling/radix-sort.js';
import { HEAVY_STEP, inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import type { Value } from '../../schema/values.js';
import { type ColumnParts, type Facts, Kind, type Lists } from './column-layout.js';
import type { Dictionary } from './dictionary.js';
import { BLOCK_KEYWORDS, decodeBlock, encodeBlock } from './keyword-blocks.js';
import type { ColumnBytes, StoredList } from './stored-list.js';

/** Of a longer keyword, only this many units at each end go into the fingerprint. */
const HASHED_UNITS = 256;
/** What the decoded blocks of one dictionary may take. */
const CACHE_BYTES = 2 ** 18;
/** What a decoded keyword takes besides its characters. */
const KEYWORD_BYTES = 32;
const CHUNK_BYTES = 65536;

export function fingerprintOf(keyword: string): number {
  const { length } = keyword;
  let hash = length;
  for (let at = 0; at < length; at++) {
    if (at === HASHED_UNITS) at = Math.max(at, length - HASHED_UNITS);
    hash = Math.imul(hash ^ keyword.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >>> 0;
}

function* writeFingerprints(size: number, keywordAt: (ordinal: number) => string): Steps<ColumnParts['lists']> {
  const byOrdinal = new Uint32Array(size);
  yield* inSteps(0, size, HEAVY_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++) byOrdinal[ordinal] = fingerprintOf(keywordAt(ordinal));
  });
  const fingerprintOrdinals = yield* ascendingOrder([byOrdinal]);
  const fingerprints = new Uint32Array(size);
  yield* inSteps(0, size, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) fingerprints[at] = byOrdinal[fingerprintOrdinals[at]];
  });
  return { fingerprints, fingerprintOrdinals };
}

/** The keywords are distinct and ascending. */
export function* writeKeywords(size: number, keywordAt: (ordinal: number) => string): Steps<ColumnParts> {
  const blocks = [];
  let byteLength = 0;
  for (let ordinal = 0, pausedAt = 0; ordinal < size; ) {
    const { count, lengths, text } = encodeBlock(keywordAt, ordinal, size);
    blocks.push({ ordinal, offset: byteLength, lengths: Uint8Array.from(lengths), text });
    ordinal += count;
    byteLength += lengths.length + text.length;
    if (byteLength - pausedAt < CHUNK_BYTES / 4) continue;
    pausedAt = byteLength;
    yield;
  }
  const values = new Uint8Array(byteLength);
  const [blockOrdinals, blockOffsets] = [new Uint32Array(blocks.length), new Uint32Array(blocks.length)];
  for (let block = 0, pausedAt = 0; block < blocks.length; block++) {
    const { ordinal, offset, lengths, text } = blocks[block];
    values.set(lengths, offset);
    values.set(text, offset + lengths.length);
    blockOrdinals[block] = ordinal;
    blockOffsets[block] = offset;
    if (offset - pausedAt < CHUNK_BYTES) continue;
    pausedAt = offset;
    yield;
  }
  return {
    facts: { kind: Kind.keywords, distinct: size },
    lists: { values, blockOrdinals, blockOffsets, ...(yield* writeFingerprints(size, keywordAt)) },
  };
}

interface Block {
  readonly number: number;
  /** The ordinal of its first keyword. */
  readonly first: number;
  readonly keywords: readonly string[];
}

export class KeywordDictionary implements Dictionary {
  readonly size: number;
  private readonly cache = new Map<number, Block>();
  private cachedBytes = 0;
  /** The block that was used last. */
  private current: Block = { number: 0, first: 0, keywords: [] };

  constructor(
    private readonly bytes: ColumnBytes,
    facts: Facts,
    private readonly lists: Lists<StoredList>,
  ) {
    const { values, blockOrdinals, blockOffsets, fingerprints, fingerprintOrdinals } = lists;
    this.size = fingerprints.length;
    const hasBlocks = values.width === 1 && blockOrdinals.length > 0 && blockOrdinals.length === blockOffsets.length;
    if (!hasBlocks || facts.distinct !== this.size || fingerprintOrdinals.length !== this.size)
      throw bytes.unreadable();
  }

  get least(): string {
    return this.at(0);
  }

  get greatest(): string {
    return this.at(this.size - 1);
  }

  at(ordinal: number): string {
    if (!this.isCurrent(ordinal)) {
      this.current = this.block(this.blockOf(ordinal));
      if (!this.isCurrent(ordinal)) throw this.bytes.unreadable();
    }
    return this.current.keywords[ordinal - this.current.first];
  }

  countBelow(value: Value, including: boolean, atLeast = 0): number {
    if (atLeast >= this.size) return this.size;
    const isBelow = (keyword: string): boolean => (including ? keyword <= value : keyword < value);
    const startsBelow = (block: number): boolean => isBelow(this.block(block).keywords[0]);
    const search = atLeast > 0 ? firstFailingNear : firstFailing;
    this.current = this.block(search(this.blockOf(atLeast) + 1, this.lists.blockOrdinals.length, startsBelow) - 1);
    const { first, keywords } = this.current;
    return first + firstFailing(0, keywords.length, (at) => isBelow(keywords[at]));
  }

  readFingerprints(from: number, to: number, byOrdinal: Uint32Array): void {
    const fingerprints = this.lists.fingerprints.range(from, to).slice();
    const ordinals = this.lists.fingerprintOrdinals.range(from, to);
    for (let at = 0; at < ordinals.length; at++) {
      if (ordinals[at] >= this.size) throw this.bytes.unreadable();
      byOrdinal[ordinals[at]] = fingerprints[at];
    }
  }

  private isCurrent(ordinal: number): boolean {
    return ordinal >= this.current.first && ordinal < this.current.first + this.current.keywords.length;
  }

  private blockOf(ordinal: number): number {
    if (this.isCurrent(ordinal)) return this.current.number;
    const { blockOrdinals } = this.lists;
    // Most blocks are full, and then the first guess is right.
    const earliest = Math.floor(ordinal / BLOCK_KEYWORDS);
    return firstFailingNear(earliest + 1, blockOrdinals.length, (block) => blockOrdinals.at(block) <= ordinal) - 1;
  }

  private block(number: number): Block {
    return this.cache.get(number) ?? this.readBlock(number);
  }

  private readBlock(number: number): Block {
    const { values, blockOrdinals, blockOffsets } = this.lists;
    const first = blockOrdinals.at(number);
    const count = blockOrdinals.startOf(number + 1, this.size) - first;
    const encoded = values.range(blockOffsets.at(number), blockOffsets.startOf(number + 1, values.length));
    const keywords = decodeBlock(encoded as Uint8Array, count);
    if (!keywords) throw this.bytes.unreadable();
    const block = { number, first, keywords };
    const byteLength = keywords.reduce((sum, { length }) => sum + 2 * length + KEYWORD_BYTES, 0);
    if (this.cachedBytes + byteLength > CACHE_BYTES) {
      this.cache.clear();
      this.cachedBytes = 0;
    }
    this.cache.set(number, block);
    this.cachedBytes += byteLength;
    return block;
  }
}
