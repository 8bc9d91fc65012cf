import { Letters, type NameKey } from '../../../analysis/name-match.js';
import { toByteString } from '../../../platform/bytes.js';
import { NAME_START_LETTERS } from '../../format.js';
import { LONGEST_OUTLINE, OUTLINE_LETTERS, Outline } from '../segment/name-list.js';

/** A name's start is looked for with each edit, until so few names are left that all of them can be tested. */
const FEW_NAMES = 24;

/** The bits of a start's signs from a position on. */
const signsFrom = (position: number): number => (position < NAME_START_LETTERS ? -1 >>> (4 * position) : 0);

function firstFrom(starts: Uint32Array, first: number, end: number, value: number): number {
  let low = first;
  for (let high = end; low < high; ) {
    const middle = (low + high) >>> 1;
    if (starts[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Positions in a segment's name list. */
export interface NameRange {
  readonly first: number;
  readonly end: number;
}

/** The names among some whose first `count` signs are those of a start. */
function rangeOf(starts: Uint32Array, among: NameRange, start: number, count: number): NameRange {
  const most = (start | signsFrom(count)) >>> 0;
  const first = firstFrom(starts, among.first, among.end, (start & ~signsFrom(count)) >>> 0);
  const isEmpty = first === among.end || starts[first] > most;
  return { first, end: isEmpty ? first : firstFrom(starts, first, among.end, most + 1) };
}

/** A name key, with what every segment needs of it. */
export class SoughtName {
  readonly typed: Letters;
  private readonly outline = new Outline();

  constructor(readonly key: NameKey) {
    const words = key.text.split(' ');
    this.typed = new Letters(words);
    for (const word of words) this.outline.append(toByteString(word));
  }

  /** The most that any name of at least this many code points can earn in a field of weight 1. */
  mostWorth(length: number): number {
    const { key } = this;
    const covered = this.typed.text.length + Number(key.allowsEdit);
    const part = Math.max(key.start, key.unfinished) * Math.max(key.respacedShare, 1);
    if (length > covered) return part * (1 + (key.coverageShare * covered) / length);
    return Math.max(part, key.whole, key.respacedWhole) * (1 + key.coverageShare);
  }

  /** The same for a name that looks so. */
  mostWorthOf(name: Outline): number {
    const { outline, key } = this;
    const { length } = outline;
    const known = Math.min(length, OUTLINE_LETTERS);
    const parting = outline.start ^ name.start;
    const same =
      parting !== 0 ? Math.clz32(parting) >> 2 : NAME_START_LETTERS + (Math.clz32(outline.tail ^ name.tail) >> 2);
    if (same < known && !key.allowsEdit) return 0;
    if (name.length === LONGEST_OUTLINE) return this.mostWorth(0);
    let most = 0;
    if (same >= known) {
      const isRespaced = ((outline.ends ^ name.ends) & ((1 << Math.min(length - 1, OUTLINE_LETTERS)) - 1)) !== 0;
      most = Math.max(this.worthOf(name, length, isRespaced), length > known ? this.worthOf(name, length, true) : 0);
    }
    if (!key.allowsEdit) return most;
    if (this.resumes(name, same + 1, same)) most = Math.max(most, this.worthOf(name, length - 1, false));
    if (this.resumes(name, same + 2, same + 2)) most = Math.max(most, this.worthOf(name, length, false));
    if (this.resumes(name, same, same + 1)) most = Math.max(most, this.worthOf(name, length + 1, false));
    return most;
  }

  /** The parts of a name list that have the names which it may match. They may overlap. */
  rangesIn(starts: Uint32Array): NameRange[] {
    const { start, length } = this.outline;
    const ranges: NameRange[] = [];
    // The names that share so many signs with it.
    let sharing: NameRange = { first: 0, end: starts.length };
    if (!this.key.allowsEdit) return [rangeOf(starts, sharing, start, length)];
    const add = (edited: number, count: number): void => {
      const range = rangeOf(starts, sharing, edited, count);
      if (range.first < range.end) ranges.push(range);
    };
    // Each way to drop, swap, change or add a sign at each place.
    for (let at = 0; at < Math.min(length, NAME_START_LETTERS) && sharing.end - sharing.first > FEW_NAMES; at++) {
      const shift = 28 - 4 * at;
      const before = start & ~signsFrom(at);
      const after = start & signsFrom(at + 1);
      const own = this.outline.signAt(at);
      add(before | (after << 4) | this.outline.signAt(NAME_START_LETTERS), length - 1);
      const swapped = (this.outline.signAt(at + 1) << shift) | ((own << shift) >>> 4);
      if (at + 1 < length) add(before | swapped | (start & signsFrom(at + 2)), length);
      for (let sign = 0; sign < 16; sign++) {
        if (sign === own) continue;
        add(before | (sign << shift) | after, length);
        add(before | (sign << shift) | (((own << shift) | after) >>> 4), length + 1);
      }
      sharing = rangeOf(starts, sharing, start, at + 1);
    }
    ranges.push(sharing);
    return ranges;
  }

  /** Whether the signs that are known agree, from a position of each on. */
  private resumes(name: Outline, own: number, other: number): boolean {
    const left = Math.min(Math.min(this.outline.length, OUTLINE_LETTERS) - own, OUTLINE_LETTERS - other);
    for (let at = 0; at < left; at++) if (this.outline.signAt(own + at) !== name.signAt(other + at)) return false;
    return true;
  }

  /** For a name of which the key covers so many code points. */
  private worthOf(name: Outline, covered: number, isRespaced: boolean): number {
    const { key } = this;
    if (covered === 0 || name.length < covered) return 0;
    const listedPart = (name.ends >>> (covered - 1)) & 1 ? key.start : key.unfinished;
    const part = covered > OUTLINE_LETTERS ? Math.max(key.start, key.unfinished) : listedPart;
    const whole = isRespaced ? key.respacedWhole : key.whole;
    const level = covered === name.length ? whole : part * (isRespaced ? key.respacedShare : 1);
    // Coverage counts in UTF-16 units, and a space between two numbers too.
    const extra = this.typed.text.length - this.outline.length;
    return level * (1 + (key.coverageShare * (covered + extra)) / (name.length + extra));
  }
}
