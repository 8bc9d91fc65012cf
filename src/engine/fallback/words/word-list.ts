import { corrupt } from '../../../errors.js';
import { countWordBits } from '../../bitmap.js';
import { PLACEMENT_WORDS, Section } from '../../format.js';
import type { PackedTable } from '../segment/packed-table.js';
import type { WordStatistics } from '../segment/postings.js';
import type { SegmentReader } from '../segment/reader.js';
import type { SortedWords } from '../segment/sorted-words.js';
import { findKeyList, type KeyList } from './key-table.js';

/** A placement is a segment, its ordinal for the first of some neighbouring words that it has, and a bit for each of those. */
export const PLACEMENT_SIZE = 3;

/** Takes the position of a segment and a word's ordinal there. It returns true to hear of no more. */
export type PlaceVisitor = (position: number, ordinal: number) => boolean | undefined;

/** The words of several segments, as one searcher sees them. */
export class WordList {
  readonly words: SortedWords;
  private readonly keyOffsets: PackedTable;
  private readonly documentSums: PackedTable;
  private readonly repeatSums: PackedTable;
  private readonly placementOffsets: PackedTable;
  /** Whether every segment that it was made from is there. */
  private readonly isWhole: boolean;

  constructor(
    private readonly reader: SegmentReader,
    private readonly positions: readonly number[],
    private readonly segments: readonly SegmentReader[],
  ) {
    this.words = positions.length === 1 ? segments[positions[0]].words : reader.words;
    this.keyOffsets = reader.tableOf(Section.keyOffsets);
    this.documentSums = reader.tableOf(Section.documentSums);
    this.repeatSums = reader.tableOf(Section.repeatSums);
    this.placementOffsets = reader.tableOf(Section.placementOffsets);
    this.isWhole = !positions.includes(-1);
    if (this.documentSums.size !== this.words.size + 1)
      throw corrupt(reader.pages.name, 'it is not the word list of its segments');
  }

  wordsUnder(key: number): KeyList {
    const bucket = key & (this.keyOffsets.size - 2);
    const start = this.keyOffsets.at(bucket);
    const end = this.keyOffsets.at(bucket + 1);
    const offset = this.reader.load(Section.keyWords, start, end);
    return findKeyList(this.reader.pages, offset, offset + end - start, key, this.words.size);
  }

  /** How many segments `statisticsOf` may have to ask about each word. */
  get placesPerWord(): number {
    return this.isWhole ? 0 : this.positions.length;
  }

  /** The sums over a range of words. */
  statisticsOf(first: number, end: number): WordStatistics {
    if (this.isWhole) {
      const documents = (this.documentSums.at(end) - this.documentSums.at(first)) >>> 0;
      return { documents, occurrences: documents + ((this.repeatSums.at(end) - this.repeatSums.at(first)) >>> 0) };
    }
    // The stored sums count segments that are gone, whose documents another list may count again.
    const sums = { documents: 0, occurrences: 0 };
    const add: PlaceVisitor = (position, there) => {
      const { documents, occurrences } = this.segments[position].statisticsOf(there);
      sums.documents += documents;
      sums.occurrences += occurrences;
    };
    for (let ordinal = first; ordinal < end; ordinal++) this.anyPlace(ordinal, add);
    return sums;
  }

  /** Visits each segment that has a word. */
  anyPlace(ordinal: number, visit: PlaceVisitor): boolean {
    const { reader, positions, placementOffsets } = this;
    const block = Math.floor(ordinal / PLACEMENT_WORDS);
    const bit = 1 << (ordinal % PLACEMENT_WORDS);
    const start = placementOffsets.at(block) * PLACEMENT_SIZE;
    const end = placementOffsets.at(block + 1) * PLACEMENT_SIZE;
    const first = reader.load(Section.placements, start * 4, end * 4) >>> 2;
    const { integers } = reader;
    for (let at = first; at < first + end - start; at += PLACEMENT_SIZE) {
      const position = integers[at + 2] & bit ? (positions[integers[at]] ?? -1) : -1;
      if (position >= 0 && visit(position, integers[at + 1] + countWordBits(integers[at + 2] & ~-bit))) return true;
    }
    return false;
  }
}
