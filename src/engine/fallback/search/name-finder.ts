// The name list tells which documents to read. Where it is crowded, a name's first word is found among the segment's
// words, and the postings tell which documents have a name that starts with that word.

import { countPoints } from '../../../analysis/word-match.js';
import { toByteString } from '../../../platform/bytes.js';
import type { Bitmap } from '../../engine.js';
import { MOST_LISTED_NAMES, Section } from '../../format.js';
import { fieldOfShape, Outline } from '../segment/name-list.js';
import { decoded, type Postings } from '../segment/postings.js';
import { WordWalk } from '../words/word-walk.js';
import { holdersOfNext } from './following-words.js';
import type { SoughtName } from './listed-names.js';
import { SHORT_FIELD } from './name-scorer.js';
import { isUnder, MARGIN, type SegmentScope } from './scope.js';

const outline = new Outline();

/** Calls `visit` for the listed names that can score `least`. Gives the most that a name which is not listed can score. */
export function forEachListed(
  { segment, fields }: SegmentScope,
  mask: Bitmap | null,
  name: SoughtName,
  least: number,
  visit: (document: number, bound: number) => void,
): number {
  const most = name.mostWorth(0) * fields.heaviest * MARGIN;
  if (most < least) return 0;
  if (!segment.hasNameList) return most;
  const starts = segment.integersOf(Section.nameStarts, 0, segment.countOf(Section.nameStarts));
  let unlisted = 0;
  for (const { first, end } of name.rangesIn(starts)) {
    if (first === end) continue;
    const tails = segment.integersOf(Section.nameTails, first, end);
    const shapes = segment.integersOf(Section.nameShapes, first, end);
    const documents = segment.unitsOf(Section.nameDocuments, first, end);
    for (let at = 0; at < documents.length; at++) {
      outline.load(starts[first + at], tails[at], shapes[at]);
      const field = fieldOfShape(shapes[at]);
      const bound = name.mostWorthOf(outline) * (fields.weights[field] ?? 0) * MARGIN;
      if (bound === 0 || bound < least || name.key.fields?.includes(field) === false) continue;
      const earlier = at - MOST_LISTED_NAMES;
      const isCrowded =
        earlier >= 0 &&
        shapes[earlier] === shapes[at] &&
        tails[earlier] === tails[at] &&
        starts[first + earlier] === starts[first + at];
      if (isCrowded) unlisted = Math.max(unlisted, bound);
      if (isUnder(segment, mask, documents[at])) visit(documents[at], bound);
    }
  }
  return unlisted;
}

export class NameFinder {
  /** The documents under the mask that may have a matching name, each with the most that it can score. */
  readonly bounds = new Map<number, number>();

  /** It leaves out any that cannot score `least`. */
  constructor(
    private readonly scope: SegmentScope,
    private readonly mask: Bitmap | null,
    names: readonly SoughtName[],
    private readonly least = 0,
  ) {
    for (const name of names) {
      const unlisted = forEachListed(scope, mask, name, least, (document, bound) => this.add(document, bound));
      if (unlisted > 0) this.addByFirstWord(name, unlisted);
    }
  }

  private add(document: number, bound: number): void {
    this.bounds.set(document, Math.max(this.bounds.get(document) ?? 0, bound));
  }

  private addByFirstWord(name: SoughtName, most: number): void {
    const { key, typed } = name;
    const { segment, fields } = this.scope;
    const wanted = { beginnings: true, completions: key.unfinished > 0, allowsEdit: key.allowsEdit };
    for (const first of WordWalk.along(segment.words, toByteString(typed.text), wanted)) {
      const word = segment.words.at(first.ordinal);
      const length = countPoints(word, word.length);
      // Where the key ends within the first word, it covers no more of the name than it does of that word.
      const endsWithin = first.rest === '' && length > typed.text.length + Number(key.allowsEdit);
      const worth = name.mostWorth(endsWithin ? length : 0) * MARGIN;
      if (worth * fields.heaviest < this.least) continue;
      const among = endsWithin
        ? undefined
        : holdersOfNext(segment, this.mask, key, first, this.countNames(first.ordinal));
      this.boundNames(first.ordinal, worth, most, among ?? this.mask);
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

  private boundNames(firstWord: number, worth: number, most: number, mask: Bitmap | null): void {
    const { segment, countCode, fields } = this.scope;
    for (const postings = segment.wordPostings(firstWord); postings.next(); ) {
      if (!this.mayStartName(postings)) continue;
      // Where the postings do not mark names, a short field stands for one.
      const scales = countCode.marksNames ? undefined : segment.scalesOf(postings.field);
      const bound = Math.min(worth * (fields.weights[postings.field] as number), most);
      if (bound === 0 || bound < this.least) continue;
      for (let at = 0, size = postings.decode(); at < size; at++)
        if (isUnder(segment, mask, decoded[at]) && (!scales || scales[decoded[at]] >= SHORT_FIELD))
          this.add(decoded[at], bound);
    }
  }
}
