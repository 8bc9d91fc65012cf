import { Kind, MAX_WORD_LENGTH, Trait } from './constants.js';
import { PaperWords } from './paper-words.js';
import type { Profile, ProfileName } from './profile.js';
import { isSign } from './signs.js';
import { Role, TextWords, type Word, type WordSink } from './text-words.js';
import { unicode } from './unicode.js';

export interface WordSplitter {
  /** Gives the sink each word from `start` up to `end`. */
  split(text: string, start: number, end: number): void;
}

/** A splitter keeps buffers as long as its longest text, so none is kept after a text longer than this. */
const LONGEST_KEPT = 65536;
const PLAIN_WORD = new RegExp(`(?<=^| )[A-Za-z][a-z]{0,${MAX_WORD_LENGTH - 1}}(?= |$)`, 'g');

/**
 * The rules by which text becomes words. An index keeps the analyser that it was created with, since it may not hold
 * the text to split again. So a released version never changes: a new rule is a new version.
 */
export class Analyser {
  private cachedSeparators: Uint8Array | undefined;
  private splitter: WordSplitter | undefined;
  private collected: Word[] = [];

  constructor(
    readonly name: ProfileName,
    readonly version: number,
  ) {}

  /**
   * Marks the ASCII characters that always separate words. What lies between two of them is a piece, and its words
   * depend on nothing outside it, so each distinct piece need be split only once.
   */
  get separators(): Uint8Array {
    const separates = (traits: number): boolean =>
      this.name === 'paper' ? (traits & Trait.space) !== 0 : (traits & Trait.kind) === Kind.separator;
    this.cachedSeparators ??= Uint8Array.from(unicode().traits.subarray(0, 128), (traits, point) =>
      Number(separates(traits) && !(this.version >= 3 && isSign(point))),
    );
    return this.cachedSeparators;
  }

  /** The paper's words come with no place in the text. */
  createSplitter(sink: WordSink): WordSplitter {
    if (this.name === 'paper') return new PaperWords((word) => sink(word, Role.word, 0, 0));
    return new TextWords(sink, this.version);
  }

  /** Every word of a text, with its place. */
  wordsOf(text: string): Word[] {
    const words: Word[] = [];
    this.collected = words;
    this.splitter ??= this.createSplitter((word, role, start, end) => {
      this.collected.push({ text: word, role, start, end });
    });
    // No word depends on what lies across a space, and most that stand between two need none of the rules.
    let unsplit = 0;
    for (PLAIN_WORD.lastIndex = 0; this.name === 'text'; ) {
      const plain = PLAIN_WORD.exec(text);
      if (!plain) break;
      if (plain.index > unsplit + 1) this.splitter.split(text, unsplit, plain.index);
      unsplit = PLAIN_WORD.lastIndex;
      words.push({ text: plain[0].toLowerCase(), role: Role.word, start: plain.index, end: unsplit });
    }
    if (unsplit < text.length) this.splitter.split(text, unsplit, text.length);
    this.collected = [];
    if (text.length > LONGEST_KEPT) this.splitter = undefined;
    return words;
  }
}

export const TEXT_ANALYSER_1 = new Analyser('text', 1);
export const TEXT_ANALYSER_2 = new Analyser('text', 2);
export const TEXT_ANALYSER_3 = new Analyser('text', 3);
const TEXT_ANALYSERS = [TEXT_ANALYSER_1, TEXT_ANALYSER_2, TEXT_ANALYSER_3];
/** The version that a new `text` index gets. */
export const NEWEST_ANALYSER = TEXT_ANALYSER_3.version;
const PAPER_ANALYSER = new Analyser('paper', 1);

export function analyserOf({ name, analyser = 1 }: Profile): Analyser {
  return name === 'paper' ? PAPER_ANALYSER : TEXT_ANALYSERS[analyser - 1];
}
