import type { NameKey } from '../../../analysis/name-match.js';
import { toByteString } from '../../../platform/bytes.js';
import { MOST_LISTED_NAMES, NAME_START_LETTERS, Section } from '../../format.js';
import { appendSigns, nameStartOf } from '../segment/name-list.js';
import type { SegmentReader } from '../segment/reader.js';

/** Reading more documents than this costs more than finding them through the words. */
const MOST_HOLDERS = 256;

function countBelow(starts: Uint32Array, value: number): number {
  let low = 0;
  for (let high = starts.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (starts[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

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

/**
 * The documents that may have a name which the key matches, from the segment's name list. Some come more than once.
 * There is no answer where many names start alike, since the list does not hold them all.
 */
export function listedHoldersOf(key: NameKey, segment: SegmentReader): number[] | undefined {
  if (segment.isFormat1) return undefined;
  const starts = segment.integersOf(Section.nameStarts, 0, segment.countOf(Section.nameStarts));
  const holders: number[] = [];
  let isCrowded = false;
  const addHolders = (signs: number[]): void => {
    const first = countBelow(starts, nameStartOf(signs, 0));
    const most = nameStartOf(signs, 15);
    if (isCrowded || first === starts.length || starts[first] > most) return;
    const end = countBelow(starts, most + 1);
    isCrowded = end - first > MOST_LISTED_NAMES || holders.length > MOST_HOLDERS;
    if (!isCrowded) holders.push(...segment.unitsOf(Section.nameDocuments, first, end));
  };
  const signs: number[] = [];
  appendSigns(toByteString(key.text), NAME_START_LETTERS + 1, signs);
  addHolders(signs);
  for (let at = 0; key.allowsEdit && at < Math.min(signs.length, NAME_START_LETTERS) && !isCrowded; at++)
    forEachEdit(signs, at, addHolders);
  return isCrowded ? undefined : holders;
}
