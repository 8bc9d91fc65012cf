import { EXTRAS, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import type { NameKey } from '../../../analysis/name-match.js';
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
import type { Bitmap, Matching, Phrase, TextCondition } from '../../engine.js';
import { decoded, type Postings } from '../segment/postings.js';
import { NameFinder } from './name-finder.js';
import { type SegmentScope, wordsIn } from './scope.js';

/** A phrase of several words. */
interface Sequence {
  readonly holdersOfWords: Bitmap;
  /** The tokens that may stand in each place. */
  readonly words: Set<number>[];
}

/** Some phrases, of which a document may hold any. */
interface Choice {
  readonly certain: Bitmap;
  readonly sequences: Sequence[];
}

const allowedBy = ({ segment, mask }: SegmentScope): Bitmap => mask?.slice() ?? fullBitmap(segment.documentCount);
const isEmpty = (bits: Bitmap): boolean => bits.every((word) => word === 0);

function holdersOf({ segment, fields }: SegmentScope, lists: (Postings | undefined)[]): Bitmap {
  const searched = new Set(fields.map(({ field }) => field));
  const bits = emptyBitmap(segment.documentCount);
  for (const postings of lists) {
    while (postings?.next()) {
      if (!searched.has(postings.field)) continue;
      for (let at = 0, size = postings.decode(); at < size; at++) setBit(bits, decoded[at]);
    }
  }
  return bits;
}

/** Finds every matching document of a segment, without scores. */
export function matchSegment(scope: SegmentScope, condition: Matching['condition']): Bitmap {
  if (!('features' in condition)) return new Matcher(scope, condition).all();
  const lists = Array.from(condition.features, (feature) => scope.segment.featurePostings(feature));
  return intersect(allowedBy(scope), holdersOf(scope, lists));
}

/**
 * Which documents of a segment meet a condition. The postings give the candidates. Only a token stream shows whether
 * words stand in order, so that is checked for one document at a time, and a ranking asks about few.
 */
export class Matcher {
  /** Every match is among these, which are all under the mask. */
  readonly candidates: Bitmap;
  private readonly searched: Set<number>;
  /** Only those that the postings leave in doubt. */
  private readonly required: Choice[] = [];
  private readonly excluded: Choice;

  constructor(
    private readonly scope: SegmentScope,
    condition: TextCondition,
  ) {
    this.searched = new Set(scope.fields.map(({ field }) => field));
    this.candidates = allowedBy(scope);
    for (const phrase of condition.required) this.require([phrase]);
    const [withRequired, firstClause] = [this.candidates.slice(), this.required.length];
    for (const clause of condition.clauses) this.require(clause);
    this.admitNames(condition.names, withRequired, this.required.slice(firstClause));
    this.excluded = this.choiceOf(condition.excluded);
    subtract(this.candidates, this.excluded.certain);
  }

  /** Call only for a candidate. */
  matches(document: number): boolean {
    return this.required.every((choice) => this.holds(choice, document)) && !this.holds(this.excluded, document);
  }

  all(): Bitmap {
    if (this.required.length + this.excluded.sequences.length === 0) return this.candidates;
    const matches = this.candidates.slice();
    for (const document of listBits(matches)) if (!this.matches(document)) clearBit(matches, document);
    return matches;
  }

  private require(phrases: readonly Phrase[]): void {
    if (isEmpty(this.candidates)) return;
    const choice = this.choiceOf(phrases);
    this.candidates.set(choice.certain);
    for (const { holdersOfWords } of choice.sequences) unite(this.candidates, holdersOfWords);
    if (choice.sequences.length > 0) this.required.push(choice);
  }

  /** A name meets every clause. */
  private admitNames(keys: readonly NameKey[], among: Bitmap, clauses: readonly Choice[]): void {
    const names = new NameFinder({ ...this.scope, mask: among }, keys);
    const sets = [this.candidates, ...clauses.map(({ certain }) => certain)];
    for (const document of names.candidates().keys()) {
      if (sets.every((bits) => hasBit(bits, document)) || names.scoreOf(document) === 0) continue;
      for (const bits of sets) setBit(bits, document);
    }
  }

  /** Its bitmaps hold only candidates. */
  private choiceOf(phrases: readonly Phrase[]): Choice {
    const { segment, position } = this.scope;
    const choice: Choice = { certain: emptyBitmap(segment.documentCount), sequences: [] };
    for (const phrase of phrases) {
      const words = phrase.map((matched) => wordsIn(matched, position).map(({ ordinal }) => ordinal));
      const holdersOfWords = this.candidates.slice();
      for (const ordinals of words)
        intersect(
          holdersOfWords,
          holdersOf(
            this.scope,
            ordinals.map((ordinal) => segment.wordPostings(ordinal)),
          ),
        );
      if (words.length === 1) unite(choice.certain, holdersOfWords);
      else if (!isEmpty(holdersOfWords)) {
        const tokens = words.map((ordinals) => new Set(ordinals.map((ordinal) => segment.tokenOf(ordinal))));
        choice.sequences.push({ holdersOfWords, words: tokens });
      }
    }
    return choice;
  }

  private holds({ certain, sequences }: Choice, document: number): boolean {
    return (
      hasBit(certain, document) ||
      sequences.some(
        ({ holdersOfWords, words }) => hasBit(holdersOfWords, document) && this.holdsInOrder(document, words),
      )
    );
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
