import { Accent, Kind, Script, Trait } from './constants.js';
import { compose, pointAt, unicode } from './unicode.js';

const [APOSTROPHE, HYPHEN, LETTER_I, LETTER_N, LETTER_T] = [0x27, 0x2d, 0x69, 0x6e, 0x74];
/** The zero-width non-joiner, which Persian writes between the parts of a word. */
const HALF_SPACE = 0x200c;
/** It folds to a letter, and yet the accents after it belong to the letter before. */
const IOTA_SUBSCRIPT = 0x345;

const isVulgarFraction = (point: number): boolean =>
  (point >= 0xbc && point <= 0xbe) || (point >= 0x2150 && point <= 0x215e);

/**
 * Text in its searchable form: one case, one width, no optional accents and no invisible characters. From analyser 2
 * on, it notes the accents that it drops, reads a half space as a hyphen, and reads n't as nt. From analyser 3 on, it
 * reads 1½ as 1-1/2.
 */
export class FoldedText {
  length = 0;
  readonly points: number[] = [];
  /** The kind of each folded code point, with the case of the original. */
  readonly traits: number[] = [];
  /** The `Accent` bits that each has lost. */
  readonly accents: number[] = [];
  /** Where each came from in the original, in UTF-16 units. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  hasAccents = false;
  private readonly tables = unicode();
  /** The position to which a combining accent would belong. */
  private base = 0;
  /** Where the original has a half space that follows the last code point, or -1. */
  private halfSpace = -1;

  constructor(private readonly version: number) {}

  read(text: string, start: number, end: number): void {
    const { traits, folds } = this.tables;
    this.length = 0;
    this.hasAccents = false;
    this.halfSpace = -1;
    let hasApostrophe = false;
    for (let at = start, next = start; at < end; at = next) {
      const point = pointAt(text, at);
      next = at + (point > 0xffff ? 2 : 1);
      const letterCase = traits[point] & (Trait.upper | Trait.lower);
      if (
        this.version >= 3 &&
        isVulgarFraction(point) &&
        this.length > 0 &&
        this.kindAt(this.length - 1) === Kind.digit
      )
        this.append(HYPHEN, Kind.link, at, at);
      const first = this.length;
      const previous = first > 0 ? this.points[first - 1] : 0;
      if ((traits[point] & Trait.folds) === 0) this.push(point, letterCase, at, next);
      else if (point < 0x80) this.push(point | 0x20, letterCase, at, next);
      else for (const folded of folds.of(point)) this.push(folded, letterCase, at, next);
      if (this.version < 2) continue;

      const isSubscript = point === IOTA_SUBSCRIPT && traits[previous] & Script.takesAccents;
      if (this.length > first && !isSubscript) this.base = first;
      const wasComposed = first > 0 && this.points[first - 1] !== previous;
      if (traits[point] & Script.accented && !wasComposed) this.noteAccents(point);
      if (point === HALF_SPACE && this.halfSpace < 0) this.halfSpace = at;
      hasApostrophe ||= previous === APOSTROPHE;
    }
    if (hasApostrophe) this.closeNegations();
  }

  pointAt(position: number): number {
    return position >= 0 && position < this.length ? this.points[position] : 0;
  }

  kindAt(position: number): number {
    return position < this.length ? this.traits[position] & Trait.kind : Kind.separator;
  }

  private push(point: number, letterCase: number, start: number, end: number): void {
    const traits = this.tables.traits[point];
    const last = this.length - 1;
    const composed = traits & Trait.composes && last >= 0 ? compose(this.points[last], point) : 0;
    if (composed !== 0) this.points[last] = composed;
    if (composed !== 0 || (traits & Trait.kind) === Kind.ignored) {
      if (last >= 0) this.ends[last] = end;
      return;
    }
    if (this.halfSpace >= 0 && last >= 0 && traits & this.tables.traits[this.points[last]] & Script.arabicLetter) {
      this.ends[last] = this.halfSpace;
      this.append(HYPHEN, Kind.link, this.halfSpace, start);
    }
    this.halfSpace = -1;
    this.append(point, (traits & Trait.kind) | letterCase, start, end);
  }

  private append(point: number, traits: number, start: number, end: number, accents = 0): void {
    this.points[this.length] = point;
    this.traits[this.length] = traits;
    this.accents[this.length] = accents;
    this.starts[this.length] = start;
    this.ends[this.length++] = end;
  }

  private noteAccents(point: number): void {
    const sets = this.tables.accents.of(point);
    for (let offset = 0, at = this.base; offset < sets.length && at < this.length; offset++, at++) {
      if ((this.tables.traits[this.points[at]] & Script.takesAccents) === 0) continue;
      // The dot of İ is the one that i always has.
      this.accents[at] |= this.points[at] === LETTER_I ? sets[offset] & ~Accent.dotAbove : sets[offset];
      this.hasAccents = true;
    }
  }

  /** Drops the apostrophe of each n't that ends a word, since "can't" is not the word `can`. */
  private closeNegations(): void {
    const { points, traits, accents, starts, ends, length } = this;
    const isNegation = (at: number): boolean => {
      if (points[at] !== APOSTROPHE || at === 0 || at + 1 === length) return false;
      const after = at + 2 < length ? traits[at + 2] & Trait.kind : Kind.separator;
      const endsWord = after !== Kind.letter && after !== Kind.digit && after !== Kind.mark;
      return endsWord && points[at - 1] === LETTER_N && points[at + 1] === LETTER_T;
    };
    this.length = 0;
    for (let at = 0; at < length; at++) {
      const closes = isNegation(at);
      if (closes) at++;
      // The t loses its case, so that it starts no part as a capital would.
      this.append(points[at], closes ? Kind.letter : traits[at], starts[at], ends[at], accents[at]);
    }
  }
}
