import { Anchor, MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import type { Expansion, FieldNumbers, ListedWord, Masks, SegmentRange } from '../../engine/engine.js';
import { EVERY_SEGMENT, ExpansionAt } from '../../engine/engine.js';
import { bytesOf, joinViews } from '../../platform/views.js';
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps } from '../../scheduling/steps.js';
import type { Vocabulary } from './vocabulary.js';

/** A short word can reach hundreds of words in each segment, and a correction can take a millisecond there. */
const SEGMENTS_PER_STEP = 8;

type Wanted = readonly { word: string; reach: number }[];

/** A word that only removed documents have, or those outside a scope, must sway nothing. It moves the records in place. */
function heldOnly(expansion: Expansion): Expansion {
  let end = 0;
  for (let at = 0; at < expansion.length; at += ExpansionAt.size) {
    if (expansion[at + ExpansionAt.holders] === 0) continue;
    if (end < at) expansion.copyWithin(end, at, at + ExpansionAt.size);
    end += ExpansionAt.size;
  }
  return end === expansion.length ? expansion : expansion.subarray(0, end);
}

/** The words of an index, as far as its live documents hold them in some fields. */
export class WordSource {
  constructor(
    readonly vocabulary: Vocabulary,
    readonly fields: FieldNumbers,
  ) {}

  /** One trip to the engine for all of them. A caller that `takesRuns` gets the first keystrokes of a word as runs. */
  expand(wanted: Wanted, takesRuns = false, range = EVERY_SEGMENT): Expansion[] {
    if (wanted.length === 0) return [];
    const words: string[] = [];
    const reaches: number[] = [];
    for (const { word, reach } of wanted) {
      words.push(word);
      // So short a word reaches nothing but its completions, and they are all equally good.
      reaches.push(takesRuns && reach & Reach.completions && word.length < MIN_FRAGMENT ? Reach.runs : reach);
    }
    const expansions = this.vocabulary.searcher.expand(words, reaches, this.fields, range);
    for (let at = 0; at < expansions.length; at++) expansions[at] = heldOnly(expansions[at]);
    return expansions;
  }

  /** As `expand`, for words that may reach very many. */
  *expandInSteps(wanted: Wanted, takesRuns = false): Steps<Expansion[]> {
    if (this.vocabulary.segmentCount <= SEGMENTS_PER_STEP || wanted.length === 0) return this.expand(wanted, takesRuns);
    const parts = yield* this.byRanges((range) => this.expand(wanted, takesRuns, range));
    return wanted.map((_, at) => new Uint32Array(joinViews(parts.map((part) => bytesOf(part[at]))).buffer));
  }

  /** The words near one, once for each segment that holds them under the masks. */
  *near(word: string, nearness: number, masks: Masks | null = null): Steps<ListedWord[]> {
    const { searcher } = this.vocabulary;
    const parts = yield* this.byRanges((range) => searcher.listWords(word, nearness, masks, this.fields, range));
    return parts.flat();
  }

  /** The words of the records that start at these positions. */
  textsAt(expansion: Expansion, positions: readonly number[]): string[] {
    if (positions.length === 0) return [];
    const places: number[] = [];
    for (const at of positions) places.push(expansion[at + ExpansionAt.segment], expansion[at + ExpansionAt.ordinal]);
    return this.vocabulary.searcher.textsOf(places);
  }

  /** Asks a few segments at a time, with a chance to pause between them and at the end. */
  private *byRanges<Part>(ask: (range: SegmentRange) => Part): Steps<Part[]> {
    const parts: Part[] = [];
    yield* inSteps(0, this.vocabulary.segmentCount, SEGMENTS_PER_STEP, (first, end) => parts.push(ask({ first, end })));
    yield;
    return parts;
  }
}

/** Whether a record is of the very word that was looked up. */
export const isItself = (expansion: Expansion, at: number): boolean =>
  expansion[at + ExpansionAt.anchors] === (Anchor.start | Anchor.end);

/** Whether a record's word holds the one that was looked up, but not at its start. */
export const isInside = (expansion: Expansion, at: number): boolean =>
  (expansion[at + ExpansionAt.anchors] & Anchor.start) === 0;

/** Whether a record's word starts with all of a word of this length. */
export const startsWithAll = (expansion: Expansion, at: number, length: number): boolean =>
  (expansion[at + ExpansionAt.anchors] & Anchor.start) > 0 && expansion[at + ExpansionAt.shared] === length;

/** Where the records that pass start. */
export function positionsOf(expansion: Expansion, passes: (at: number) => boolean = () => true): number[] {
  const positions: number[] = [];
  for (let at = 0; at < expansion.length; at += ExpansionAt.size) if (passes(at)) positions.push(at);
  return positions;
}

/** How many live documents hold the words of an expansion. A document counts once for each word. */
export interface Holders {
  /** The very word that was looked up. */
  readonly itself: number;
  /** The other words that start with all of it. Of a run, this tells only whether there are any. */
  readonly longer: number;
  /** The words that hold it elsewhere. */
  readonly inside: number;
}

/** `length` is that of the word that was looked up. */
export function holdersOf(expansion: Expansion, length: number): Holders {
  const holders = { itself: 0, longer: 0, inside: 0 };
  for (let at = 0; at < expansion.length; at += ExpansionAt.size) {
    const count = expansion[at + ExpansionAt.holders];
    if (isItself(expansion, at)) holders.itself += count;
    else if (isInside(expansion, at)) holders.inside += count;
    else if (startsWithAll(expansion, at, length)) holders.longer += count;
  }
  return holders;
}
