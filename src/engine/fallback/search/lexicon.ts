import { countBits, emptyBitmap, intersect, setBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import { MAX_SPELLING_LENGTH, MIN_FRAGMENT, Nearness, ONLY_EXTRA, Reach, Section } from '../../format.js';
import { fromByteString } from '../analysis/crc.js';
import { respell, skeleton, withinEdits } from '../analysis/spelling.js';
import { pointsOf } from '../analysis/unicode.js';
import { decoded } from '../segment/column.js';
import type { SegmentReader } from '../segment/reader.js';
import { checkBitsFor, type KeyedWord } from '../segment/word-keys.js';
import { type Overlap, overlapOf, reachesInside, shortestPrefix } from './word-match.js';

/** Looks words up in one segment. Every candidate from the hash table is checked against the word itself. */
export class Lexicon {
  constructor(private readonly segment: SegmentReader) {}

  forEachMatch(query: KeyedWord, reach: number, visit: (ordinal: number, overlap: Overlap) => void): void {
    const prefix = query.prefix(shortestPrefix(query.length, reach));
    const check = (ordinal: number, word: string): void => {
      const overlap = overlapOf(query.bytes, word, reach);
      if (overlap) visit(ordinal, overlap);
    };
    const wordAlone = reach === Reach.exact || (query.length < 3 && reach !== Reach.prefix);
    this.forEachWithPrefix(prefix, wordAlone ? 1 : Number.POSITIVE_INFINITY, check);
    if (!reachesInside(query.length, reach)) return;
    for (const ordinal of this.wordsUnder(this.rarestFragment(query))) {
      const word = this.segment.word(ordinal);
      if (word.includes(query.bytes) && !word.startsWith(prefix)) check(ordinal, word);
    }
  }

  /** The ordinals of the words near this one. */
  near(query: KeyedWord, nearness: number): number[] {
    if (nearness === Nearness.completion) {
      const ordinals: number[] = [];
      this.forEachWithPrefix(query.bytes, Number.POSITIVE_INFINITY, (ordinal) => ordinals.push(ordinal));
      return ordinals.filter((ordinal) => (this.segment.integer(Section.wordTokens, ordinal) & ONLY_EXTRA) === 0);
    }
    if (!query.isSpelt) return [];
    return nearness === Nearness.sound ? this.soundingLike(query) : this.editsAway(query, nearness);
  }

  countDocuments(ordinal: number, mask: Bitmap | null): number {
    if (!mask) return this.segment.column(ordinal).readNumber();
    const holders = emptyBitmap(this.segment.documentCount);
    for (const column = this.segment.wordColumn(ordinal); column.next(); ) {
      for (let i = column.decode() - 1; i >= 0; i--) setBit(holders, decoded[i]);
    }
    return countBits(intersect(holders, mask));
  }

  private forEachWithPrefix(prefix: string, most: number, visit: (ordinal: number, word: string) => void): void {
    const { segment } = this;
    let low = 0;
    for (let high = segment.wordCount; low < high; ) {
      const middle = (low + high) >>> 1;
      if (segment.word(middle) < prefix) low = middle + 1;
      else high = middle;
    }
    for (let ordinal = low; ordinal < Math.min(segment.wordCount, low + most); ordinal++) {
      const word = segment.word(ordinal);
      if (!word.startsWith(prefix)) return;
      visit(ordinal, word);
    }
  }

  private bucketOf(key: number): Uint32Array {
    const { segment } = this;
    const bucket = key & (segment.countOf(Section.keyOffsets) - 2);
    const start = segment.integer(Section.keyOffsets, bucket);
    return segment.integersOf(Section.keyWords, start, segment.integer(Section.keyOffsets, bucket + 1));
  }

  /** In ascending order, and each once. */
  private wordsUnder(key: number): number[] {
    const checkBits = checkBitsFor(this.segment.wordCount);
    const ordinals: number[] = [];
    for (const entry of this.bucketOf(key)) {
      if (((entry ^ key) & checkBits) === 0 && ordinals.at(-1) !== (entry & ~checkBits))
        ordinals.push(entry & ~checkBits);
    }
    return ordinals;
  }

  private rarestFragment(query: KeyedWord): number {
    let rarest = { key: 0, size: Number.POSITIVE_INFINITY };
    for (let start = 0; start + MIN_FRAGMENT <= query.length; start++) {
      const key = query.fragmentKey(start);
      const size = this.bucketOf(key).length;
      if (size < rarest.size) rarest = { key, size };
    }
    return rarest.key;
  }

  private editsAway(query: KeyedWord, edits: number): number[] {
    const candidates = new Set<number>();
    for (let length = Math.max(3 * edits, query.length - edits); length <= query.length + edits; length++) {
      for (let part = 0; part <= edits; part++) {
        // The first part cannot move, and the last moves with the end of the word.
        const least = part === 0 ? 0 : part === edits ? query.length - length : -1;
        const most = part === 0 || part === edits ? least : 1;
        for (let shift = least; shift <= most; shift++) {
          const key = query.partKey(length, edits, part, shift);
          if (key !== undefined) for (const ordinal of this.wordsUnder(key)) candidates.add(ordinal);
        }
      }
    }
    const points = pointsOf(fromByteString(query.bytes));
    return [...candidates].filter((ordinal) => {
      const word = this.segment.word(ordinal);
      const other = pointsOf(fromByteString(word));
      const isFiled = other.length >= 3 * edits && other.length <= MAX_SPELLING_LENGTH;
      return isFiled && withinEdits(points, other, edits) && query.another(word).isSpelt;
    });
  }

  private soundingLike(query: KeyedWord): number[] {
    const key = query.soundKey();
    if (key === undefined) return [];
    const sounds = respell(query.bytes);
    return this.wordsUnder(key).filter((ordinal) => {
      const word = this.segment.word(ordinal);
      const other = word.length >= 3 && word.length <= MAX_SPELLING_LENGTH ? respell(word) : '';
      return skeleton(other) === skeleton(sounds) && withinEdits(pointsOf(sounds), pointsOf(other), 2);
    });
  }
}
