import { EXTRAS, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import type { NameKey } from '../../../analysis/name-match.js';
import { longToken } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import {
  clearBit,
  emptyBitmap,
  fullBitmap,
  hasBit,
  intersect,
  isEmpty,
  listBits,
  setBit,
  subtract,
  unite,
} from '../../bitmap.js';
import type { Bitmap, Matching, Phrase, TextCondition } from '../../engine.js';
import { decoded, type Postings } from '../segment/postings.js';
import { NameFinder } from './name-finder.js';
import { type SegmentScope, wordsIn } from './scope.js';

/** How many posting lists are read between two chances to pause. */
const LISTS_PER_STEP = 64;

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

function* holdersOf(
  { segment, fields }: SegmentScope,
  keys: ArrayLike<number>,
  postingsOf: (key: number) => Postings | undefined,
): Steps<Bitmap> {
  const searched = new Set(fields.map(({ field }) => field));
  const bits = emptyBitmap(segment.documentCount);
  yield* inSteps(0, keys.length, LISTS_PER_STEP, (from, to) => {
    for (let list = from; list < to; list++) {
      for (const postings = postingsOf(keys[list]); postings?.next(); ) {
        if (!searched.has(postings.field)) continue;
        for (let at = 0, size = postings.decode(); at < size; at++) setBit(bits, decoded[at]);
      }
    }
  });
  return bits;
}

/** Finds every matching document of a segment, without scores. */
export function* matchSegment(scope: SegmentScope, condition: Matching['condition']): Steps<Bitmap> {
  if (!('features' in condition)) return yield* (yield* Matcher.of(scope, condition)).all();
  const holders = yield* holdersOf(scope, condition.features, (feature) => scope.segment.featurePostings(feature));
  return intersect(allowedBy(scope), holders);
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
  private excluded: Choice = { certain: new Uint32Array(), sequences: [] };

  private constructor(private readonly scope: SegmentScope) {
    this.searched = new Set(scope.fields.map(({ field }) => field));
    this.candidates = allowedBy(scope);
  }

  static *of(scope: SegmentScope, condition: TextCondition): Steps<Matcher> {
    const matcher = new Matcher(scope);
    for (const phrase of condition.required) yield* matcher.require([phrase]);
    const [withRequired, firstClause] = [matcher.candidates.slice(), matcher.required.length];
    for (const clause of condition.clauses) yield* matcher.require(clause);
    matcher.admitNames(condition.names, withRequired, matcher.required.slice(firstClause));
    matcher.excluded = yield* matcher.choiceOf(condition.excluded);
    subtract(matcher.candidates, matcher.excluded.certain);
    return matcher;
  }

  /** Call only for a candidate. */
  matches(document: number): boolean {
    return this.required.every((choice) => this.holds(choice, document)) && !this.holds(this.excluded, document);
  }

  *all(): Steps<Bitmap> {
    if (this.required.length + this.excluded.sequences.length === 0) return this.candidates;
    const [matches, documents] = [this.candidates.slice(), listBits(this.candidates)];
    yield* inSteps(0, documents.length, HEAVY_STEP / 8, (from, to) => {
      for (let at = from; at < to; at++) if (!this.matches(documents[at])) clearBit(matches, documents[at]);
    });
    return matches;
  }

  private *require(phrases: readonly Phrase[]): Steps<void> {
    if (isEmpty(this.candidates)) return;
    const choice = yield* this.choiceOf(phrases);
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
  private *choiceOf(phrases: readonly Phrase[]): Steps<Choice> {
    const { segment, position } = this.scope;
    const choice: Choice = { certain: emptyBitmap(segment.documentCount), sequences: [] };
    for (const phrase of phrases) {
      const words = phrase.map((matched) => wordsIn(matched, position).map(({ ordinal }) => ordinal));
      const holdersOfWords = this.candidates.slice();
      for (const ordinals of words)
        intersect(holdersOfWords, yield* holdersOf(this.scope, ordinals, (ordinal) => segment.wordPostings(ordinal)));
      yield;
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
