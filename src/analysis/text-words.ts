import { FULL_WIDTH_OFFSET, Kind, MAX_MIXED_RUNS, MAX_WORD_LENGTH, MIN_FRAGMENT, Trait } from './constants.js';
import { FoldedText } from './fold.js';
import { AT_SIGN, digitsEnd, flagStart, fractionEnd, isAddressSign, isSign, operatorEnd } from './signs.js';
import { spellingWord } from './spelling-words.js';
import { textOf } from './unicode.js';

/** The first four have a position in the text; the rest are extra ways to find it. */
export const Role = {
  word: 0,
  character: 1,
  clusters: 2,
  symbol: 3,
  joined: 4,
  part: 5,
  span: 6,
  spelling: 7,
  /** A flag with its hyphens, or an operator. */
  signs: 8,
} as const;

export function isExtra(role: number): boolean {
  return role >= Role.joined;
}

/** Receives a word and its place in the original text. */
export type WordSink = (word: string, role: number, start: number, end: number) => void;

const [APOSTROPHE, PLUS, HASH, HYPHEN, DOT, SLASH, EQUALS] = [0x27, 0x2b, 0x23, 0x2d, 0x2e, 0x2f, 0x3d];
const [ALEF, LAM] = [0x627, 0x644];
/** Wa, bi, ka and fa, which Arabic writes in front of the article. */
const ARABIC_PARTICLES = [0x648, 0x628, 0x643, 0x641];

const startsWord = (kind: number): boolean => kind === Kind.letter || kind === Kind.digit;

/** A longer part is found inside its word, and would count twice. */
const isShortPart = (length: number): boolean => length > 1 && length < MIN_FRAGMENT;

/** Splits text into the words of the `text` profile. */
export class TextWords {
  private readonly text: FoldedText;

  constructor(
    private readonly sink: WordSink,
    private readonly version: number,
  ) {
    this.text = new FoldedText(version);
  }

  split(source: string, start: number, end: number): void {
    const { text } = this;
    text.read(source, start, end);
    for (let at = 0; at < text.length; ) {
      const kind = text.kindAt(at);
      if (startsWord(kind)) at = this.readChain(at);
      else if (kind === Kind.character) at = this.readCharacters(at);
      else if (kind === Kind.cluster) at = this.readClusters(at);
      else if (kind === Kind.emoji || kind === Kind.flag) at = this.readSymbol(at);
      else if (this.version >= 3 && isSign(text.points[at])) at = this.readSigns(at);
      else at++;
    }
  }

  private emit(start: number, end: number, role: number, skipped = 0): void {
    const { points, starts, ends } = this.text;
    const from = start + skipped;
    this.sink(textOf(points, from, Math.min(end, from + MAX_WORD_LENGTH)), role, starts[start], ends[end - 1]);
  }

  private readSigns(start: number): number {
    const { text } = this;
    if (isAddressSign(text, start)) this.sink(AT_SIGN, Role.symbol, text.starts[start], text.ends[start]);
    let runEnd = start + 1;
    while (isSign(text.pointAt(runEnd))) runEnd++;
    const flag = flagStart(text, start, runEnd);
    if (flag < runEnd) {
      const end = this.readChain(runEnd);
      this.emitJoined(runEnd, end, Role.signs, runEnd - flag);
      return end;
    }
    const end = operatorEnd(text, start, runEnd);
    if (end > start) this.emitPoints(start, end, Role.signs, (point) => point + FULL_WIDTH_OFFSET);
    return runEnd;
  }

  private emitPoints(start: number, end: number, role: number, change: (point: number) => number): void {
    const { points, starts, ends } = this.text;
    this.sink(textOf(points.slice(start, end).map(change), 0, end - start), role, starts[start], ends[end - 1]);
  }

  /** Reads words linked by `-'._`, and then gives their joined form. */
  private readChain(first: number): number {
    const { text } = this;
    for (let start = first, previousLength = 0; ; ) {
      const end = this.wordEnd(start);
      const linked = text.kindAt(end) === Kind.link && startsWord(text.kindAt(end + 1));
      // The s of baker's and the l of l'hôtel would match every text of their language.
      const isClitic =
        end - start === 1 &&
        text.kindAt(start) === Kind.letter &&
        ((previousLength > 1 && text.points[start - 1] === APOSTROPHE) ||
          (linked && text.points[end] === APOSTROPHE && text.kindAt(end + 2) === Kind.letter));
      if (!isClitic) this.emitWord(start, end);
      this.emitCamelParts(start, end);
      if (this.version >= 2) this.emitDigitParts(start, end);
      if (!linked) {
        if (start > first) this.emitJoined(first, end, Role.joined, 0);
        if (this.version >= 3) this.emitNumbers(first, end, start > first);
        return end;
      }
      previousLength = end - start;
      start = end + 1;
    }
  }

  private emitWord(start: number, end: number): void {
    const { text } = this;
    const article = this.articleLength(start, end);
    this.emit(start, end, Role.word, article);
    const hasPlus = this.version >= 3 && text.pointAt(end) === PLUS && this.endsName(end + 1);
    const spelling = text.hasAccents || hasPlus ? spellingWord(text, start + article, end, hasPlus) : undefined;
    if (spelling !== undefined) this.sink(spelling, Role.spelling, text.starts[start], text.ends[end - 1]);
  }

  /** Whether the plus before this is that of `S24+`, and not of `a+b`, `x1++` or `n+=`. */
  private endsName(at: number): boolean {
    const { text } = this;
    return !startsWord(text.kindAt(at)) && text.pointAt(at) !== PLUS && text.pointAt(at) !== EQUALS;
  }

  /** C++ and C# keep their signs. */
  private wordEnd(start: number): number {
    const { text } = this;
    let end = start + 1;
    while (startsWord(text.kindAt(end)) || text.kindAt(end) === Kind.mark) end++;
    if (text.kindAt(end) !== Kind.sign || text.kindAt(end - 1) !== Kind.letter) return end;
    if (text.points[end] === HASH) return end - start === 1 && text.kindAt(end + 1) !== Kind.letter ? end + 1 : end;
    const doubled = end + 1 < text.length && text.points[end + 1] === PLUS;
    return doubled && text.kindAt(end + 2) !== Kind.letter ? end + 2 : end;
  }

  /** Arabic joins its article to the front of a word, where it would hide the word from a search by prefix. */
  private articleLength(start: number, end: number): number {
    const { points } = this.text;
    if (end - start < 4 || points[start] < ALEF) return 0;
    if ((points[start] === ALEF || points[start] === LAM) && points[start + 1] === LAM) return 2;
    const afterParticle = end - start >= 5 && points[start + 1] === ALEF && points[start + 2] === LAM;
    return afterParticle && ARABIC_PARTICLES.includes(points[start]) ? 3 : 0;
  }

  /** A part starts at the capital of `getUser`, and at the last capital of `XMLParser`. */
  private emitCamelParts(start: number, end: number): void {
    const { traits } = this.text;
    let from = start;
    for (let at = start + 1; at < end; at++) {
      if ((traits[at] & Trait.upper) === 0) continue;
      const endsAcronym = traits[at - 1] & Trait.upper && at + 2 < end && traits[at + 1] & traits[at + 2] & Trait.lower;
      if (!endsAcronym && (traits[at - 1] & Trait.lower) === 0) continue;
      if (isShortPart(at - from)) this.emit(from, at, Role.part);
      from = at;
    }
    if (from > start && isShortPart(end - from)) this.emit(from, end, Role.part);
  }

  /** Gives the 512 of `512GB`. A longer number is found inside its word. */
  private emitDigitParts(start: number, end: number): void {
    let runs = 0;
    for (let at = start; at < end && runs <= MAX_MIXED_RUNS; at = this.runEnd(at, end)) runs++;
    if (runs === 1 || runs > MAX_MIXED_RUNS) return;
    for (let at = start, next = start; at < end; at = next) {
      next = this.runEnd(at, end);
      if (this.text.kindAt(at) === Kind.digit && next - at < MIN_FRAGMENT) this.emit(at, next, Role.part);
    }
  }

  /** The end of a run of digits, or of a run with none. */
  private runEnd(start: number, limit: number): number {
    const isDigit = this.text.kindAt(start) === Kind.digit;
    let end = start + 1;
    while (end < limit && (this.text.kindAt(end) === Kind.digit) === isDigit) end++;
    return end;
  }

  private isBetweenDigits(at: number): boolean {
    return this.text.kindAt(at - 1) === Kind.digit && this.text.kindAt(at + 1) === Kind.digit;
  }

  private isPoint(at: number): boolean {
    return this.text.pointAt(at) === DOT && this.isBetweenDigits(at);
  }

  /**
   * A dot between digits stays, so that 3.5 is not 35. From analyser 3 on, so does any link between digits beside such a
   * dot, so that 1.2-3 is not 1.23. A flag's `hyphens` stand before `start`.
   */
  private emitJoined(start: number, end: number, role: number, hyphens: number): void {
    const { text } = this;
    const joined = new Array<number>(hyphens).fill(HYPHEN);
    let hasPoint = false;
    for (let at = start; at < end && !hasPoint && this.version >= 3; at++) hasPoint = this.isPoint(at);
    for (let at = start; at < end && joined.length < MAX_WORD_LENGTH; at++) {
      if (text.kindAt(at) !== Kind.link || this.isPoint(at)) joined.push(text.points[at]);
      else if (hasPoint && this.isBetweenDigits(at)) joined.push(HYPHEN);
    }
    this.sink(textOf(joined, 0, joined.length), role, text.starts[start - hyphens], text.ends[end - 1]);
  }

  /** Gives the 7.88.1 of `curl-7.88.1`, and a fraction that starts with the chain. */
  private emitNumbers(start: number, end: number, isLinked: boolean): void {
    const { text } = this;
    for (let at = start; isLinked && at < end; at++) {
      const from = at;
      const firstEnd = digitsEnd(text, from);
      for (at = firstEnd; at > from && this.isPoint(at); ) at = digitsEnd(text, at + 1);
      if (at > firstEnd && at - from < end - start) this.emit(from, at, Role.part);
    }
    const fraction = fractionEnd(text, start, end);
    if (fraction > start) this.emitPoints(start, fraction, Role.joined, (point) => (point < 128 ? point : SLASH));
  }

  private readCharacters(start: number): number {
    let at = start;
    for (; this.text.kindAt(at) === Kind.character; at++) {
      this.emit(at, at + 1, Role.character);
      if (at > start) this.emit(at - 1, at + 1, Role.span);
    }
    return at;
  }

  /** Gives each pair and triple of clusters, or the cluster itself when it stands alone. */
  private readClusters(start: number): number {
    const { text } = this;
    let [twoBack, oneBack, at] = [-1, -1, start];
    while (text.kindAt(at) === Kind.cluster) {
      let end = at + 1;
      while (text.kindAt(end) === Kind.mark) end++;
      if (oneBack >= 0) this.emit(oneBack, end, Role.clusters);
      if (twoBack >= 0) this.emit(twoBack, end, Role.span);
      // A consonant with its vowel mark can be a whole word.
      if (end - at > 1 && (oneBack >= 0 || text.kindAt(end) === Kind.cluster)) this.emit(at, end, Role.part);
      twoBack = oneBack;
      oneBack = at;
      at = end;
    }
    if (twoBack < 0) this.emit(start, at, Role.clusters);
    return at;
  }

  private readSymbol(start: number): number {
    const isFlag = this.text.kindAt(start) === Kind.flag && this.text.kindAt(start + 1) === Kind.flag;
    const end = start + (isFlag ? 2 : 1);
    this.emit(start, end, Role.symbol);
    return end;
  }
}

export interface Word {
  readonly text: string;
  readonly role: number;
  readonly start: number;
  readonly end: number;
}
