import { Anchor, MIN_FRAGMENT, Reach } from '../../../analysis/constants.js';
import { editTest, soundTest, type WordTest } from '../../../analysis/near-words.js';
import type { KeyedWord } from '../../../analysis/word-keys.js';
import { overlapOf, reachesInside, reachesOnlyItself, searchedPrefix } from '../../../analysis/word-match.js';
import { SIGNATURE_BLOCK, SIGNATURE_LETTERS, type SortedWords, signatureOf } from '../segment/sorted-words.js';
import type { KeyList } from './key-table.js';
import type { WordList } from './word-list.js';
import { WordWalk } from './word-walk.js';

const LETTERS = (1 << SIGNATURE_LETTERS) - 1;
/** Sieving this many signatures costs as much as reading one word. */
const SIGNATURES_PER_WORD = 32;

/** A word of one list that a probe reaches. */
export interface ReachedWord {
  /** A byte string. */
  readonly text: string;
  readonly list: number;
  readonly ordinal: number;
  readonly shared: number;
  readonly anchors: number;
}

/** How many words a lookup may still read. Once it is spent, the answers are not whole. */
export interface Allowance {
  left: number;
}

/** Appends the ordinals, within a range of one block, of the signatures that may be within one edit or two. */
function sieve(signatures: Int32Array, from: number, to: number, own: number, edits: number, passed: number[]): void {
  const shortest = (own >>> SIGNATURE_LETTERS) - edits;
  const letters = own & LETTERS;
  const others = ~own & LETTERS;
  const first = from - (from % SIGNATURE_BLOCK);
  const second = edits - 1;
  for (let at = from - first, end = to - first; at < end; at++) {
    let lost = letters & ~signatures[at];
    let gained = others & signatures[at];
    lost &= lost - 1;
    gained &= gained - 1;
    if (((lost & (lost - second)) | (gained & (gained - second))) !== 0) continue;
    if (((signatures[at] >>> SIGNATURE_LETTERS) - shortest) >>> 0 <= 2 * edits) passed.push(first + at);
  }
}

/** Finds words in one list by their letters. Every candidate from a key or a signature is checked against the word itself. */
export class Lexicon {
  private readonly words: SortedWords;

  constructor(
    private readonly list: WordList,
    private readonly number: number,
    private readonly allowance: Allowance,
    /** What it finds goes here. A word that is near in two ways comes twice. */
    private readonly reached: ReachedWord[],
  ) {
    this.words = list.words;
  }

  addWord(word: string, shared: number): void {
    const ordinal = this.words.find(word);
    if (ordinal >= 0) this.add(word, ordinal, shared, Anchor.both);
  }

  addReached(query: KeyedWord, reach: number): void {
    if (reach & Reach.misspelt) this.addMisspelt(query, reach);
    else if (reach < Reach.oneEdit) this.addFamily(query, reach);
    else if (query.isSpelt) this.addNear(query, reach);
  }

  /** The words that a text starts with, from `shortest` to `longest` code points. */
  addBeginnings(text: KeyedWord, shortest: number, longest: number, shared: number): void {
    for (let length = shortest; length <= longest; length++) {
      const start = text.prefix(length);
      const ordinal = this.words.firstFrom(start);
      const word = ordinal < this.words.size ? this.words.at(ordinal) : '';
      if (!word.startsWith(start)) return;
      if (word.length === start.length) this.add(start, ordinal, shared, Anchor.both);
    }
  }

  /** Among a range of ordinals, the words that hold a text after their start. */
  addHolding({ bytes, length }: KeyedWord, from: number, to: number): void {
    for (let ordinal = from; ordinal < to; ordinal++) {
      const word = this.words.at(ordinal);
      if (word.includes(bytes, 1)) this.add(word, ordinal, length, 0);
    }
  }

  private add(text: string, ordinal: number, shared: number, anchors: number): void {
    this.reached.push({ text, list: this.number, ordinal, shared, anchors });
  }

  private spend(words: number): boolean {
    this.allowance.left -= words;
    return this.allowance.left >= 0;
  }

  private ordinalsOf(keyed: KeyList): number[] {
    return this.spend(keyed.cost) ? keyed.ordinals() : [];
  }

  /** The words that hold the query's letters from `first` on, anywhere but at their start, are among these. */
  private underRarestFragment(query: KeyedWord, first: number): number[] {
    let rarest = this.list.wordsUnder(query.fragmentKey(first));
    for (let start = first + 1; start + MIN_FRAGMENT <= query.length && rarest.cost > 0; start++) {
      const keyed = this.list.wordsUnder(query.fragmentKey(start));
      if (keyed.cost < rarest.cost) rarest = keyed;
    }
    return this.ordinalsOf(rarest);
  }

  private addFamily(query: KeyedWord, asked: number): void {
    const reach = asked & ~Reach.run;
    const { words } = this;
    if (reachesOnlyItself(query.length, reach)) {
      this.addWord(query.bytes, query.length);
      return;
    }
    const prefix = query.prefix(searchedPrefix(query.bytes, query.length, reach));
    const check = (ordinal: number, word: string): void => {
      const overlap = overlapOf(query.bytes, word, reach);
      if (overlap) this.add(word, ordinal, overlap.shared, overlap.anchors);
    };
    const [first, end] = words.starting(prefix);
    const [runFirst, runEnd] = asked & Reach.run ? words.longerThan(query.bytes) : [end, end];
    if (!this.spend(end - first - (runEnd - runFirst))) return;
    for (let ordinal = first; ordinal < runFirst; ordinal++) check(ordinal, words.at(ordinal));
    for (let ordinal = runEnd; ordinal < end; ordinal++) check(ordinal, words.at(ordinal));
    if (!reachesInside(query.length, reach)) return;
    for (const ordinal of this.underRarestFragment(query, 0)) {
      const word = ordinal >= first && ordinal < end ? '' : words.at(ordinal);
      if (word.includes(query.bytes)) check(ordinal, word);
    }
  }

  private addMisspelt(query: KeyedWord, reach: number): void {
    const wanted = { beginnings: false, completions: (reach & Reach.completions) > 0, allowsEdit: true };
    const found = WordWalk.along(this.words, query.bytes, wanted);
    if (!this.spend(found.length)) return;
    for (const { ordinal, isEqual } of found)
      this.add(this.words.at(ordinal), ordinal, 0, isEqual ? Anchor.both : Anchor.start);
  }

  private addNear(query: KeyedWord, reach: number): void {
    const sound = reach & Reach.sound ? query.soundKey() : undefined;
    if (sound !== undefined) this.addPassing(this.ordinalsOf(this.list.wordsUnder(sound)), soundTest(query));
    if (reach & Reach.twoEdits) this.addPassing(this.withSameFirstLetter(query, 2), editTest(query, 2));
    if (reach & Reach.oneEdit)
      this.addPassing([...this.withSameFirstLetter(query, 1), ...this.withOtherFirstLetter(query)], editTest(query, 1));
  }

  private addPassing(ordinals: readonly number[], passes: WordTest): void {
    for (let at = 0; at < ordinals.length; at++) {
      const word = this.words.at(ordinals[at]);
      if (passes(word)) this.add(word, ordinals[at], 0, Anchor.both);
    }
  }

  /** Those words are one stretch of the list, which is sieved by signature. */
  private withSameFirstLetter(query: KeyedWord, edits: number): number[] {
    const [first, end] = this.words.starting(query.prefix(1));
    const own = signatureOf(query.bytes, 0, query.bytes.length);
    const passed: number[] = [];
    if (!this.spend((end - first) / SIGNATURES_PER_WORD)) return passed;
    for (let block = Math.floor(first / SIGNATURE_BLOCK); block * SIGNATURE_BLOCK < end; block++) {
      const [from, to] = [Math.max(first, block * SIGNATURE_BLOCK), Math.min(end, (block + 1) * SIGNATURE_BLOCK)];
      sieve(this.words.signatures(block), from, to, own, edits, passed);
    }
    return this.spend(passed.length) ? passed : [];
  }

  /** The first letter is wrong, missing, one too many, or swapped with the second. */
  private withOtherFirstLetter(query: KeyedWord): number[] {
    const rest = query.another(query.tail);
    const isShort = query.length <= MIN_FRAGMENT;
    const short = isShort ? this.ordinalsOf(this.list.wordsUnder(query.tailKey())) : [];
    const filed = query.length < MIN_FRAGMENT ? short : short.concat(this.underRarestFragment(query, Number(!isShort)));
    const found = [rest.bytes, rest.prefix(1) + query.prefix(1) + rest.tail].map((word) => this.words.find(word));
    return [...filed, ...found.filter((ordinal) => ordinal >= 0)];
  }
}
