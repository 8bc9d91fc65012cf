// The name list tells which documents to read. Where it is crowded, a name's first word is found among the segment's
// words, and the postings tell which documents have a name that starts with that word.

import { countPoints } from '../../../analysis/word-match.js';
import { toByteString } from '../../../platform/bytes.js';
import type { Bitmap } from '../../engine.js';
import { MOST_LISTED_NAMES, Section } from '../../format.js';
import { decoded, type Postings } from '../segment/postings.js';
import { WordWalk } from '../words/word-walk.js';
import { holdersOfNext } from './following-words.js';
import type { SoughtName } from './listed-names.js';
import { SHORT_FIELD } from './name-scorer.js';
import { isUnder, MARGIN, type SegmentScope } from './scope.js';

/** The most that a name of at least this many code points can earn in a field of weight 1. */
function mostWorth({ key, typed }: SoughtName, length: number): number {
  const covered = typed.text.length + Number(key.allowsEdit);
  const part = Math.max(key.start, key.unfinished) * Math.max(key.respacedShare, 1);
  if (length > covered) return part * (1 + (key.coverageShare * covered) / length) * MARGIN;
  return Math.max(part, key.whole, key.respacedWhole) * (1 + key.coverageShare) * MARGIN;
}

export class NameFinder {
  /** The documents under the mask that may have a matching name, each with the most that it can score. */
  readonly bounds = new Map<number, number>();

  /** It leaves out any that cannot score `least`, and with `onlyListed` those that the name list leaves out. */
  constructor(
    private readonly scope: SegmentScope,
    private readonly mask: Bitmap | null,
    names: readonly SoughtName[],
    private readonly least = 0,
    onlyListed = false,
  ) {
    for (const name of names) {
      if (mostWorth(name, 0) * scope.fields.heaviest < least) continue;
      const unlisted = this.addListed(name);
      if (unlisted > 0 && unlisted >= least && !onlyListed) this.addByFirstWord(name);
    }
  }

  private add(document: number, bound: number, mask: Bitmap | null): void {
    if (bound > 0 && bound >= this.least && isUnder(this.scope.segment, mask, document))
      this.bounds.set(document, Math.max(this.bounds.get(document) ?? 0, bound));
  }

  /** Gives the most that a name which is not listed can score. */
  private addListed(name: SoughtName): number {
    const { segment, fields } = this.scope;
    const anyName = mostWorth(name, 0) * fields.heaviest;
    if (segment.isFormat1) return anyName;
    const starts = segment.integersOf(Section.nameStarts, 0, segment.countOf(Section.nameStarts));
    // Format 2 has none, so there a name may be of any length, in any field.
    const hasShapes = segment.sizeOf(Section.nameShapes) > 0;
    const shortest = Math.min(name.length - Number(name.key.allowsEdit), 255);
    let unlisted = 0;
    for (const [first, end] of name.rangesIn(starts)) {
      if (!hasShapes && end - first > MOST_LISTED_NAMES) return anyName;
      const documents = segment.unitsOf(Section.nameDocuments, first, end);
      const shapes = hasShapes ? segment.unitsOf(Section.nameShapes, first, end) : undefined;
      for (let at = 0; at < documents.length; at++) {
        const length = shapes ? shapes[at] & 255 : shortest;
        const worth = mostWorth(name, length);
        // The names of a start go by length, so those that were left out are no shorter than the last.
        if (at >= MOST_LISTED_NAMES && starts[first + at] === starts[first + at - MOST_LISTED_NAMES])
          unlisted = Math.max(unlisted, worth * fields.heaviest);
        if (length >= shortest)
          this.add(documents[at], shapes ? worth * (fields.weights[shapes[at] >>> 8] ?? 0) : anyName, this.mask);
      }
    }
    return unlisted;
  }

  private addByFirstWord(name: SoughtName): void {
    const { key, typed } = name;
    const { words } = this.scope.segment;
    const wanted = { beginnings: true, completions: key.unfinished > 0, allowsEdit: key.allowsEdit };
    for (const first of WordWalk.along(words, toByteString(typed.text), wanted)) {
      const word = words.at(first.ordinal);
      const length = countPoints(word, word.length);
      // Where the key ends within the first word, it covers no more of the name than it does of that word.
      const endsWithin = first.rest === '' && length > typed.text.length + Number(key.allowsEdit);
      const among = endsWithin
        ? undefined
        : holdersOfNext(this.scope.segment, this.mask, key, first, this.countNames(first.ordinal));
      this.boundNames(first.ordinal, mostWorth(name, endsWithin ? length : 0), among ?? this.mask);
    }
  }

  private mayStartName({ field, count }: Postings): boolean {
    return this.scope.fields.weights[field] !== undefined && this.scope.countCode.mayStartName(count);
  }

  private countNames(firstWord: number): number {
    let count = 0;
    for (const postings = this.scope.segment.wordPostings(firstWord); postings.next(); )
      if (this.mayStartName(postings)) count += postings.size;
    return count;
  }

  private boundNames(firstWord: number, worth: number, mask: Bitmap | null): void {
    const { segment, countCode, fields } = this.scope;
    if (worth * fields.heaviest < this.least) return;
    for (const postings = segment.wordPostings(firstWord); postings.next(); ) {
      if (!this.mayStartName(postings)) continue;
      // Where the postings do not mark names, a short field stands for one.
      const scales = countCode.marksNames ? undefined : segment.scalesOf(postings.field);
      const bound = worth * (fields.weights[postings.field] as number);
      for (let at = 0, size = postings.decode(); at < size; at++)
        if (!scales || scales[decoded[at]] >= SHORT_FIELD) this.add(decoded[at], bound, mask);
    }
  }
}
