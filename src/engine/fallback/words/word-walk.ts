import { nextPoint } from '../../../analysis/crc.js';
import { isEditable, LEAST_EDITED } from '../../../analysis/name-match.js';
import { countPoints } from '../../../analysis/word-match.js';
import { fromByteString } from '../../../platform/bytes.js';
import type { SortedWords } from '../segment/sorted-words.js';

export interface Wanted {
  /** Besides the text itself: the words that it starts with, and those that start with it. */
  readonly beginnings: boolean;
  readonly completions: boolean;
  /** Also follows each text that is one edit away. */
  readonly allowsEdit: boolean;
}

export interface FoundWord {
  readonly ordinal: number;
  /** Whether it is the text or one of its edits, and no more or less. */
  readonly isEqual: boolean;
  /** What is left of the text after a word that it starts with. */
  readonly rest: string;
  /** Whether an edit led to such a word. */
  readonly isEdited: boolean;
}

/** The words that start so. Where they end is seldom needed. */
interface Node {
  readonly start: string;
  /** The ordinal of the first of them, and that word. */
  readonly first: number;
  readonly word: string;
}

/** No word holds this byte, so it sorts after every ending. */
const PAST_ENDINGS = '\xff';

const endsWord = ({ start, word }: Node): boolean => start.length === word.length;
const firstLetter = (bytes: string): string => bytes.slice(0, nextPoint(bytes, 0));
const firstPoint = (bytes: string): number => fromByteString(firstLetter(bytes)).codePointAt(0) ?? 0;
const isRepeat = (a: FoundWord, b: FoundWord): boolean =>
  a.ordinal === b.ordinal && a.rest === b.rest && a.isEdited === b.isEdited;

/** Follows a byte string through sorted words, a letter at a time, as through a trie. */
export class WordWalk {
  private readonly found: FoundWord[] = [];
  private isEditing = false;

  private constructor(
    private readonly words: SortedWords,
    private readonly wanted: Wanted,
  ) {}

  /** By ordinal. A word comes more than once only with different rests. */
  static along(words: SortedWords, text: string, wanted: Wanted): FoundWord[] {
    if (words.size === 0) return [];
    const walk = new WordWalk(words, wanted);
    let node: Node | undefined = { start: '', first: 0, word: words.at(0) };
    walk.follow(node, text, true);
    if (!wanted.allowsEdit) return walk.found;
    walk.isEditing = true;
    while (node) {
      const rest = text.slice(node.start.length);
      walk.followEdits(node, rest, countPoints(text, text.length));
      node = rest === '' ? undefined : walk.childOf(node, firstLetter(rest));
    }
    const sorted = walk.found.sort((a, b) => a.ordinal - b.ordinal || Number(b.isEqual) - Number(a.isEqual));
    return sorted.filter((found, at) => at === 0 || !isRepeat(found, sorted[at - 1]));
  }

  private childOf(node: Node, letters: string): Node | undefined {
    const start = node.start + letters;
    const first = node.word < start ? this.words.firstFrom(start) : node.first;
    if (first >= this.words.size) return undefined;
    const word = first === node.first ? node.word : this.words.at(first);
    return word.startsWith(start) ? { start, first, word } : undefined;
  }

  private endOf({ start }: Node): number {
    return this.words.firstFrom(start + PAST_ENDINGS);
  }

  private note(ordinal: number, isEqual: boolean, rest = ''): void {
    this.found.push({ ordinal, isEqual, rest, isEdited: this.isEditing && rest !== '' });
  }

  private follow(from: Node, text: string, isLongEnough: boolean): void {
    let node: Node | undefined = from;
    for (let rest = text; rest !== '' && node; ) {
      if (this.wanted.beginnings && endsWord(node)) this.note(node.first, false, rest);
      const step = this.wanted.beginnings ? firstLetter(rest) : rest;
      node = this.childOf(node, step);
      rest = rest.slice(step.length);
    }
    if (!node) return;
    if (endsWord(node)) this.note(node.first, true);
    if (!this.wanted.completions || !isLongEnough) return;
    const end = this.endOf(node);
    for (let ordinal = node.first + Number(endsWord(node)); ordinal < end; ordinal++) this.note(ordinal, false);
  }

  /** Each edit of the first letter of `rest`. `length` is that of the whole text. */
  private followEdits(node: Node, rest: string, length: number): void {
    const typed = firstLetter(rest);
    const after = rest.slice(typed.length);
    const isLetter = isEditable(firstPoint(typed));
    if (isLetter) this.follow(node, after, length > LEAST_EDITED);
    if (isLetter && isEditable(firstPoint(after))) {
      const second = firstLetter(after);
      this.follow(node, second + typed + after.slice(second.length), length >= LEAST_EDITED);
    }
    for (let next = node.first + Number(endsWord(node)); next < this.words.size; ) {
      const word = this.words.at(next);
      const other = firstLetter(word.slice(node.start.length));
      if (!word.startsWith(node.start) || firstPoint(other) >= 0x2000) break;
      const child = { start: node.start + other, first: next, word };
      // A damaged list may be out of order.
      next = Math.max(this.endOf(child), next + 1);
      if (!isEditable(firstPoint(other))) continue;
      this.follow(child, rest, length + 1 >= LEAST_EDITED);
      if (isLetter && other !== typed) this.follow(child, after, length >= LEAST_EDITED);
    }
  }
}
