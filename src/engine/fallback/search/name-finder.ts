// The name list tells which documents to read. Where it is crowded, a name's first word is found in the word list, and
// the postings tell which documents have a name that starts with that word.

import { FIRST_WORD, ITEM_BREAK, LONG_TOKEN } from '../../../analysis/constants.js';
import type { NameKey } from '../../../analysis/name-match.js';
import { Letters, mayStartMatch, nameWorth } from '../../../analysis/name-match.js';
import { longToken } from '../../../analysis/tokens.js';
import { fromByteString, toByteString } from '../../../platform/bytes.js';
import { hasBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import { LEAD_WORDS, MAX_NAME_WORDS } from '../../format.js';
import { scaleOf } from '../../scoring.js';
import { decoded, type Postings } from '../segment/postings.js';
import { holdersOfNext } from './following-words.js';
import { listedHoldersOf } from './listed-names.js';
import type { SegmentScope } from './scope.js';
import { MARGIN } from './score-bounds.js';
import { WordWalk } from './word-walk.js';

/** The least scale of a field that is no longer than a name. */
const SHORT_FIELD = Math.fround(scaleOf(MAX_NAME_WORDS));

/** The bound of a document that must be read to learn anything. */
const UNKNOWN = Number.POSITIVE_INFINITY;

export class NameFinder {
  private readonly typed: Letters[];
  private readonly weights: number[] = [];

  constructor(
    private readonly scope: SegmentScope,
    private readonly keys: readonly NameKey[],
  ) {
    this.typed = keys.map(({ text }) => new Letters(text.split(' ')));
    for (const { field, weight } of scope.fields) this.weights[field] = weight;
  }

  /** The documents under the mask that may have a matching name, each with the most that it can score. */
  candidates(): Map<number, number> {
    const bounds = new Map<number, number>();
    for (const [at, key] of this.keys.entries()) this.addCandidates(key, this.typed[at], bounds);
    for (const [document, bound] of bounds) if (bound === UNKNOWN) bounds.set(document, this.scoreOf(document));
    return bounds;
  }

  /** The best of a document's names, or 0 if none matches. */
  scoreOf(document: number): number {
    const units = this.scope.segment.tokensOf(document);
    const words: number[] = [];
    let best = 0;
    let [weight, field, position] = [0, 0, 0];
    const endText = (): void => {
      if (words.length > 0 && words.length <= MAX_NAME_WORDS) best = Math.max(best, this.worthOf(words) * weight);
      words.length = 0;
    };
    for (let at = 0; at < units.length; at++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      position++;
      if (token >= FIRST_WORD) {
        if (weight > 0 && words.length <= MAX_NAME_WORDS) words.push(token);
        continue;
      }
      endText();
      if (token !== ITEM_BREAK) [weight, field, position] = [this.weights[token] ?? 0, token, 0];
      if (weight > 0 && !this.canBeFound(document, field, position)) weight = 0;
    }
    endText();
    return Math.fround(best);
  }

  private addCandidates(key: NameKey, typed: Letters, bounds: Map<number, number>): void {
    const { segment, mask } = this.scope;
    const listed = listedHoldersOf(key, segment);
    if (listed) {
      for (const document of listed)
        if (document < segment.documentCount && (!mask || hasBit(mask, document))) bounds.set(document, UNKNOWN);
      return;
    }
    const wanted = { beginnings: true, completions: key.unfinished > 0, allowsEdit: key.allowsEdit };
    const longest = typed.text.length + Number(key.allowsEdit);
    for (const first of WordWalk.along(segment, toByteString(typed.text), wanted)) {
      const length = segment.wordLength(first.ordinal);
      if (first.rest === '' && length > longest) {
        // The key ends within the first word, so it covers no more of the name than it does of that word.
        const worth = key.unfinished * Math.max(key.respacedShare, 1) * (1 + (key.coverageShare * longest) / length);
        this.boundNames(first.ordinal, worth * MARGIN, mask, bounds);
      } else {
        const among = holdersOfNext(this.scope, key, first, this.countNames(first.ordinal)) ?? mask;
        this.boundNames(first.ordinal, UNKNOWN, among, bounds);
      }
    }
  }

  /** A name that the postings could not lead to counts for nothing, whatever else the document holds. */
  private canBeFound(document: number, field: number, position: number): boolean {
    const { segment, countCode } = this.scope;
    return countCode.marksNames || (position < LEAD_WORDS && (segment.scalesOf(field)?.[document] ?? 0) >= SHORT_FIELD);
  }

  private mayStartName({ field, count }: Postings): boolean {
    return this.weights[field] > 0 && this.scope.countCode.mayStartName(count);
  }

  private countNames(firstWord: number): number {
    let count = 0;
    for (const postings = this.scope.segment.wordPostings(firstWord); postings.next(); )
      if (this.mayStartName(postings)) count += postings.size;
    return count;
  }

  private boundNames(firstWord: number, worth: number, mask: Bitmap | null, bounds: Map<number, number>): void {
    const { segment, countCode } = this.scope;
    for (const postings = segment.wordPostings(firstWord); postings.next(); ) {
      if (!this.mayStartName(postings)) continue;
      // Where the postings do not mark names, a short field stands for one.
      const scales = countCode.marksNames ? undefined : segment.scalesOf(postings.field);
      for (let at = 0, size = postings.decode(); at < size; at++) {
        const document = decoded[at];
        if (document >= segment.documentCount || (scales && scales[document] < SHORT_FIELD)) continue;
        if (!mask || hasBit(mask, document))
          bounds.set(document, Math.max(bounds.get(document) ?? 0, worth * this.weights[postings.field]));
      }
    }
  }

  private worthOf(tokens: readonly number[]): number {
    const { keys, typed } = this;
    const name = new Letters();
    for (const token of tokens) {
      name.append(fromByteString(this.scope.segment.wordOfToken(token)));
      // Most texts of a candidate are not the name that made it one, and their first word shows that.
      if (!keys.some((key, at) => mayStartMatch(key, typed[at], name))) return 0;
    }
    return keys.reduce((best, key, at) => Math.max(best, nameWorth(key, typed[at], name)), 0);
  }
}
