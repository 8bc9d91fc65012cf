import { toByteString } from '../platform/bytes.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Analyser, WordSplitter } from './analyser.js';
import { EXTRAS, FIRST_WORD, ITEM_BREAK } from './constants.js';
import { Growing } from './growing.js';
import { PieceTable } from './piece-table.js';
import type { TextBatch } from './text-batch.js';
import { isExtra } from './text-words.js';
import { pushToken, type TokenSource } from './tokens.js';

/** Longer pieces seldom come twice: they are URLs, or sentences of a script with no spaces. */
const MAX_CACHED_PIECE = 32;
/** Characters to read between chances to pause. */
const STRIDE = 32768;
/** Differs between processes, so that no fixed text can fill one chain of the table. */
const HASH_SEED = (Math.random() * 2 ** 30) | 0;

/** Turns documents into token streams. */
export class Tokeniser implements TokenSource {
  private readonly words: string[] = [];
  private readonly wordTokens = new Map<string, number>();
  private readonly stream = new Growing(Uint16Array);
  private readonly extras = new Growing(Uint16Array);
  private readonly offsets: number[] = [0];
  private readonly vectors: Uint8Array[] = [];
  private readonly pieces = new PieceTable();
  /** For each cached piece: its numbers of plain and of extra units, and then those units. */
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
      let hash = HASH_SEED;
      for (; at < text.length; at++) {
        const unit = text.charCodeAt(at);
        if (unit < 128 && separators[unit] === 1) break;
        hash = Math.imul(hash ^ unit, 0x01000193);
      }
      if (at - start > MAX_CACHED_PIECE) this.splitter.split(text, start, at);
      else if (at > start) this.readPiece(text, start, at - start, hash);
    }
    return at;
  }

  private readPiece(text: string, start: number, length: number, hash: number): void {
    const cached = this.pieces.get(text, start, length, hash);
    if (cached < 0) {
      this.learnPiece(text, start, length, hash);
      return;
    }
    const units = this.pieceUnits.items;
    let at = cached + 2;
    for (const end = at + units[cached]; at < end; at++) this.stream.push(units[at]);
    for (const end = at + units[cached + 1]; at < end; at++) this.extras.push(units[at]);
  }

  private learnPiece(text: string, start: number, length: number, hash: number): void {
    const { stream, extras, pieceUnits } = this;
    const streamStart = stream.length;
    const extrasStart = extras.length;
    this.splitter.split(text, start, start + length);
    this.pieces.add(text, start, length, hash, pieceUnits.length);
    pieceUnits.push(stream.length - streamStart);
    pieceUnits.push(extras.length - extrasStart);
    for (let at = streamStart; at < stream.length; at++) pieceUnits.push(stream.items[at]);
    for (let at = extrasStart; at < extras.length; at++) pieceUnits.push(extras.items[at]);
  }

  private tokenOf(word: string): number {
    let token = this.wordTokens.get(word);
    if (token === undefined) {
      token = FIRST_WORD + this.words.length;
      this.words.push(word);
      this.wordTokens.set(word, token);
    }
    return token;
  }
}
