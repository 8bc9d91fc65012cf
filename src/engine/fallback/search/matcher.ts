import { longToken } from '../../../analysis/tokens.js';
import { clearBit, emptyBitmap, fullBitmap, intersect, listBits, setBit, subtract, unite } from '../../bitmap.js';
import type { Bitmap, Matching, Phrase } from '../../engine.js';
import { EXTRAS, LONG_TOKEN, MAX_FIELDS } from '../../format.js';
import { type Column, decoded } from '../segment/postings.js';
import { membersIn, type Scope } from './scope.js';

/** Finds every matching document of a segment, without scores. */
export class Matcher {
  private readonly searched: Set<number>;

  constructor(private readonly scope: Scope) {
    this.searched = new Set(scope.fields.map(({ field }) => field));
  }

  match(condition: Matching['condition']): Bitmap {
    const { segment, mask } = this.scope;
    const matches = mask ? mask.slice() : fullBitmap(segment.documentCount);
    if ('features' in condition) {
      return intersect(
        matches,
        this.holders(Array.from(condition.features, (feature) => segment.featureColumn(feature))),
      );
    }
    for (const clause of condition.clauses) intersect(matches, this.holdersOfAny(clause, matches));
    return subtract(matches, this.holdersOfAny(condition.excluded, matches));
  }

  private holders(columns: (Column | undefined)[]): Bitmap {
    const bits = emptyBitmap(this.scope.segment.documentCount);
    for (const column of columns) {
      while (column?.next()) {
        if (!this.searched.has(column.field)) continue;
        for (let at = 0, size = column.decode(); at < size; at++) setBit(bits, decoded[at]);
      }
    }
    return bits;
  }

  private holdersOfAny(phrases: readonly Phrase[], among: Bitmap): Bitmap {
    const { segment, position } = this.scope;
    const found = emptyBitmap(segment.documentCount);
    for (const phrase of phrases) {
      const words = phrase.map((members) => membersIn(members, position).map(({ ordinal }) => ordinal));
      const bits = among.slice();
      for (const ordinals of words)
        intersect(bits, this.holders(ordinals.map((ordinal) => segment.wordColumn(ordinal))));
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
