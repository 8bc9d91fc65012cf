import type { Masks } from '../../engine.js';
import type { FieldNumbers } from '../../query.js';
import type { WordStatistics } from '../segment/postings.js';
import type { SegmentReader } from '../segment/reader.js';
import { countHolders } from './holders.js';
import type { ReachedWord } from './lexicon.js';
import type { PlaceVisitor, WordList } from './word-list.js';

/** One word, as each list that has it gave it, with the first list's first. */
export type SameWord = readonly ReachedWord[];

/** Brings the finds of each word together. They must come in the order of the lists. */
export function byWord(reached: readonly ReachedWord[], mayRepeat: boolean): SameWord[] {
  if (!mayRepeat) return reached.map((word) => [word]);
  const words = new Map<string, ReachedWord[]>();
  for (const word of reached) {
    const same = words.get(word.text);
    if (!same) words.set(word.text, [word]);
    else if (same[same.length - 1].list !== word.list) same.push(word);
  }
  return [...words.values()];
}

/** The words of all a searcher's segments, which lie in a few word lists. */
export class Vocabulary {
  private readonly firstIds = [0];

  constructor(
    readonly segments: readonly SegmentReader[],
    readonly lists: readonly WordList[],
  ) {
    for (const [at, { words }] of lists.entries()) this.firstIds.push(this.firstIds[at] + words.size);
  }

  /** A word's id counts through the lists up to the first that has it. The lowest bit says that a later one has it too. */
  idOf(word: SameWord): number {
    return (this.firstIds[word[0].list] + word[0].ordinal) * 2 + (word.length > 1 ? 1 : 0);
  }

  textOf(id: number): string {
    const list = this.listOf(id);
    return this.lists[list].words.at((id >>> 1) - this.firstIds[list]);
  }

  forEachPlace(id: number, visit: PlaceVisitor): void {
    const first = this.listOf(id);
    this.lists[first].anyPlace((id >>> 1) - this.firstIds[first], visit);
    for (let later = first + 1; id % 2 === 1 && later < this.lists.length; later++) {
      const there = this.lists[later].words.find(this.textOf(id));
      if (there >= 0) this.lists[later].anyPlace(there, visit);
    }
  }

  anyPlace(word: SameWord, visit: PlaceVisitor): boolean {
    return word.some(({ list, ordinal }) => this.lists[list].anyPlace(ordinal, visit));
  }

  statisticsOf(word: SameWord): WordStatistics {
    const sums = { documents: 0, occurrences: 0 };
    for (const { list, ordinal } of word) {
      const { documents, occurrences } = this.lists[list].statisticsOf(ordinal, ordinal + 1);
      sums.documents += documents;
      sums.occurrences += occurrences;
    }
    return sums;
  }

  countHolders(word: SameWord, masks: Masks, fields: FieldNumbers): number {
    let count = 0;
    this.anyPlace(word, (position, ordinal) => {
      count += countHolders(this.segments[position], ordinal, masks[position], fields);
      return false;
    });
    return count;
  }

  private listOf(id: number): number {
    let list = 0;
    while (this.firstIds[list + 1] <= id >>> 1) list++;
    return list;
  }
}
