// Splitting a text into words costs many times more than reading it. Most pieces are plain words with some punctuation,
// and a hash of their letters shows that they hold none of the words that are sought.
import type { Analyser } from '../../analysis/analyser.js';
import { Kind, MAX_WORD_LENGTH, Trait } from '../../analysis/constants.js';
import { FoldedText } from '../../analysis/fold.js';
import { isFullWidth } from '../../analysis/signs.js';
import { unicode } from '../../analysis/unicode.js';

/** What a UTF-16 unit is. A letter or a digit has its folded form in the bits from `FOLDED` on. */
const [ENDS_PIECE, ENDS_CHAIN, LINK, HAS_RULES] = [1, 2, 3, 4];
const [LETTER, DIGIT, UPPER, LOWER, FOLDED] = [8, 16, 32, 64, 7];
const [APOSTROPHE, FIRST_ARABIC, LAST_ARABIC] = [0x27, 0x600, 0x6ff];
const [HASH_BITS, PRIME] = [13, 0x9e3779b1 | 0];
/** A flag, an operator or a fraction. */
const hasSigns = (word: string): boolean => word[0] === '-' || isFullWidth(word) || word.includes('/');

/** By analyser, and then by unit. An entry is 0 until its unit has been met. */
const tables = new Map<Analyser, Int32Array>();

function classify(unit: number, { separators, version }: Analyser): number {
  if (unit < 128 && separators[unit]) return ENDS_PIECE;
  const text = new FoldedText(version);
  text.read(String.fromCharCode(unit), 0, 1);
  const [[point], [traits], kind] = [text.points, text.traits, text.kindAt(0)];
  const isSurrogate = unit >= 0xd800 && unit < 0xe000;
  if (text.length !== 1 || isSurrogate || point > 0xffff || unicode().traits[point] & Trait.composes) return HAS_RULES;
  if (point === APOSTROPHE || (point >= FIRST_ARABIC && point <= LAST_ARABIC)) return HAS_RULES;
  if (kind === Kind.separator) return ENDS_CHAIN;
  if (kind === Kind.link) return LINK;
  if (kind !== Kind.letter && kind !== Kind.digit) return HAS_RULES;
  const letterCase = (traits & Trait.upper ? UPPER : 0) | (traits & Trait.lower ? LOWER : 0);
  return (point << FOLDED) | (kind === Kind.letter ? LETTER : DIGIT) | letterCase;
}

function hashOf(word: string, length: number): number {
  let hash = 0;
  for (let at = 0; at < length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), PRIME);
  return hash;
}

export class PieceSieve {
  private readonly units: Int32Array;
  private passesAll = false;
  private readonly bits = new Int32Array(2 ** HASH_BITS / 32);

  /** `startLength` is at most the length of each start that will be added, or 0 if there is none. */
  constructor(
    private readonly analyser: Analyser,
    private readonly startLength: number,
  ) {
    this.units = tables.get(analyser) ?? new Int32Array(65536);
    tables.set(analyser, this.units);
  }

  addWord(word: string): void {
    // A spelling word comes with the word between its tildes.
    const plain = word[0] === '~' ? word.split('~')[1] : word;
    this.passesAll ||= hasSigns(plain);
    this.add(hashOf(plain, plain.length));
  }

  addStart(start: string): void {
    this.passesAll ||= hasSigns(start);
    this.add(hashOf(start, this.startLength));
  }

  /**
   * From the start of a piece, the start of the first that may hold a word, or that does not end before `limit`. It is
   * past the end of the text if there is none.
   */
  skip(text: string, from: number, limit: number): number {
    if (this.passesAll) return from;
    const { units, startLength } = this;
    const end = Math.min(limit, text.length);
    let pieceStart = from;
    // Of the runs of letters so far that links join.
    let chain = 0;
    let runs = 0;
    let chainFlags = 0;
    for (let at = from; at <= end; at++) {
      let entry = at < end ? units[text.charCodeAt(at)] : ENDS_PIECE;
      if (entry >= LETTER) {
        const runStart = at;
        let run = 0;
        // A capital at the start begins no part of a word.
        let flags = entry & ~UPPER;
        do {
          run = Math.imul(run ^ (entry >> FOLDED), PRIME);
          chain = Math.imul(chain ^ (entry >> FOLDED), PRIME);
          if (++at - runStart === startLength && this.has(run)) return pieceStart;
          entry = at < end ? units[text.charCodeAt(at)] : ENDS_PIECE;
          flags |= entry;
        } while (entry >= LETTER);
        chainFlags |= flags;
        const hasParts = (flags & LETTER && flags & DIGIT) || (flags & UPPER && flags & LOWER);
        if (hasParts || at - pieceStart > MAX_WORD_LENGTH || this.has(run)) return pieceStart;
        if (++runs > 1 && (chainFlags & DIGIT || startLength > 0 || this.has(chain))) return pieceStart;
        if (entry === LINK) continue;
      }
      if (entry === 0) units[text.charCodeAt(at)] = classify(text.charCodeAt(at), this.analyser);
      if (entry === 0 || entry === HAS_RULES || (at === end && end < text.length)) return pieceStart;
      if (entry === ENDS_PIECE) pieceStart = at + 1;
      chain = runs = chainFlags = 0;
    }
    return pieceStart;
  }

  private add(hash: number): void {
    this.bits[hash >>> (37 - HASH_BITS)] |= 1 << (hash >>> (32 - HASH_BITS));
  }

  private has(hash: number): boolean {
    return (this.bits[hash >>> (37 - HASH_BITS)] & (1 << (hash >>> (32 - HASH_BITS)))) !== 0;
  }
}
