import { nextPoint } from '../../../analysis/crc.js';
import { isEditable, LEAST_EDITED } from '../../../analysis/name-match.js';
import { countPoints } from '../../../analysis/word-match.js';
import { fromByteString } from '../../../platform/bytes.js';
import type { SegmentReader } from '../segment/reader.js';

export interface Wanted {
  /** Besides the text itself: the words that it starts with, and those that start with it. */
  readonly beginnings: boolean;
  readonly completions: boolean;
  /** Also follows each text that is one edit away. */
  readonly allowsEdit: boolean;
}

/** The words that share their first `depth` bytes. */
interface Node {
  readonly first: number;
  readonly end: number;
  readonly depth: number;
}

const firstLetter = (bytes: string): string => bytes.slice(0, nextPoint(bytes, 0));
const firstPoint = (bytes: string): number => fromByteString(firstLetter(bytes)).codePointAt(0) ?? 0;

/** Where the ordinals for which `isBefore` holds end. */
function partitionPoint(from: number, to: number, isBefore: (ordinal: number) => boolean): number {
  let first = from;
  for (let end = to; first < end; ) {
    const middle = (first + end) >>> 1;
    if (isBefore(middle)) first = middle + 1;
    else end = middle;
  }
  return first;
}

/** Follows a byte string through a segment's sorted words, a letter at a time, as through a trie. */
export class WordWalk {
  private readonly found = new Map<number, boolean>();

  private constructor(
    private readonly segment: SegmentReader,
    private readonly wanted: Wanted,
  ) {}

  /** Each ordinal once, ascending, with whether its word is the text or one of its edits, and no more or less. */
  static along(segment: SegmentReader, text: string, wanted: Wanted): [ordinal: number, isEqual: boolean][] {
    const walk = new WordWalk(segment, wanted);
    let node: Node = { first: 0, end: segment.wordCount, depth: 0 };
    walk.follow(node, text, true);
    for (let rest = text; wanted.allowsEdit && node.first < node.end; ) {
      walk.followEdits(node, rest, countPoints(text, text.length));
      if (rest === '') break;
      node = walk.childOf(node, firstLetter(rest));
      rest = text.slice(node.depth);
    }
    return [...walk.found].sort(([a], [b]) => a - b);
  }

  private endsWord({ first, end, depth }: Node): boolean {
    return first < end && this.segment.word(first).length === depth;
  }

  private childOf(node: Node, letter: string): Node {
    const depth = node.depth + letter.length;
    const next = (ordinal: number): string => this.segment.word(ordinal).slice(node.depth, depth);
    const first = partitionPoint(node.first, node.end, (ordinal) => next(ordinal) < letter);
    const isThere = first < node.end && next(first) === letter;
    return { first, end: isThere ? partitionPoint(first, node.end, (at) => next(at) === letter) : first, depth };
  }

  private note(ordinal: number, isEqual: boolean): void {
    if (!this.found.get(ordinal)) this.found.set(ordinal, isEqual);
  }

  private follow(from: Node, text: string, isLongEnough: boolean): void {
    let node = from;
    for (let rest = text; rest !== '' && node.first < node.end; ) {
      if (this.wanted.beginnings && this.endsWord(node)) this.note(node.first, false);
      const step = this.wanted.beginnings ? firstLetter(rest) : rest;
      node = this.childOf(node, step);
      rest = rest.slice(step.length);
    }
    if (this.endsWord(node)) this.note(node.first, true);
    if (!this.wanted.completions || !isLongEnough) return;
    for (let ordinal = node.first; ordinal < node.end; ordinal++) this.note(ordinal, false);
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
    for (let next = node.first + Number(this.endsWord(node)); next < node.end; ) {
      const other = firstLetter(this.segment.word(next).slice(node.depth));
      if (firstPoint(other) >= 0x2000) break;
      const child = this.childOf({ ...node, first: next }, other);
      // A damaged list may be out of order.
      next = Math.max(child.end, next + 1);
      if (!isEditable(firstPoint(other))) continue;
      this.follow(child, rest, length + 1 >= LEAST_EDITED);
      if (isLetter && other !== typed) this.follow(child, after, length >= LEAST_EDITED);
    }
  }
}
