import { Anchor, MIN_FRAGMENT, Reach } from '../../../analysis/constants.js';
import { keysNear, nearTest } from '../../../analysis/near-words.js';
import type { KeyedWord } from '../../../analysis/word-keys.js';
import {
  type Overlap,
  overlapOf,
  reachesInside,
  reachesOnlyItself,
  searchedPrefix,
} from '../../../analysis/word-match.js';
import { hasBit } from '../../bitmap.js';
import type { Bitmap, FieldNumbers } from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import { decoded } from '../segment/postings.js';
import type { SegmentReader } from '../segment/reader.js';
import { WordWalk } from './word-walk.js';

/** For each document, the last count that met it. */
const lastVisit = new Float64Array(SEGMENT_CAPACITY);
let visits = 0;

/** Neighbours in the word list, and their totals. `holders` are those of the first that has any. */
type WordRun = Record<'first' | 'words' | 'documents' | 'occurrences' | 'holders', number>;

/** Looks words up in one segment. Every candidate from the hash table is checked against the word itself. */
export class Lexicon {
  constructor(private readonly segment: SegmentReader) {}

  forEachMatch(query: KeyedWord, reach: number, visit: (ordinal: number, overlap: Overlap) => void): void {
    if (reach & (Reach.beginnings | Reach.misspelt)) {
      const wanted = {
        beginnings: reach === Reach.beginnings,
        completions: (reach & Reach.completions) > 0,
        allowsEdit: (reach & Reach.misspelt) > 0,
      };
      for (const { ordinal, isEqual } of WordWalk.along(this.segment, query.bytes, wanted)) {
        visit(ordinal, {
          shared: 0,
          anchors: Anchor.start | (isEqual ? Anchor.end : 0),
          length: this.segment.wordLength(ordinal),
        });
      }
      return;
    }
    const prefix = query.prefix(searchedPrefix(query.bytes, query.length, reach));
    const check = (ordinal: number, word: string): void => {
      const overlap = overlapOf(query.bytes, word, reach);
      if (overlap) visit(ordinal, overlap);
    };
    this.forEachWithPrefix(prefix, reachesOnlyItself(query.length, reach) ? 1 : Number.POSITIVE_INFINITY, check);
    if (!reachesInside(query.length, reach)) return;
    for (const ordinal of this.segment.wordsUnder(this.rarestFragment(query)).ordinals()) {
      const word = this.segment.word(ordinal);
      if (word.includes(query.bytes) && !word.startsWith(prefix)) check(ordinal, word);
    }
  }

  /** The ordinals of the words near this one. */
  near(query: KeyedWord, nearness: number): number[] {
    const candidates = new Set(keysNear(query, nearness).flatMap((key) => this.segment.wordsUnder(key).ordinals()));
    const isNear = nearTest(query, nearness);
    return [...candidates].filter((ordinal) => isNear(this.segment.word(ordinal)));
  }

  /** The ordinals of the words that start so. */
  completions(prefix: string): number[] {
    const ordinals: number[] = [];
    this.forEachWithPrefix(prefix, Number.POSITIVE_INFINITY, (ordinal) => ordinals.push(ordinal));
    return ordinals;
  }

  /** The other words that start with this one. */
  longerWords(word: string, mask: Bitmap | null, fields: FieldNumbers): WordRun {
    const [start, end] = this.segment.wordsStarting(word);
    const first = start < end && this.segment.word(start) === word ? start + 1 : start;
    const run = { first, words: end - first, documents: 0, occurrences: 0, holders: 0 };
    for (let ordinal = first; ordinal < end; ordinal++) {
      const { documents, occurrences } = this.segment.statisticsOf(ordinal);
      run.documents += documents;
      run.occurrences += occurrences;
      run.holders ||= this.countHolders(ordinal, mask, fields);
    }
    return run;
  }

  countHolders(ordinal: number, mask: Bitmap | null, fields: FieldNumbers): number {
    if (!mask && !fields) return this.segment.statisticsOf(ordinal).documents;
    // A document stands in the list once for each field that has the word.
    const visit = ++visits;
    let count = 0;
    for (const postings = this.segment.wordPostings(ordinal); postings.next(); ) {
      if (fields && !fields.includes(postings.field)) continue;
      for (let at = postings.decode() - 1; at >= 0; at--) {
        if (lastVisit[decoded[at]] !== visit && (!mask || hasBit(mask, decoded[at]))) count++;
        lastVisit[decoded[at]] = visit;
      }
    }
    return count;
  }

  private forEachWithPrefix(prefix: string, most: number, visit: (ordinal: number, word: string) => void): void {
    const { segment } = this;
    const low = segment.firstWordFrom(prefix);
    for (let ordinal = low; ordinal < Math.min(segment.wordCount, low + most); ordinal++) {
      const word = segment.word(ordinal);
      if (!word.startsWith(prefix)) return;
      visit(ordinal, word);
    }
  }

  private rarestFragment(query: KeyedWord): number {
    let rarest = { key: 0, size: Number.POSITIVE_INFINITY };
    for (let start = 0; start + MIN_FRAGMENT <= query.length; start++) {
      const key = query.fragmentKey(start);
      const size = this.segment.wordsUnder(key).cost;
      if (size < rarest.size) rarest = { key, size };
    }
    return rarest.key;
  }
}
