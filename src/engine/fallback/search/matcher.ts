import type { NameKey } from '../../../analysis/name-match.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import {
  clearBit,
  countBits,
  emptyBitmap,
  fullBitmap,
  intersect,
  listBits,
  setBit,
  subtract,
  unite,
} from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import type { Condition, PaperQuery, Phrase } from '../../query.js';
import { meets, type Occurrence } from '../../scorer/occurrences.js';
import { decoded, type Postings } from '../segment/postings.js';
import { SoughtName } from './listed-names.js';
import { NameFinder } from './name-finder.js';
import { nameScoreOf } from './name-scorer.js';
import type { SegmentScope } from './scope.js';
import { POSTINGS_PER_DOCUMENT } from './scratch.js';
import type { TermFinder } from './term-finder.js';

/** How many posting lists are read between two chances to pause. */
const LISTS_PER_STEP = 64;

/** The documents of a segment that may meet a condition. Its bitmaps must not be changed. */
export interface Candidates {
  readonly possible: Bitmap;
  /** Those of them that only their token streams can settle. */
  readonly doubtful: Bitmap | undefined;
  /** How many are possible. */
  readonly count: number;
}

const NONE: Candidates = { possible: new Uint32Array(), doubtful: undefined, count: 0 };

const allowedBy = ({ segment, mask }: SegmentScope): Bitmap => mask ?? fullBitmap(segment.documentCount);
const candidatesOf = (possible: Bitmap, doubtful?: Bitmap): Candidates => ({
  possible,
  doubtful,
  count: countBits(possible),
});
const sureOf = ({ possible, doubtful }: Candidates): Bitmap =>
  doubtful ? subtract(possible.slice(), doubtful) : possible;
const union = (a: Bitmap | undefined, b: Bitmap | undefined): Bitmap | undefined =>
  a && b ? unite(a.slice(), b) : (a ?? b);

function* holdersOf(
  { segment }: SegmentScope,
  count: number,
  postingsOf: (at: number) => Postings | undefined,
  isSearched: (field: number) => boolean,
): Steps<Bitmap> {
  const bits = emptyBitmap(segment.documentCount);
  yield* inSteps(0, count, LISTS_PER_STEP, (from, to) => {
    for (let list = from; list < to; list++) {
      for (const postings = postingsOf(list); postings?.next(); ) {
        if (!isSearched(postings.field)) continue;
        for (let at = 0, size = postings.decode(); at < size; at++) setBit(bits, decoded[at]);
      }
    }
  });
  return bits;
}

/** Every document under the mask that has one of the features. */
export function* matchFeatures(scope: SegmentScope, { features }: PaperQuery): Steps<Bitmap> {
  const isSearched = (field: number): boolean => scope.fields.weights[field] !== undefined;
  const holders = yield* holdersOf(
    scope,
    features.length,
    (at) => scope.segment.featurePostings(features[at]),
    isSearched,
  );
  return intersect(holders, allowedBy(scope));
}

/**
 * Which documents of a segment meet a condition. The postings give the candidates. Only a token stream shows whether
 * words stand in order, so that is checked for one document at a time, and a ranking asks about few.
 */
export class Matcher {
  private readonly scope: SegmentScope;
  private readonly names = new Map<readonly NameKey[], SoughtName[]>();

  constructor(
    private readonly finder: TermFinder,
    /** How many of the matches will be asked for. */
    private readonly wanted: 'few' | 'all',
  ) {
    this.scope = finder.scope;
  }

  /** Those under the mask. */
  candidates(condition: Condition): Steps<Candidates> {
    return this.narrow(condition, candidatesOf(allowedBy(this.scope)));
  }

  /** `found` are the document's occurrences. */
  meets(condition: Condition, document: number, found: readonly Occurrence[]): boolean {
    return meets(condition, found, (keys) => nameScoreOf(this.scope, this.namesOf(keys), document) > 0);
  }

  *all(condition: Condition): Steps<Bitmap> {
    const { possible, doubtful, count } = yield* this.candidates(condition);
    const matches = count > 0 ? possible.slice() : emptyBitmap(this.scope.segment.documentCount);
    const documents = doubtful && count > 0 ? listBits(doubtful) : [];
    yield* inSteps(0, documents.length, HEAVY_STEP / 8, (from, to) => {
      for (let at = from; at < to; at++)
        if (!this.meets(condition, documents[at], this.finder.find(documents[at]))) clearBit(matches, documents[at]);
    });
    return matches;
  }

  *any(condition: Condition): Steps<boolean> {
    const { doubtful, count } = yield* this.candidates(condition);
    const documents = doubtful && count > 0 ? listBits(doubtful) : [];
    if (count > documents.length) return true;
    for (const document of documents) {
      if (this.meets(condition, document, this.finder.find(document))) return true;
      yield;
    }
    return false;
  }

  private namesOf(keys: readonly NameKey[]): SoughtName[] {
    const names = this.names.get(keys) ?? keys.map((key) => new SoughtName(key));
    this.names.set(keys, names);
    return names;
  }

  /** The result lies among the possible documents, whatever their doubts. */
  private *narrow(condition: Condition, among: Candidates): Steps<Candidates> {
    if (among.count === 0) return NONE;
    if (condition.kind === 'phrase') return yield* this.withPhrase(condition.phrase, among);
    if (condition.kind === 'name') return this.withName(condition.keys, among);
    if (condition.kind === 'all') return yield* this.withAll(condition.parts, among);
    const met = yield* this.withAny(condition.parts, among);
    if (condition.kind === 'any') return met;
    return met.count > 0
      ? candidatesOf(subtract(among.possible.slice(), sureOf(met)), met.doubtful)
      : { ...among, doubtful: undefined };
  }

  private *withAll(parts: readonly Condition[], among: Candidates): Steps<Candidates> {
    let left = among;
    let doubtful: Bitmap | undefined;
    for (const part of parts) {
      left = yield* this.narrow(part, left);
      if (left.count === 0) return NONE;
      doubtful = union(doubtful, left.doubtful);
    }
    return { ...left, doubtful: doubtful && intersect(doubtful.slice(), left.possible) };
  }

  private *withAny(parts: readonly Condition[], among: Candidates): Steps<Candidates> {
    let [sure, doubtful]: (Bitmap | undefined)[] = [];
    for (const part of parts) {
      const met = yield* this.narrow(part, among);
      if (met.count === 0) continue;
      sure = union(sure, sureOf(met));
      doubtful = union(doubtful, met.doubtful);
    }
    return sure ? candidatesOf(union(sure, doubtful) as Bitmap, doubtful && subtract(doubtful.slice(), sure)) : NONE;
  }

  private *withPhrase(phrase: Phrase, among: Candidates): Steps<Candidates> {
    const { placed } = this.finder;
    let left = among;
    let isSettled = phrase.length === 1;
    for (const term of [...new Set(phrase)].sort((a, b) => placed[a].documents - placed[b].documents)) {
      const { documents, completesEverywhere } = placed[term];
      if (documents === 0 || left.count === 0) return NONE;
      // Looking for the term in the candidates may be quicker than reading its postings.
      if ((completesEverywhere && this.wanted === 'few') || documents > left.count * POSTINGS_PER_DOCUMENT)
        isSettled = false;
      else left = candidatesOf(intersect(yield* this.holdersOf(term), left.possible));
      yield;
    }
    return { ...left, doubtful: isSettled ? undefined : left.possible };
  }

  private withName(keys: readonly NameKey[], among: Candidates): Candidates {
    const { bounds } = new NameFinder(this.scope, among.possible, this.namesOf(keys));
    if (bounds.size === 0) return NONE;
    const bits = emptyBitmap(this.scope.segment.documentCount);
    for (const document of bounds.keys()) setBit(bits, document);
    return { possible: bits, doubtful: bits, count: bounds.size };
  }

  private holdersOf(term: number): Steps<Bitmap> {
    const { segment, fields } = this.scope;
    const { ordinals, first, end } = this.finder.placed[term];
    const own = this.finder.terms[term].fields;
    return holdersOf(
      this.scope,
      ordinals.length + end - first,
      (at) => segment.wordPostings(at < ordinals.length ? ordinals[at] : first + at - ordinals.length),
      (field) => fields.weights[field] !== undefined && (own?.includes(field) ?? true),
    );
  }
}
