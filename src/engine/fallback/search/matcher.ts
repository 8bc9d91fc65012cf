import { EXTRAS, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import {
  clearBit,
  emptyBitmap,
  fullBitmap,
  hasBit,
  intersect,
  listBits,
  setBit,
  subtract,
  unite,
} from '../../bitmap.js';
import type { Bitmap, Matching, Phrase } from '../../engine.js';
import { decoded, type Postings } from '../segment/postings.js';
import { NameFinder } from './name-finder.js';
import { type SegmentScope, wordsIn } from './scope.js';

/** Finds every matching document of a segment, without scores. */
export class Matcher {
  private readonly searched: Set<number>;

  constructor(private readonly scope: SegmentScope) {
    this.searched = new Set(scope.fields.map(({ field }) => field));
  }

  match(condition: Matching['condition']): Bitmap {
    const { segment, mask } = this.scope;
    const matches = mask ? mask.slice() : fullBitmap(segment.documentCount);
    if ('features' in condition) {
      return intersect(
        matches,
        this.holders(Array.from(condition.features, (feature) => segment.featurePostings(feature))),
      );
    }
    for (const clause of condition.clauses) intersect(matches, this.holdersOfAny(clause, matches));
    const names = new NameFinder(this.scope, condition.names);
    for (const document of names.candidates().keys())
      if (!hasBit(matches, document) && names.scoreOf(document) > 0) setBit(matches, document);
    for (const phrase of condition.required) intersect(matches, this.holdersOfAny([phrase], matches));
    return subtract(matches, this.holdersOfAny(condition.excluded, matches));
  }

  private holders(lists: (Postings | undefined)[]): Bitmap {
    const bits = emptyBitmap(this.scope.segment.documentCount);
    for (const postings of lists) {
      while (postings?.next()) {
        if (!this.searched.has(postings.field)) continue;
        for (let at = 0, size = postings.decode(); at < size; at++) setBit(bits, decoded[at]);
      }
    }
    return bits;
  }

  private holdersOfAny(phrases: readonly Phrase[], among: Bitmap): Bitmap {
    const { segment, position } = this.scope;
    const found = emptyBitmap(segment.documentCount);
    for (const phrase of phrases) {
      const words = phrase.map((matched) => wordsIn(matched, position).map(({ ordinal }) => ordinal));
      const bits = among.slice();
      for (const ordinals of words)
        intersect(bits, this.holders(ordinals.map((ordinal) => segment.wordPostings(ordinal))));
      if (words.length > 1) {
        const sets = words.map((ordinals) => new Set(ordinals.map((ordinal) => segment.tokenOf(ordinal))));
        for (const document of listBits(bits)) if (!this.holdsInOrder(document, sets)) clearBit(bits, document);
      }
      unite(found, bits);
    }
    return found;
  }

  private holdsInOrder(document: number, words: Set<number>[]): boolean {
    const units = this.scope.segment.tokensOf(document);
    /** How many words of the phrase each open attempt has matched. */
    let attempts: number[] = [];
    let searching = false;
    for (let at = 0; at < units.length; at++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token < MAX_FIELDS) searching = this.searched.has(token);
      else if (token === EXTRAS) searching = false;
      if (attempts.length === 0 && !words[0].has(token)) continue;
      attempts = [0, ...attempts].filter((done) => searching && words[done].has(token)).map((done) => done + 1);
      if (attempts.at(-1) === words.length) return true;
    }
    return false;
  }
}
