import { EXTRAS, FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';
import { longToken, pushToken, type TokenSource } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import { hasBit } from '../../bitmap.js';
import type { Masks } from '../../engine.js';
import { LEAD_WORDS, MAX_NAME_WORDS, MAX_RANKED_FREQUENCY } from '../../format.js';
import { sortWords } from './word-order.js';

/** A step ends after the document that takes it past so many units of token streams. */
const UNITS_PER_STEP = 8192;
/** What a document costs besides its units. */
const DOCUMENT_UNITS = 32;

/** Marks a place as lying in its field's lead. */
export const IN_LEAD = 1 << 24;
/** Marks it as the first word of a name. */
export const STARTS_NAME = 1 << 25;

/** Among the word tokens, marks a word that is only ever an extra word. It is the lowest bit that no token needs. */
export function onlyExtraBitFor(wordCount: number): number {
  return 1 << (32 - Math.clz32(FIRST_WORD + wordCount));
}

/** Whether the text whose tokens start here is short enough to be a name. */
export function startsName(units: Uint16Array, start: number, end: number): boolean {
  let words = 0;
  for (let at = start; words <= MAX_NAME_WORDS && at < end && units[at] >= FIRST_WORD; words++)
    at += units[at] < LONG_TOKEN ? 1 : 2;
  return words <= MAX_NAME_WORDS;
}

/** `visit` tells how many units a document had. The loop is no part of the generator, which V8 would compile anew for it. */
function* inStepsOfUnits(documentCount: number, visit: (document: number) => number): Steps<void> {
  let next = 0;
  const step = (): void => {
    for (let units = 0; next < documentCount && units < UNITS_PER_STEP; ) units += DOCUMENT_UNITS + visit(next++);
  };
  for (; next < documentCount; step()) yield;
}

/** Where each word occurs: `places` holds field × 65,536 + document, once for each occurrence, in document order. */
export interface Occurrences {
  readonly starts: Uint32Array;
  readonly places: Uint32Array;
}

/**
 * The documents of one new segment, over one word list. Tokens here go by first appearance, however the documents were
 * batched, and the segment gets them by frequency. Ordinals go by sorted order, which keeps a word's forms together.
 */
export class Corpus {
  /** Byte strings. */
  words: string[] = [];
  /** The tokens that the segment gets, by ordinal. Each has its mark if it is only an extra word. */
  wordTokens: Uint32Array = new Uint32Array();
  /** The same with no marks, by token here. */
  rankedTokens: Uint32Array = new Uint32Array();
  /** The ordinals, in the order of the segment's tokens. */
  tokenWords: Uint32Array = new Uint32Array();
  readonly tokens = new Growing(Uint16Array);
  readonly vectors = new Growing(Uint8Array);
  readonly tokenOffsets: number[] = [0];
  /** By field number, each document's number of words. A field that no document has is missing. */
  readonly lengths: (Uint32Array | undefined)[] = [];
  totalLength = 0;
  /** By ordinal, a word's place in token order. */
  private order: Uint32Array = new Uint32Array();
  private readonly frequencies: number[] = [];
  private readonly extraCounts: number[] = [];
  private readonly numbers = new Map<string, number>();

  private constructor(
    readonly documentCount: number,
    private readonly wordsMayRepeat: boolean,
  ) {}

  static *gather(sources: readonly TokenSource[], live: Masks): Steps<Corpus> {
    const kept = sources.map((source, i) => {
      const mask = live[i];
      return [...Array(source.documentCount).keys()].filter((document) => !mask || hasBit(mask, document));
    });
    const documentCount = kept.reduce((sum, documents) => sum + documents.length, 0);
    const corpus = new Corpus(documentCount, sources.length > 1);
    for (const [i, source] of sources.entries()) {
      const renumbered = new Uint32Array(FIRST_WORD + source.wordCount);
      yield* inStepsOfUnits(kept[i].length, (at) => corpus.addDocument(source, kept[i][at], renumbered));
    }
    corpus.order = yield* sortWords(corpus.words);
    corpus.words = Array.from(corpus.order, (number) => corpus.words[number]);
    yield;
    corpus.rankWords();
    return corpus;
  }

  /** The numbers of the fields in use, ascending. */
  get fields(): number[] {
    return this.lengths.flatMap((lengths, field) => (lengths ? [field] : []));
  }

  /** For a token of the streams here. */
  wordOfToken(token: number): string {
    return this.words[this.tokenWords[this.rankedTokens[token] - FIRST_WORD]];
  }

  /** Visits each document, with chances to pause. */
  forEachDocument(visit: (document: number) => void): Steps<void> {
    return inStepsOfUnits(this.documentCount, (document) => {
      visit(document);
      return this.tokenOffsets[document + 1] - this.tokenOffsets[document];
    });
  }

  /** Places get those of the `marks` that hold for them. */
  *invert(marks: number): Steps<Occurrences> {
    const starts = new Uint32Array(this.words.length + 1);
    const next = new Uint32Array(this.words.length);
    yield* inSteps(0, this.words.length, LIGHT_STEP, (from, to) => {
      for (let ordinal = from; ordinal < to; ordinal++) {
        const number = this.order[ordinal];
        next[number] = starts[ordinal];
        starts[ordinal + 1] = starts[ordinal] + this.frequencies[number];
      }
    });
    const places = new Uint32Array(starts[this.words.length]);
    yield* this.forEachDocument((document) => this.placeWords(document, marks, next, places));
    return { starts, places };
  }

  /** Commonest first, and then by ordinal. */
  private rankWords(): void {
    const { frequencies, order } = this;
    let most = 0;
    for (const frequency of frequencies) most = Math.max(most, Math.min(frequency, MAX_RANKED_FREQUENCY));
    const classOf = (frequency: number): number => most - Math.min(frequency, most);
    const next = new Uint32Array(most + 2);
    next[0] = FIRST_WORD;
    for (const frequency of frequencies) next[classOf(frequency) + 1]++;
    for (let at = 0; at < most; at++) next[at + 1] += next[at];
    this.rankedTokens = new Uint32Array(FIRST_WORD + order.length);
    for (let token = 0; token < FIRST_WORD; token++) this.rankedTokens[token] = token;
    const onlyExtra = onlyExtraBitFor(order.length);
    this.tokenWords = new Uint32Array(order.length);
    this.wordTokens = order.map((number, ordinal) => {
      const token = next[classOf(frequencies[number])]++;
      this.tokenWords[token - FIRST_WORD] = ordinal;
      this.rankedTokens[FIRST_WORD + number] = token;
      return token | (this.extraCounts[number] === frequencies[number] ? onlyExtra : 0);
    });
  }

  private placeWords(document: number, marks: number, next: Uint32Array, places: Uint32Array): void {
    const units = this.tokens.items;
    let place = document;
    let nameMark = 0;
    for (
      let at = this.tokenOffsets[document], end = this.tokenOffsets[document + 1], lead = 0;
      at < end;
      at++, lead--
    ) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token >= FIRST_WORD) {
        places[next[token - FIRST_WORD]++] = place | (lead > 0 ? IN_LEAD : 0) | nameMark;
        nameMark = 0;
        continue;
      }
      if (token === EXTRAS) lead = 0;
      else if (token < MAX_FIELDS) {
        place = (token << 16) | document;
        lead = marks & IN_LEAD ? LEAD_WORDS + 1 : 0;
      }
      nameMark = marks & STARTS_NAME && token !== EXTRAS && startsName(units, at + 1, end) ? STARTS_NAME : 0;
    }
  }

  /** Returns how many units it had. */
  private addDocument(source: TokenSource, inSource: number, renumbered: Uint32Array): number {
    const units = source.tokensOf(inSource);
    const document = this.tokenOffsets.length - 1;
    let lengths: Uint32Array | undefined;
    for (let at = 0; at < units.length; at++) {
      let token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token >= FIRST_WORD) {
        if (!renumbered[token]) renumbered[token] = FIRST_WORD + this.numberOf(source.wordOfToken(token));
        token = renumbered[token];
        this.frequencies[token - FIRST_WORD]++;
        if (lengths) {
          lengths[document]++;
          this.totalLength++;
        } else this.extraCounts[token - FIRST_WORD]++;
      } else if (token < MAX_FIELDS) {
        this.lengths[token] ??= new Uint32Array(this.documentCount);
        lengths = this.lengths[token];
      } else if (token === EXTRAS) {
        // A field that has only an operator needs a scale too.
        if (lengths) lengths[document] ||= 1;
        lengths = undefined;
      }
      pushToken(this.tokens, token);
    }
    this.tokenOffsets.push(this.tokens.length);
    const row = source.vectorOf(inSource);
    if (row) this.vectors.append(row);
    return units.length;
  }

  private numberOf(word: string): number {
    if (this.wordsMayRepeat) {
      const known = this.numbers.get(word);
      if (known !== undefined) return known;
      this.numbers.set(word, this.words.length);
    }
    this.frequencies.push(0);
    this.extraCounts.push(0);
    return this.words.push(word) - 1;
  }
}
