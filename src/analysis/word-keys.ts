// The keys under which a word is filed, so that fragments and misspellings can find it without a scan.

import { Kind, MAX_SPELLING_LENGTH, MIN_FRAGMENT, Trait } from './constants.js';
import { type Hasher, nextPoint } from './crc.js';
import { respell, skeleton } from './spelling.js';
import { unicode } from './unicode.js';

const FRAGMENT_TAG = 0;
const SOUND_TAG = 1;
const TAIL_TAG = 2;
const MIN_SKELETON = 3;

/** A word, as a byte string, that can be sliced by code point. */
export class KeyedWord {
  readonly length: number;
  private readonly bounds: number[] = [0];

  constructor(
    readonly bytes: string,
    private readonly hash: Hasher,
  ) {
    for (let at = 0; at < bytes.length; this.bounds.push(at)) at = nextPoint(bytes, at);
    this.length = this.bounds.length - 1;
  }

  another(bytes: string): KeyedWord {
    return new KeyedWord(bytes, this.hash);
  }

  prefix(length: number): string {
    return this.slice(0, length);
  }

  slice(start: number, end: number): string {
    return this.bytes.slice(this.bounds[start], this.bounds[end]);
  }

  fragmentKey(start: number): number {
    return this.key(FRAGMENT_TAG, this.slice(start, start + MIN_FRAGMENT));
  }

  /** All but its first letter. */
  get tail(): string {
    return this.slice(Math.min(1, this.length), this.length);
  }

  /** A word that is too short for a fragment after its first letter is filed under this, for slips in that letter. */
  tailKey(): number {
    return this.key(TAIL_TAG, this.tail);
  }

  soundKey(): number | undefined {
    const consonants = skeleton(respell(this.bytes));
    return consonants.length >= MIN_SKELETON ? this.key(SOUND_TAG, consonants) : undefined;
  }

  /** Words with digits are codes, where one edit makes another code. */
  get isSpelt(): boolean {
    return this.length <= MAX_SPELLING_LENGTH && this.firstKind() === Kind.letter && !/[0-9]/.test(this.bytes);
  }

  /** Whether it has any keys. */
  get isFiled(): boolean {
    return this.length >= 3 && (this.firstKind() === Kind.letter || this.firstKind() === Kind.digit);
  }

  /** `forEachEditKey` gives those that lead to it from its misspellings. */
  forEachKey(visit: (key: number) => void, forEachEditKey?: () => void): void {
    if (!this.isFiled) return;
    // The sorted word list finds a fragment at the very start.
    for (let start = 1; start + MIN_FRAGMENT <= this.length; start++) visit(this.fragmentKey(start));
    if (!this.isSpelt) return;
    if (forEachEditKey) forEachEditKey();
    else if (this.length <= MIN_FRAGMENT) visit(this.tailKey());
    const sound = this.soundKey();
    if (sound !== undefined) visit(sound);
  }

  private firstKind(): number {
    const size = this.bounds[1] ?? 0;
    // UTF-8: the lead byte gives up a bit for each byte and one more, and the others hold six bits each.
    let point = this.bytes.charCodeAt(0) & (size > 1 ? 0x7f >> size : 0x7f);
    for (let at = 1; at < size; at++) point = (point << 6) | (this.bytes.charCodeAt(at) & 0x3f);
    return unicode().traits[point] & Trait.kind;
  }

  /** The tag is added, not hashed: CRC is linear, so tags in its input would collide in patterns. */
  key(tag: number, bytes: string): number {
    return (this.hash(bytes) + Math.imul(tag, 0x9e3779b1)) | 0;
  }
}
