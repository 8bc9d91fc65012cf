import { toByteString } from '../platform/bytes.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Analyser, WordSplitter } from './analyser.js';
import { EXTRAS, FIRST_WORD, ITEM_BREAK, LONG_TOKEN } from './constants.js';
import { Growing } from './growing.js';
import { EMPTY_HASH, hashOf, hashWith, SliceTable } from './slice-table.js';
import type { TextBatch } from './text-batch.js';
import { isExtra } from './text-words.js';
import { pushToken, type TokenSource } from './tokens.js';

/** Longer pieces seldom come twice: they are URLs, or sentences of a script with no spaces. */
const MAX_CACHED_PIECE = 32;
/** Characters to read between chances to pause. */
const STRIDE = 32768;
/** V8 copies a slice this short. A longer one would keep its whole document in memory. */
const LONGEST_PLAIN_WORD = 12;
const [LETTER_A, LETTER_Z] = [0x61, 0x7a];

/** Every analyser takes a run of `a-z` for one word, just as it is. */
function isPlainWord(text: string, start: number, end: number): boolean {
  let at = start;
  while (at < end && text.charCodeAt(at) >= LETTER_A && text.charCodeAt(at) <= LETTER_Z) at++;
  return at === end && end - start <= LONGEST_PLAIN_WORD;
}

/** Turns documents into token streams. */
export class Tokeniser implements TokenSource {
  private readonly words: string[] = [];
  private readonly wordTokens = new SliceTable();
  private readonly stream = new Growing(Uint16Array);
  private readonly extras = new Growing(Uint16Array);
  private readonly offsets: number[] = [0];
  private readonly vectors: Uint8Array[] = [];
  /** A piece's value is its one unit, or else `LONG_TOKEN` more than its place in `pieceUnits`. */
  private readonly pieces = new SliceTable();
  /** For each piece that is not one unit: its numbers of plain and of extra units, and then those units. */
  private readonly pieceUnits = new Growing(Uint16Array);
  private readonly separators: Uint8Array;
  private readonly splitter: WordSplitter;

  constructor(analyser: Analyser) {
    this.separators = analyser.separators;
    this.splitter = analyser.createSplitter((word, role) =>
      pushToken(isExtra(role) ? this.extras : this.stream, this.tokenOf(word)),
    );
  }

  get documentCount(): number {
    return this.offsets.length - 1;
  }

  get wordCount(): number {
    return this.words.length;
  }

  wordOfToken(token: number): string {
    return toByteString(this.words[token - FIRST_WORD]);
  }

  tokensOf(document: number): Uint16Array {
    return this.stream.items.subarray(this.offsets[document], this.offsets[document + 1]);
  }

  vectorOf(document: number): Uint8Array | undefined {
    return this.vectors[document];
  }

  *add({ texts, fields, ends, vectors }: TextBatch): Steps<void> {
    this.vectors.push(...vectors);
    let item = 0;
    let unpaused = 0;
    for (const end of ends) {
      for (let field = -1; item < end; field = fields[item++]) {
        if (fields[item] !== field) this.endField();
        this.stream.push(fields[item] === field ? ITEM_BREAK : fields[item]);
        for (let at = 0; at < texts[item].length; ) {
          const next = this.readText(texts[item], at);
          unpaused += next - at;
          at = next;
          if (unpaused < STRIDE) continue;
          unpaused = 0;
          yield;
        }
      }
      this.endField();
      this.offsets.push(this.stream.length);
    }
  }

  private endField(): void {
    if (this.extras.length === 0) return;
    this.stream.push(EXTRAS);
    this.stream.append(this.extras.view());
    this.extras.length = 0;
  }

  /** Reads about a stride of pieces, and returns where it stopped. */
  private readText(text: string, from: number): number {
    const { separators } = this;
    const stop = Math.min(text.length, from + STRIDE);
    let at = from;
    for (; at < stop; at++) {
      const start = at;
      let hash = EMPTY_HASH;
      for (; at < text.length; at++) {
        const unit = text.charCodeAt(at);
        if (unit < 128 && separators[unit] === 1) break;
        hash = hashWith(hash, unit);
      }
      if (at - start > MAX_CACHED_PIECE) this.splitter.split(text, start, at);
      else if (at > start) this.readPiece(text, start, at - start, hash);
    }
    return at;
  }

  private readPiece(text: string, start: number, length: number, hash: number): void {
    const value = this.pieces.get(text, start, length, hash);
    if (value < 0) this.pieces.add(text, start, length, hash, this.learnPiece(text, start, start + length));
    else if (value < LONG_TOKEN) this.stream.push(value);
    else this.replayPiece(value - LONG_TOKEN);
  }

  private replayPiece(record: number): void {
    const units = this.pieceUnits.items;
    let at = record + 2;
    for (const end = at + units[record]; at < end; at++) this.stream.push(units[at]);
    for (const end = at + units[record + 1]; at < end; at++) this.extras.push(units[at]);
  }

  /** Splits the piece, keeps what that wrote, and returns its value. */
  private learnPiece(text: string, start: number, end: number): number {
    const { stream, extras, pieceUnits } = this;
    const streamStart = stream.length;
    const extrasStart = extras.length;
    if (isPlainWord(text, start, end)) pushToken(stream, this.tokenOf(text.slice(start, end)));
    else this.splitter.split(text, start, end);
    if (stream.length === streamStart + 1 && extras.length === extrasStart) return stream.items[streamStart];
    const record = pieceUnits.length;
    pieceUnits.push(stream.length - streamStart);
    pieceUnits.push(extras.length - extrasStart);
    for (let at = streamStart; at < stream.length; at++) pieceUnits.push(stream.items[at]);
    for (let at = extrasStart; at < extras.length; at++) pieceUnits.push(extras.items[at]);
    return LONG_TOKEN + record;
  }

  private tokenOf(word: string): number {
    const hash = hashOf(word);
    const known = this.wordTokens.get(word, 0, word.length, hash);
    if (known >= 0) return known;
    const token = FIRST_WORD + this.words.push(word) - 1;
    this.wordTokens.add(word, 0, word.length, hash, token);
    return token;
  }
}
