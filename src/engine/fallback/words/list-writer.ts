import { Growing } from '../../../analysis/growing.js';
import type { Profile } from '../../../analysis/profile.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import { PLACEMENT_WORDS } from '../../format.js';
import { packTable } from '../segment/packed-table.js';
import { Pages } from '../segment/pages.js';
import { SegmentReader } from '../segment/reader.js';
import { writeSections } from '../segment/sections.js';
import { writeSortedWords } from '../segment/sorted-words.js';
import { writeKeyTable } from './key-table.js';
import { PLACEMENT_SIZE } from './word-list.js';

/** The next word of one segment. */
interface WordCursor {
  word: string;
  readonly segment: number;
  ordinal: number;
}

const isBefore = (a: WordCursor, b: WordCursor): boolean =>
  a.word === b.word ? a.segment < b.segment : a.word < b.word;

/** Puts a cursor in place of the least of a heap. */
function replaceLeast(heap: WordCursor[], cursor: WordCursor): void {
  let slot = 0;
  for (let child = 1; child < heap.length; child = slot * 2 + 1) {
    if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
    if (!isBefore(heap[child], cursor)) break;
    heap[slot] = heap[child];
    slot = child;
  }
  heap[slot] = cursor;
}

/** Takes the words of all the segments in order, repeats included. */
class ListWriter {
  readonly words: string[] = [];
  readonly documentSums = new Growing(Uint32Array);
  readonly repeatSums = new Growing(Uint32Array);
  readonly placementOffsets = new Growing(Uint32Array);
  readonly placements = new Growing(Uint32Array);
  /** By segment, where its last placement ends. */
  private readonly openPlacements: Uint32Array;
  private blockStart = 0;

  constructor(private readonly segments: readonly SegmentReader[]) {
    this.openPlacements = new Uint32Array(segments.length);
    this.documentSums.push(0);
    this.repeatSums.push(0);
  }

  add({ word, segment, ordinal }: WordCursor): void {
    const { words, placements, openPlacements } = this;
    if (words.length === 0 || word !== words[words.length - 1]) this.startWord(word);
    const { documents, occurrences } = this.segments[segment].statisticsOf(ordinal);
    this.documentSums.items[words.length] += documents;
    this.repeatSums.items[words.length] += occurrences - documents;
    if (openPlacements[segment] <= this.blockStart) {
      placements.append([segment, ordinal, 0]);
      openPlacements[segment] = placements.length;
    }
    placements.items[openPlacements[segment] - 1] |= 1 << ((words.length - 1) % PLACEMENT_WORDS);
  }

  endBlock(): void {
    this.blockStart = this.placements.length;
    this.placementOffsets.push(this.blockStart / PLACEMENT_SIZE);
  }

  private startWord(word: string): void {
    const { length } = this.words;
    if (length % PLACEMENT_WORDS === 0) this.endBlock();
    this.words.push(word);
    this.documentSums.push(this.documentSums.items[length]);
    this.repeatSums.push(this.repeatSums.items[length]);
  }
}

/** The word list of some segments: each of their words once, with its counts, its keys, and where it lies in each. */
export function* writeWordList(profile: Profile, segments: readonly SegmentReader[]): Steps<SegmentReader> {
  const heap = segments
    .flatMap(({ words }, segment) => (words.size > 0 ? { word: words.at(0), segment, ordinal: 0 } : []))
    .sort((a, b) => (isBefore(a, b) ? -1 : 1));
  const writer = new ListWriter(segments);
  const total = segments.reduce((sum, { wordCount }) => sum + wordCount, 0);
  yield* inSteps(0, total, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const least = heap[0];
      writer.add(least);
      const { words } = segments[least.segment];
      const goesOn = ++least.ordinal < words.size;
      if (goesOn) least.word = words.at(least.ordinal);
      const next = goesOn ? least : (heap.pop() as WordCursor);
      if (heap.length > 0) replaceLeast(heap, next);
    }
  });
  writer.endBlock();
  // The list of one segment reads the words there.
  const words = segments.length > 1 ? writer.words : [];
  const bytes = yield* writeSections(
    { documentCount: 0, totalLength: 0, wordCount: words.length },
    {
      ...(yield* writeSortedWords(words)),
      ...(yield* writeKeyTable(profile, writer.words)),
      documentSums: packTable(writer.documentSums.view()),
      repeatSums: packTable(writer.repeatSums.view()),
      placementOffsets: packTable(writer.placementOffsets.view()),
      placements: writer.placements.view(),
    },
  );
  return new SegmentReader(Pages.inMemory(bytes));
}
