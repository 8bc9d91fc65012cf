import { hasBit } from '../../bitmap.js';
import type { Masks } from '../../engine.js';
import { EXTRAS, FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../format.js';
import type { Steps } from '../../pacing.js';
import { Growing } from '../growing.js';
import { longToken, pushToken, type TokenSource } from './tokens.js';

/** Marks a place as lying in its field's lead. */
export const IN_LEAD = 1 << 24;

/** Where each word occurs: `places` holds field × 65,536 + document, once for each occurrence, in document order. */
export interface Occurrences {
  readonly starts: Uint32Array;
  readonly places: Uint32Array;
}

/**
 * The documents of one new segment, over one word list. Words are numbered by first appearance, which gives common
 * words short tokens and makes the result independent of how the documents were batched.
 */
export class Corpus {
  /** Byte strings. */
  readonly words: string[] = [];
  readonly tokens = new Growing(Uint16Array);
  readonly tokenOffsets: number[] = [0];
  /** By field number, each document's number of words. A field that no document has is missing. */
  readonly lengths: (Uint32Array | undefined)[] = [];
  totalLength = 0;
  private readonly frequencies: number[] = [];
  private readonly ordinals = new Map<string, number>();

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
      for (const document of kept[i]) {
        corpus.addDocument(source, source.tokensOf(document), renumbered);
        if (corpus.tokenOffsets.length % 64 === 0) yield;
      }
    }
    return corpus;
  }

  /** The numbers of the fields in use, ascending. */
  get fields(): number[] {
    return this.lengths.flatMap((lengths, field) => (lengths ? [field] : []));
  }

  *invert(leadWords: number): Steps<Occurrences> {
    const starts = new Uint32Array(this.words.length + 1);
    for (let word = 0; word < this.words.length; word++) starts[word + 1] = starts[word] + this.frequencies[word];
    const places = new Uint32Array(starts[this.words.length]);
    const next = starts.slice();
    for (let document = 0; document < this.documentCount; document++) {
      this.placeWords(document, leadWords, next, places);
      if (document % 64 === 0) yield;
    }
    return { starts, places };
  }

  private placeWords(document: number, leadWords: number, next: Uint32Array, places: Uint32Array): void {
    const units = this.tokens.items;
    let place = document;
    for (
      let at = this.tokenOffsets[document], end = this.tokenOffsets[document + 1], lead = 0;
      at < end;
      at++, lead--
    ) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token >= FIRST_WORD) places[next[token - FIRST_WORD]++] = lead > 0 ? place | IN_LEAD : place;
      else if (token === EXTRAS) lead = 0;
      else if (token < MAX_FIELDS) {
        place = (token << 16) | document;
        lead = leadWords + 1;
      }
    }
  }

  private addDocument(source: TokenSource, units: Uint16Array, renumbered: Uint32Array): void {
    const document = this.tokenOffsets.length - 1;
    let lengths: Uint32Array | undefined;
    for (let at = 0; at < units.length; at++) {
      let token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token >= FIRST_WORD) {
        if (!renumbered[token]) renumbered[token] = FIRST_WORD + this.ordinalOf(source.word(token - FIRST_WORD));
        token = renumbered[token];
        this.frequencies[token - FIRST_WORD]++;
        if (lengths) {
          lengths[document]++;
          this.totalLength++;
        }
      } else if (token < MAX_FIELDS) {
        this.lengths[token] ??= new Uint32Array(this.documentCount);
        lengths = this.lengths[token];
      } else if (token === EXTRAS) lengths = undefined;
      pushToken(this.tokens, token);
    }
    this.tokenOffsets.push(this.tokens.length);
  }

  private ordinalOf(word: string): number {
    if (this.wordsMayRepeat) {
      const known = this.ordinals.get(word);
      if (known !== undefined) return known;
      this.ordinals.set(word, this.words.length);
    }
    this.frequencies.push(0);
    return this.words.push(word) - 1;
  }
}
