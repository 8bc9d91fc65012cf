import { Letters, type NameKey } from '../../../analysis/name-match.js';
import { lengthOf } from '../../../analysis/unicode.js';
import { toByteString } from '../../../platform/bytes.js';
import { NAME_START_LETTERS } from '../../format.js';
import { appendSigns, nameStartOf } from '../segment/name-list.js';

/** Each way to drop, swap, change or add a sign at one place. */
function forEachEdit(signs: number[], at: number, visit: (edited: number[]) => void): void {
  visit(signs.toSpliced(at, 1));
  if (at + 1 < signs.length) visit(signs.toSpliced(at, 2, signs[at + 1], signs[at]));
  const [changed, added] = [signs.slice(), signs.toSpliced(at, 0, 0)];
  for (let sign = 0; sign < 16; sign++) {
    if (sign === signs[at]) continue;
    changed[at] = added[at] = sign;
    visit(changed);
    visit(added);
  }
}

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
export type NameRange = readonly [first: number, end: number];

/** A name key, with what every segment needs of it. */
export class SoughtName {
  readonly typed: Letters;
  /** Its code points, but for spaces. */
  readonly length: number;
  private readonly signs: number[] = [];
  /** By the place of the edit: the least and the greatest start of each edited name, in turn. */
  private readonly edited: number[][] = [];

  constructor(readonly key: NameKey) {
    const words = key.text.split(' ');
    this.typed = new Letters(words);
    this.length = lengthOf(key.text) - words.length + 1;
    appendSigns(toByteString(key.text), NAME_START_LETTERS + 1, this.signs);
  }

  /** The parts of a name list that have the names which it may match. They may overlap. */
  rangesIn(starts: Uint32Array): NameRange[] {
    const { signs } = this;
    const ranges: NameRange[] = [];
    let [low, high] = [0, starts.length];
    const add = (least: number, most: number): void => {
      const first = firstFrom(starts, low, high, least);
      if (first < high && starts[first] <= most) ranges.push([first, firstFrom(starts, first, high, most + 1)]);
    };
    add(nameStartOf(signs, 0), nameStartOf(signs, 15));
    for (let at = 0; this.key.allowsEdit && at < Math.min(signs.length, NAME_START_LETTERS) && low < high; at++) {
      const edited = this.editedAt(at);
      for (let which = 0; which < edited.length; which += 2) add(edited[which], edited[which + 1]);
      const shared = signs.slice(0, at + 1);
      low = firstFrom(starts, low, high, nameStartOf(shared, 0));
      high = firstFrom(starts, low, high, nameStartOf(shared, 15) + 1);
    }
    return ranges;
  }

  private editedAt(at: number): number[] {
    if (!this.edited[at]) {
      this.edited[at] = [];
      forEachEdit(this.signs, at, (signs) => this.edited[at].push(nameStartOf(signs, 0), nameStartOf(signs, 15)));
    }
    return this.edited[at];
  }
}
